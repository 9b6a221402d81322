"""Named theorems."""

from __future__ import annotations

import contextlib
import inspect
import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

import sympy as sp

from ..kernel.build import all_of, provided, surely
from ..kernel.errors import OutOfTime, work_limit
from ..kernel.terms import Term
from ..language.errors import InvalidExpression
from ..language.translator import Translator
from ..records import Citation, Entry
from ..status import Status, weakest
from . import registry
from .derivation import Derivation, taken_on_trust
from .sources import Citable

if TYPE_CHECKING:
    from ..provers.citing.citations import Lemma
    from .report import Report

Body = Callable[..., Derivation | Sequence[Derivation]]


class Result(Citable):
    """A theorem, as `theorem` makes it. It is proved when first used, and is truthy only if it is proved.

    It keeps its `name`, `title`, `description`, `auxiliary` and `on_trust`. `module` names the module that defines it.
    """

    def __init__(self, body: Body, name: str, title: str, auxiliary: bool = False, on_trust: bool = False) -> None:
        self._body, self.name, self.title, self.module = body, name, title, body.__module__
        self.auxiliary, self.on_trust = auxiliary, on_trust
        self.description = inspect.cleandoc(body.__doc__ or "")
        self._arguments: dict[str, object] = {}
        self._variants: dict[tuple[object, ...], Result] = {}
        self._original = self

    @cached_property
    def parts(self) -> tuple[Derivation, ...]:
        """A `Derivation` for each part."""
        with registry.proving(self._original), work_limit(math.inf, apart=True):
            built = self._body(**self._arguments)
        parts = tuple(built) if isinstance(built, Sequence) else (built,)
        if not parts or not all(isinstance(part, Derivation) for part in parts):
            raise InvalidExpression(
                f"the theorem {self.name} must return a Derivation or a list of them, not {built!r}"
            )
        return taken_on_trust(parts, self.name) if self.on_trust else parts

    @property
    def status(self) -> Status:
        """The `Status` of its weakest step."""
        with registry.proving(self._original):
            return weakest([part.status for part in self.parts])

    @property
    def rules(self) -> tuple[str, ...]:
        """The kernel rules that it rests on, through the theorems that it cites too."""
        with registry.proving(self._original):
            return tuple(sorted({rule for part in self.parts for rule in part.rules}))

    @property
    def rests_on(self) -> tuple[str, ...]:
        """The names of the theorems on trust from which it follows, directly or through others."""
        with registry.proving(self._original):
            return tuple(sorted({name for part in self.parts for name in part.verdict.rests_on}))

    @cached_property
    def _record(self) -> Entry:
        """The checked theorem as plain data, for printing."""
        status = self.status
        chains = tuple(part._chain for part in self.parts)
        return Entry(self.name, self.title, self.description, chains, status, self.rules, self.auxiliary)

    @cached_property
    def _translator(self) -> Translator:
        translator = Translator([expr for part in self.parts for expr in part._script.expressions])
        for part in self.parts:
            for expr in part._script.expressions:
                # LaTeX has no symbols to learn. Of two that parts declare under one name, the first stands for both.
                with contextlib.suppress(InvalidExpression):
                    translator.term(expr)
        return translator

    @cached_property
    def _shared(self) -> list[Term]:
        first, *others = (part._script.statement.given for part in self.parts)
        return [hypothesis for hypothesis in first if all(hypothesis in given for given in others)]

    @property
    def given(self) -> tuple[Any, ...]:
        """The hypotheses that all parts share, as SymPy conditions."""
        return tuple(map(self._translator.sympy, self._shared))

    @property
    def claim(self) -> Any:
        """The claims of all parts as one SymPy condition, each under the hypotheses that only it has."""
        claims = []
        for statement in (part._script.statement for part in self.parts):
            own = all_of(surely(hypothesis) for hypothesis in statement.given if hypothesis not in self._shared)
            claims.append(provided(own, statement.claim))
        return self._translator.sympy(all_of(claims))

    def simulate(self, **options: Any) -> Report:
        """Check each part's statement against sampled data. The options are those of `symlearn.simulate`."""
        from .simulation import simulate_statements

        labels = [f"({chr(ord('a') + k)})" if len(self.parts) > 1 else "" for k in range(len(self.parts))]
        statements = (part._script.statement for part in self.parts)
        return simulate_statements(list(zip(labels, statements, strict=True)), **options)

    def latex(self, **options: Any) -> str:
        """The statement and its proof as a LaTeX fragment. The options are those of `Derivation.latex`."""
        from ..render.fragments import entry_latex

        return entry_latex(self._record, **options)

    def __bool__(self) -> bool:
        return self.status is Status.PROVED

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        from ..render.notebook import bundle

        return bundle(self._record)

    def __str__(self) -> str:
        from ..render.terminal import entry_text

        return entry_text(self._record)

    def __repr__(self) -> str:
        return f"<theorem {self.name}>"

    def _for(self, expressions: Sequence[object]) -> Result:
        """The theorem for the objects that the expressions speak of, if its function has parameters for such."""
        written = [expr for expr in expressions if isinstance(expr, sp.Basic)]
        arguments = {}
        for name, parameter in inspect.signature(self._body).parameters.items():
            alike = sp.ordered({found for expr in written for found in expr.atoms(type(parameter.default))})
            if (found := next(alike, parameter.default)) != parameter.default:
                arguments[name] = found
        key = tuple(arguments.items())
        if arguments and key not in self._variants:
            self._variants[key] = variant = Result(self._body, self.name, self.title, on_trust=self.on_trust)
            variant._arguments, variant._original = arguments, self
        return self._variants.get(key, self)

    def _lemmas(self) -> list[Lemma]:
        from ..provers.citing.citations import Lemma

        def lemma(part: Derivation) -> Lemma:
            def proof() -> Any:
                with registry.proving(self._original):
                    return part._proof()

            return Lemma(part._script.statement, proof, self, self.name)

        return [lemma(part) for part in self.parts]

    def _searchable(self) -> list[Lemma]:
        """A user's broken theorem must not break the checking of other claims."""
        try:
            return self._lemmas()
        except OutOfTime:
            raise
        except Exception:
            return []

    @property
    def _label(self) -> str:
        return self.name

    def _citation(self) -> Citation:
        return Citation(self.name, self.title)


@overload
def theorem(body: Body, /) -> Result: ...
@overload
def theorem(
    *, name: str = "", title: str = "", auxiliary: bool = False, on_trust: bool = False
) -> Callable[[Body], Result]: ...


def theorem(
    body: Body | None = None, /, *, name: str = "", title: str = "", auxiliary: bool = False, on_trust: bool = False
) -> Result | Callable[[Body], Result]:
    """Make a `Result` of a function that returns a `Derivation`, or a list of them for a theorem in parts.

    Write `@theorem` or `@theorem(title=...)`. The docstring becomes the description. The default `name` is the
    function's, with hyphens for underscores. A theorem can use only those defined before it, so no proof is circular.
    In a test file it is a pytest test, which passes if it is proved.

    - An `auxiliary` theorem prints as a lemma, is used only where it is cited, and is not listed in the catalogue.
    - A theorem `on_trust` is stated without proof, as `Derivation(claim, given)` or as a chain of which only the ends
      count. It is searched for a counterexample, and is used only where it is cited. If it is `refuted`, nothing
      follows from it. Otherwise what cites it `follows`, has no certificate, and fails `assert_proved` and its pytest
      test. The trusted theorem's own test is skipped.

    A parameter whose default is a learning object, such as `D=Distribution()`, takes the object of the claim that cites
    the theorem, which is then proved again. A theorem that is stated for a `Space` needs no new proof.

    >>> x = sp.Symbol("x", real=True)
    >>> @sl.theorem
    ... def square_bound():
    ...     return sl.Derivation(x**2 + 2 * x).eq((x + 1) ** 2 - 1).ge(-1)
    >>> square_bound.name, square_bound.status
    ('square-bound', 'proved')
    """

    def define(function: Body) -> Result:
        own = name or function.__name__.replace("_", "-")
        result = Result(function, own, title or own.replace("-", " ").capitalize(), auxiliary, on_trust)
        registry.defined.pop((function.__module__, own), None)
        registry.defined[function.__module__, own] = result
        return result

    return define if body is None else define(body)
