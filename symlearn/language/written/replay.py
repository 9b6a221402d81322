"""From an expression in Python source to its recipe. None of the user's code is run: it is read."""

from __future__ import annotations

import ast
import inspect
import itertools
import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from types import FunctionType, MethodType, ModuleType
from typing import Any

import sympy as sp

from . import calls, flows, operations, origins
from .bindings import function_round, last_binding, name_of, parent_of
from .branches import chosen, compared, doubts
from .containers import binary, is_array, item_of, members, operated, unpacked
from .operations import Attribute
from .purity import is_constructor, is_data, is_formula, is_library, package_of
from .recipe import Closure, Instance, Recipe, any_of, applied, as_dict, as_list, as_tuple, class_of, unknown
from .scope import MISSING, Scope


class Replay(Scope):
    def read(self, node: ast.AST) -> Recipe:
        self.progress.steps += 1
        found = self._read(node)
        for value in found.value if type(found.value) in (list, tuple, set, frozenset, dict) else [found.value]:
            if type(value) in (int, float):
                self.progress.numbers[value] = None
        return found

    def _read(self, node: ast.AST) -> Recipe:
        unsure: list[Recipe] = []  # of the tests in a comprehension
        match node:
            case ast.Constant(value):
                return Recipe(value)
            case ast.Name(name):
                return self.looked_up(name, node)
            case ast.List(items) | ast.Tuple(items):
                return self._collection(as_list if isinstance(node, ast.List) else as_tuple, items)
            case ast.Set(items):
                return unknown(*map(self.read, items))
            case ast.ListComp(item, loops) | ast.GeneratorExp(item, loops):
                made = self._comprehension([item], loops, unsure)
                return self._any_round([item], loops, unsure) if made is None else applied(as_list, *made)
            case ast.SetComp(item, loops):
                return self._any_round([item], loops, unsure)
            case ast.DictComp(key, item, loops):
                made = self._comprehension([key, item], loops, unsure)
                if made is None or not all(part.known for part in made[::2]):
                    return self._any_round([key, item], loops, unsure)
                return operated(as_dict, *map(partial(applied, as_tuple), made[::2], made[1::2]))
            case ast.Lambda(_, body):
                closure = Closure(node, lambda passed: replace(self, loops={**self.loops, **passed}).read(body))
                return Recipe(closure, known=False, origin=partial(origins.readings, self, [body]))
            case ast.Dict(keys, values) if all(keys):
                pairs = (applied(as_tuple, self.read(k), self.read(v)) for k, v in zip(keys, values, strict=True) if k)
                return operated(as_dict, *pairs)
            case ast.BinOp(left, op, right) | ast.AugAssign(left, op, right):
                return binary(op, self.read(left), self.read(right))
            case ast.UnaryOp(op, operand):
                return operated(operations.SIGNS.get(type(op)), self.read(operand))
            case ast.BoolOp(op, values):
                return operated(operations.SIGNS[type(op)], *map(self.read, values))
            case ast.Compare(left, ops, others):
                sides = itertools.pairwise(map(self.read, [left, *others]))
                links = [compared(self, node, op, *pair) for op, pair in zip(ops, sides, strict=True)]
                return links[0] if len(links) == 1 else operated(operations.both, *links)
            case ast.IfExp(test, body, other):
                if (truth := self.truth(test)) is not None:
                    return self.read(body if truth else other)
                if (found := self.read(test)).known:
                    return chosen(found, self.read(body), self.read(other))
                return unknown(origin=lambda: [self.read(body), self.read(other), *doubts(found)])
            case ast.JoinedStr(pieces):
                return operated(operations.joined, *map(self.read, pieces))
            case ast.NamedExpr(_, value) | ast.Starred(value) | ast.FormattedValue(value, -1, None):
                return self.read(value)
            case ast.Slice():
                ends = (self.read(end) if end else Recipe(None) for end in (node.lower, node.upper, node.step))
                return operated(slice, *ends)
            case ast.Subscript(ast.Name("Out"), ast.Constant(int(number))) if f"_{number}" in self.globals:
                return self.looked_up(f"_{number}", node)  # a notebook has each output under both names
            case ast.Subscript(whole, index):
                return item_of(self.read(whole), self.read(index))
            case ast.Attribute(owner, name):
                found = self.attribute(self.read(owner), name)
                is_stale = found.origin and not self.is_now(node) and self.is_reassigned(name)
                return replace(found, known=False) if is_stale else found
            case ast.Call():
                return calls.called(self, node)
        return unknown(
            origin=lambda: [self.read(part) for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        )

    def _collection(self, kind: Any, nodes: list[ast.expr]) -> Recipe:
        items = self.spread(nodes)
        return unknown(*map(self.read, nodes)) if items is None else applied(kind, *items)

    def spread(self, nodes: Iterable[ast.expr]) -> list[Recipe] | None:
        found: list[Recipe] = []
        for node in nodes:
            items = members(self.read(node.value)) if isinstance(node, ast.Starred) else [self.read(node)]
            if items is None:
                return None
            found += items
        return found

    def _comprehension(
        self, each: list[ast.expr], loops: Sequence[ast.comprehension], unsure: list[Recipe]
    ) -> list[Recipe] | None:
        if not loops:
            return [*map(self.read, each)]
        found: list[Recipe] = []
        if self.progress.is_spent or (values := members(self.read(loops[0].iter))) is None:
            return None
        for value in values:
            inner = replace(self, loops={**self.loops, **unpacked(loops[0].target, value)})
            truths = [inner.truth(test) for test in loops[0].ifs]
            if truths == [None] and not loops[1:] and _is_summed(each[0]) and inner.read(loops[0].ifs[0]).known:
                found.append(chosen(inner.read(loops[0].ifs[0]), inner.read(each[0]), Recipe(0)))
                continue
            items = inner._comprehension(each, loops[1:], unsure) if all(truths) else []
            if items is None or None in truths:
                unsure += [doubt for test in loops[0].ifs for doubt in doubts(inner.read(test))]
                return None
            found += items
        return found

    def _any_round(self, items: list[ast.expr], loops: Sequence[ast.comprehension], unsure: list[Recipe]) -> Recipe:
        inner = self
        for loop in loops:
            inner = replace(inner, loops={**inner.loops, **unpacked(loop.target, any_of(inner.read(loop.iter)))})
        tests = [test for loop in loops for test in loop.ifs]
        return unknown(
            origin=lambda: [*map(inner.read, items), *unsure, *(d for t in tests for d in doubts(inner.read(t)))]
        )

    def is_reassigned(self, name: str) -> bool:
        """Whether an attribute may have had another value, since it is set after its object is made."""
        stores = (node for node in self.flows["values", flows.attribute(name)] if not _is_initial(node))
        return any(stores) or bool(self.flows["changes", flows.attribute(name)])

    def attribute(self, owner: Recipe, name: str) -> Recipe:
        whole = owner.value
        if isinstance(whole, ModuleType):
            return self._of_module(whole, name)
        if is_formula(whole) and name in operations.PARTS:
            return applied(Attribute(name), owner)
        if is_array(whole) and name in ("size", "shape", "ndim"):
            return Recipe(getattr(whole, name), known=owner.known)
        if type(whole) is Instance:
            return self._of_object(owner, name)
        if not owner.known:
            if owner.function is None and not owner.parts and not owner.origin:
                return unknown()  # of what symlearn made, having read its own arguments
            origin = partial(self._stored, owner, name)
            return self.progress.attributes.setdefault(
                (whole if is_formula(whole) else owner, name), unknown(origin=origin)
            )
        is_symbolic = isinstance(whole, sp.Basic | sp.MatrixBase) and is_data(whole)
        if is_symbolic or whole is sp.Q or whole is sp.S or is_constructor(whole):
            parts = (owner,) if is_formula(whole) else ()
            return Recipe(getattr(whole, name), parts=parts) if hasattr(whole, name) else unknown()
        if package_of(type(whole)) == "symlearn" and is_library(type(whole).__module__):
            found = inspect.getattr_static(whole, name, MISSING)
            return Recipe(found) if is_data(found) else unknown()
        return self._of_object(owner, name)

    def _of_object(self, owner: Recipe, name: str) -> Recipe:
        whole, origin = owner.value, partial(self._stored, owner, name)
        kind = whole if isinstance(whole, type) else class_of(whole)
        found = inspect.getattr_static(kind if type(whole) is Instance else whole, name, MISSING)  # runs no property
        if isinstance(found, property | cached_property):
            getter = found.fget if isinstance(found, property) else found.func
            return unknown(calls.returned(self, getter, [owner], {}), origin=origin)
        if isinstance(found, staticmethod | classmethod):
            return Recipe(found.__get__(None, kind))
        if type(found) is FunctionType and whole is not kind and found is inspect.getattr_static(kind, name, None):
            return Recipe(MethodType(found, whole), parts=(owner,))
        if type(whole) is Instance:
            field = None if self.is_reassigned(name) else whole.field(name)
            return field or self.progress.attributes.setdefault((whole, name), unknown(origin=origin))
        if type(found).__name__ in ("member_descriptor", "_tuplegetter") and hasattr(whole, name):
            found = getattr(whole, name)  # a slot, or a field of a named tuple
        is_plain = found is not MISSING and (type(found) is FunctionType or not hasattr(type(found), "__get__"))
        return Recipe(found, origin=origin) if is_plain else unknown(origin=origin)

    def _stored(self, owner: Recipe, name: str) -> Iterator[Recipe]:
        """What an attribute can have been given, here or where its class is written."""
        yield owner
        yield from origins.of_place(self, flows.attribute(name))
        yield from () if owner.known else origins.of_field(self, name)
        for kind in (owner.value if isinstance(owner.value, type) else class_of(owner.value)).__mro__:
            module = None if is_library(str(kind.__module__)) else sys.modules.get(kind.__module__)
            if module and vars(module) is not self.globals:
                yield from origins.of_place(self.of_module(vars(module)), flows.attribute(name))

    def _of_module(self, module: ModuleType, name: str) -> Recipe:
        if is_library(module.__name__):
            found = getattr(module, name, MISSING)
            if found is math.tau:
                return applied(operations.product, Recipe(2), applied(operations.pi))
            if module.__name__ in ("math", "numpy") and name in ("pi", "e"):
                return applied(operations.pi if found == math.pi else operations.e)
            return unknown() if found is MISSING else Recipe(found)
        scope = self.of_module(vars(module))
        return scope.named(name, last_binding(name, scope.module))


def _is_summed(item: ast.AST) -> bool:
    """Whether it is that of a comprehension in `sum(...)` or `Add(*...)`, to which a 0 makes no difference."""
    whole = parent_of(item)
    call = whole and parent_of(whole)
    call = parent_of(call) if isinstance(call, ast.Starred) else call
    return isinstance(call, ast.Call) and name_of(call.func) in ("sum", "Add") and not isinstance(whole, ast.DictComp)


def _is_initial(node: ast.AST) -> bool:
    """Whether the value is given as an object or its class is made, or is what a method returns."""
    statement = parent_of(node)
    if isinstance(statement, ast.Return | ast.Yield) or isinstance(statement and parent_of(statement), ast.ClassDef):
        return True
    return getattr(function_round(node), "name", "") in ("__init__", "__post_init__")
