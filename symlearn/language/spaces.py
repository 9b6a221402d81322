"""An input space of which nothing is known."""

from typing import Any

from .kinds import Expression, Kind, compound, functions, shaped
from .node import text
from .variables import OBJECT, NamedObject, Variable


class Space(NamedObject):
    """An arbitrary nonempty set. What is proved for it can be cited for numbers, vectors or another space.

    It can stand in place of a size, as in `IIDSequence("Z", space)` and `Distribution(inputs=space)`. SymPy's
    `Function("f", real=True)` can be applied to its points. Counterexamples and simulations take the real line for it.
    """

    def __new__(cls, name: object = "X") -> Any:
        return cls.build(OBJECT, text(name))

    @property
    def name(self) -> str:
        return str(self.args[0].name)

    @property
    def points(self) -> Kind:
        return compound("space", self.args[0])

    def point(self, name: str) -> Expression:
        """A fixed point of the space."""
        return Variable(name, self.points)

    def random(self, name: str) -> Expression:
        """A random point, with an arbitrary law."""
        return Variable(name, self.points, True)

    def function(self, name: str, values: Expression = None) -> Expression:
        """A function on the space. Its values are numbers, unless `values` is a size of vectors or a space."""
        return Variable(name, functions(self.points, shaped(values)))

    def _latex(self, printer: Any) -> str:
        return rf"\mathcal{{{self.name}}}" if self.name.isupper() and len(self.name) == 1 else super()._latex(printer)
