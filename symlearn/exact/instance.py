"""A value for each variable, and one joint law for all that is random."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from ..kernel.errors import require
from ..kernel.terms import INT, Term


@dataclass(frozen=True)
class Law:
    """With probability `weights[k]` the variables take the values `atoms[k]`.

    In a repeated law they are sequences, and k is drawn afresh at each integer i: there Z(i) is its value at i.
    """

    variables: tuple[Term, ...]
    weights: tuple[Fraction, ...]
    atoms: tuple[tuple[Term, ...], ...]
    repeated: bool = False

    def __post_init__(self) -> None:
        exact = all(type(weight) is Fraction and weight > 0 for weight in self.weights)
        require(exact and sum(self.weights) == 1, "the weights of a law must be positive Fractions that sum to 1")
        full = [len(atom) for atom in self.atoms] == [len(self.variables)] * len(self.weights)
        require(full, "a law needs an atom for each weight, and in it a value for each variable")
        require(all(name.op == "var" and name.random for name in self.variables), "only a random variable has a law")
        fixed = not any(value.random or value.loose for atom in self.atoms for value in atom)
        require(fixed, "the values in an atom must be whole terms that are not random")
        sequences = all(name.sort.kind == "function" and name.sort.parts[0] == INT for name in self.variables)
        require(sequences or not self.repeated, "only sequences have a repeated law")


@dataclass(frozen=True)
class Instance:
    """The laws are independent of each other. A value may be written in terms of other variables, without a cycle."""

    values: Mapping[Term, Term] = field(default_factory=dict)
    laws: tuple[Law, ...] = ()

    def __post_init__(self) -> None:
        names = [*self.values, *(name for law in self.laws for name in law.variables)]
        require(len(set(names)) == len(names), "an instance gives each variable one value or one law")
        for name, value in self.values.items():
            require(name.op == "var" and not value.loose, "an instance gives whole terms to variables")
            require(name.random or not value.random, "{} is not random, but its value is", name)
