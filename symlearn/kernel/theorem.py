"""Theorems, and the decorator that makes a function a rule."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from types import MappingProxyType
from typing import Any, NoReturn, ParamSpec

from .errors import RuleError, require, spend
from .terms import BOOL, Term

Sequent = tuple[frozenset[Term], Term]
Arguments = ParamSpec("Arguments")


class Theorem:
    """On every probability space, for all values of the variables and at every outcome, the hypotheses imply the
    conclusion. Only a rule makes one."""

    __slots__ = ("arguments", "conclusion", "hypotheses", "rule")
    hypotheses: frozenset[Term]
    conclusion: Term
    rule: str
    arguments: tuple[Any, ...]  # what the rule was given, premises included

    def __new__(cls, *_: object) -> Theorem:
        raise TypeError("only a rule makes a Theorem")

    def __init_subclass__(cls) -> None:
        raise TypeError("only a rule makes a Theorem")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("theorems are immutable")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("theorems are immutable")

    def __reduce_ex__(self, protocol: object) -> NoReturn:
        raise TypeError("a Theorem cannot be pickled or copied: prove it again where it is needed")

    def __repr__(self) -> str:
        return f"{', '.join(sorted(map(repr, self.hypotheses)))} ⊢ {self.conclusion}"

    def steps(self) -> Iterator[Theorem]:
        """This theorem and all that it rests on, each once."""
        seen, stack = {self}, [self]
        while stack:
            step = stack.pop()
            yield step
            for item in step.arguments:
                if type(item) is Theorem and item not in seen:
                    seen.add(item)
                    stack.append(item)

    @property
    def rules(self) -> tuple[str, ...]:
        """The names of the rules that it rests on."""
        return tuple(sorted({step.rule for step in self.steps()}))


_TRUSTED = ("symlearn.kernel.", "symlearn.theories.")
_HEAVY = 300  # symbols in a conclusion that cost as much as one more rule
_rules: dict[str, Callable[..., Theorem]] = {}
RULES = MappingProxyType(_rules)


def rule(derive: Callable[Arguments, Term | Sequent]) -> Callable[Arguments, Theorem]:
    """A rule gives a conclusion, which inherits the hypotheses of the premises, or else a whole sequent."""
    require(derive.__module__.startswith(_TRUSTED), "rules are declared in the kernel and the theories")
    require(derive.__name__ not in _rules, "a certificate names a rule, so no two have one name")

    @functools.wraps(derive)
    def checked(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Theorem:
        spend()
        require(not keywords, "a rule takes its arguments by position, so that a proof can be replayed")
        inherited = []
        for item in arguments:
            if type(item) is Theorem:
                inherited.append(item.hypotheses)
            elif item.loose if type(item) is Term else type(item) not in (int, str):
                raise RuleError("a rule takes theorems, whole terms, ints and names")
        result = derive(*arguments, **keywords)
        if isinstance(result, Term):
            result = frozenset().union(*inherited), result
        require(result[1].sort == BOOL, "a theorem states a condition, not a value")
        if result[1].weight > _HEAVY:
            spend(min(result[1].weight // _HEAVY, 50))
        theorem = object.__new__(Theorem)
        object.__setattr__(theorem, "hypotheses", result[0])
        object.__setattr__(theorem, "conclusion", result[1])
        object.__setattr__(theorem, "rule", derive.__name__)
        object.__setattr__(theorem, "arguments", arguments)
        return theorem

    _rules[derive.__name__] = checked
    return checked


def parts(term: Term, *ops: str) -> tuple[Term, ...]:
    """The arguments of a term, which a rule needs to have one of these operators."""
    if term.op not in ops:
        raise RuleError("expected {}, but got {}", " or ".join(ops), term)
    return term.args
