"""Remove each condition of the trusted code in turn, and see a test fail: python -m tests.soundness.mutate [NAME...]

A name is a package or a module: `exact`, `exact.sets`, or `sets` for each module of that name. With none, it takes
`kernel` and `theories`. It exits with 1 if a removal goes unnoticed, or if harmless.txt lists one that is not made.

No file is changed. Each condition gets a switch as its module is imported; a first run notes which tests pass which
switch, and only those run again with it thrown: first the tests in which the condition decided something.
"""

import ast
import copy
import math
import os
import signal
import sys
import time
from collections import Counter, defaultdict
from contextlib import suppress
from importlib.machinery import PathFinder, SourceFileLoader
from pathlib import Path
from typing import NamedTuple

import pytest
from _pytest.runner import runtestprotocol

TESTS, SOURCE = Path(__file__).parents[1] / "kernel", Path(__file__).parents[2] / "symlearn"
TRUSTED = ("kernel", "theories", "exact")
UNTOUCHED = ("__init__", "solver", "errors", "build")  # these decide no condition of a rule
SLOW_OR_ELSEWHERE = ("test_solver.py", "test_imports.py", "test_manual.py", "test_properties.py")
PRINTING = ("__repr__", "_pieces")
NO_CHECKS = ("require", "check_time", "declare", "charge", "spend", "spend_work")  # calls that are not removed
LOOSER = {ast.Lt: ast.LtE, ast.Gt: ast.GtE, ast.LtE: ast.Lt, ast.GtE: ast.Gt}
YES, NO = ast.Constant(True), ast.Constant(False)
LIMIT = 10  # seconds for a test with nothing removed
ALLOWANCE, BYSTANDERS = 1.0, 3  # for a change to the evaluator: seconds of tests, and tests in which it decides nothing

# In these functions of the evaluator, None or [] says only that the caller must find another way.
DECLINING = {
    "exact.families": ("membership", "_ranging", "over_parameter", "over_parameter_inside"),
    "exact.pointwise": ("_separated", "below_every_risk"),
    "exact.probability": ("_only_sum", "_convolved", "_window"),
    "exact.ranges": ("members", "_members_of", "_subsets", "_span", "range_of"),
}

LISTED = Path(__file__).with_name("harmless.txt").read_text("utf-8").splitlines()
HARMLESS = [line for line in LISTED if line and not line.startswith("#")]


class Change(NamedTuple):
    """What stands for an expression. It is as if the `part`, if there is one, always had the `truth`."""

    node: ast.expr
    truth: bool | None = None  # with no part: the expression has this truth wherever it did, and in more cases
    part: ast.expr | None = None


class Site(NamedTuple):
    module: str
    line: int
    name: str
    gives_up: bool  # all it does is to widen a condition under which the evaluator gives up


def called(node):
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else None


def is_limit(node):
    return "MAX_" in ast.unparse(node)


def is_exact(module):
    return module.startswith("exact.")


def without_each(parts):
    return ([*parts[:k], *parts[k + 1 :]] for k in range(len(parts)))


def changes(node, parent):
    """What might stand for an expression, with one condition removed or its strictness changed."""
    if (called(parent) == "require" and node is parent.args[0]) or isinstance(parent, ast.Assert):
        yield Change(YES, True, node)
    if isinstance(parent, ast.If) and node is parent.test and isinstance(parent.body[-1], ast.Raise):
        yield Change(NO, False, node)
    if isinstance(parent, ast.Expr) and called(node) not in (None, *NO_CHECKS):
        yield Change(ast.Constant(None))
    elif called(node) == "parts":
        yield Change(ast.Attribute(node.args[0], "args", ast.Load()))
    if isinstance(parent, ast.IfExp) and node is parent.test:
        yield from (Change(YES, True, node), Change(NO, False, node))
    if isinstance(node, ast.BoolOp):
        for part, rest in zip(node.values, without_each(node.values), strict=True):
            yield Change(rest[0] if len(rest) == 1 else ast.BoolOp(node.op, rest), isinstance(node.op, ast.And), part)
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.RShift | ast.BitAnd):
        yield from map(Change, (node.right, node.left)[: 1 + isinstance(node.op, ast.BitAnd)])
    if called(node) in ("provided", "surely", "_almost", "_placed", "sorted_as"):
        yield Change(node.args[called(node) == "provided"])
    if isinstance(node, ast.List) and isinstance(node.ctx, ast.Load) and len(node.elts) > 1:
        yield from (Change(ast.List(rest, ast.Load())) for rest in without_each(node.elts))
    if isinstance(node, ast.Compare) and len(node.ops) == 1 and type(node.ops[0]) in LOOSER and not is_limit(node):
        other = ast.Compare(node.left, [LOOSER[type(node.ops[0])]()], node.comparators)
        yield Change(other, isinstance(node.ops[0], ast.Lt | ast.Gt))


def changes_to_the_evaluator(node, parent):
    """It also refuses by returning early, by filtering, and by catching. Its limits on size bound only the cost."""
    for change in changes(node, parent):
        if not (isinstance(change.part, ast.Compare) and len(change.part.ops) == 1 and is_limit(change.part)):
            yield change
    if isinstance(parent, ast.If) and node is parent.test:
        ending = ast.unparse(parent.body[-1])
        if ending in ("return None", "return []", "return False", "return", "continue"):
            yield Change(NO, False, node)
        if ending == "return True":
            yield Change(YES, True, node)
    if isinstance(parent, ast.comprehension) and node in parent.ifs:
        yield Change(YES, True, node)
    if isinstance(node, ast.Compare) and len(node.ops) == 2:
        yield Change(ast.Compare(node.comparators[0], node.ops[1:], node.comparators[1:]), True, node)
        if not is_limit(node):
            yield Change(ast.Compare(node.left, node.ops[:1], node.comparators[:1]), True, node)
    method = isinstance(parent, ast.Expr) and isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
    if method and node.func.attr not in NO_CHECKS:
        yield Change(ast.Constant(None))
    catches = isinstance(parent, ast.ExceptHandler) or called(parent) == "suppress"
    if catches and isinstance(node, ast.Name | ast.Tuple) and "Undefined" in ast.unparse(node):
        rest = [kind for kind in getattr(node, "elts", ()) if ast.unparse(kind) != "Undefined"]
        yield Change(ast.Tuple(rest, ast.Load()))


def giving_up(node, parent, outer, declines):
    """The truth of the node that leads to giving up, or None. `outer` is that of its parent."""

    def gives_up(part):
        text = ast.unparse(part)
        empty = text.removeprefix("return ") in ("None", "[]")
        return text.startswith(("raise Undecided", "raise Unenclosed")) or (declines and empty)

    if isinstance(parent, ast.If) and node is parent.test:
        return (gives_up(parent.body[0]) and not parent.orelse) or None
    if isinstance(parent, ast.IfExp) and node is parent.test:
        return True if gives_up(parent.body) else False if gives_up(parent.orelse) else None
    if outer is not None and isinstance(parent, ast.UnaryOp) and isinstance(parent.op, ast.Not):
        return not outer
    monotone = isinstance(parent, ast.BoolOp) or called(parent) in ("any", "all")
    return outer if monotone or (isinstance(parent, ast.GeneratorExp) and node is parent.elt) else None


def described(node, change):
    if isinstance(node, ast.BoolOp) and change.part in node.values:
        return f"without {ast.unparse(change.part)}"
    return f"{ast.unparse(node)}  =>  {ast.unparse(change.node)}"


def hook(name, *args):
    args = [arg if isinstance(arg, ast.AST) else ast.Constant(arg) for arg in args]
    return ast.Call(ast.Name(name, ast.Load()), args, [])


class Mutations:
    """An importer that adds the switches, and a pytest plugin that throws them."""

    def __init__(self, modules):
        self.modules, self.sites, self.thrown, self.test = modules, [], None, None
        self.passed_by, self.decided, self.seconds = defaultdict(dict), set(), {}
        self.namesakes, self.caches, self.failed = Counter(), [], False

    def switch(self, site):
        if self.thrown is None:
            self.passed_by[site][self.test] = None
        return site == self.thrown

    def watch(self, site, truth, value):
        if self.thrown is None:
            with suppress(Exception):  # a term has no truth
                if bool(value) != truth:
                    self.decided.add((site, self.test))
        return value

    def find_spec(self, name, path, target=None):
        module = name.removeprefix("symlearn.")
        if module not in self.modules or module == name:
            return None
        spec, mutations = PathFinder.find_spec(name, path), self

        class Loader(SourceFileLoader):
            def exec_module(self, loaded):
                tree = mutations.switched(ast.parse(self.get_source(name)), None, module)
                vars(loaded).update(_switch=mutations.switch, _watch=mutations.watch)
                exec(compile(ast.fix_missing_locations(tree), spec.origin, "exec"), vars(loaded))

        spec.loader = Loader(name, spec.origin)
        return spec

    def switched(self, node, parent, module, function="", outer=None):
        if isinstance(node, ast.FunctionDef):
            if node.name in PRINTING:
                return node
            function = function or node.name
        cautious = giving_up(node, parent, outer, function in DECLINING.get(module, ()))
        result, place = copy.copy(node), (node, module, function, cautious)
        for field, value in ast.iter_fields(node):
            if field not in ("annotation", "returns") and isinstance(value, ast.AST):
                setattr(result, field, self.switched(value, *place))
            elif isinstance(value, list):
                setattr(result, field, [self.switched(v, *place) if isinstance(v, ast.AST) else v for v in value])
        inner, made = result, changes_to_the_evaluator if is_exact(module) else changes
        for change in made(node, parent) if isinstance(node, ast.expr) else ():
            site, name = len(self.sites), f"{module}.{function}".rstrip(".") + f": {described(node, change)}"
            self.namesakes[name] += 1
            name += f"  ({self.namesakes[name]})" * (self.namesakes[name] > 1)
            self.sites.append(Site(module, node.lineno, name, cautious is not None and change.truth is cautious))
            if self.sites[site].gives_up or name in HARMLESS:
                continue
            if change.part is node:
                result = hook("_watch", site, change.truth, result)
            elif change.part:
                k = node.values.index(change.part)
                inner.values[k] = hook("_watch", site, change.truth, inner.values[k])
            else:
                self.decided.add((site, "any"))
            result = ast.IfExp(hook("_switch", site), change.node, result)
        return result

    def passes(self, test):
        for cache in self.caches:
            cache.cache_clear()
        self.test = test
        signal.setitimer(signal.ITIMER_PROF, 1 + 5 * self.seconds[test] if test in self.seconds else LIMIT)
        try:
            return not any(report.failed for report in runtestprotocol(test, log=False))
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)

    def tests_of(self, site):
        """The evaluator's own tests for a change to it, and the kernel's for any other. The likeliest come first."""
        exact = is_exact(self.sites[site].module)
        tests = [test for test in self.passed_by[site] if test and (test.path.parent.name == "exact") == exact]
        tests.sort(key=self.seconds.get)
        likely = {test: None for test in tests if (site, test) in self.decided or (site, "any") in self.decided}
        others, left = [test for test in tests if test not in likely], ALLOWANCE if exact else math.inf
        for test in [*likely, *others[: BYSTANDERS if exact else None]]:
            if left > 0:
                yield test
            left -= self.seconds[test]

    def pytest_runtestloop(self, session):
        if session.testsfailed:
            raise session.Interrupted("some tests cannot be collected")
        signal.signal(signal.SIGPROF, lambda *_: pytest.fail("it does not end"))
        trusted = [module for name, module in sys.modules.items() if name.partition(".")[2].startswith(TRUSTED)]
        self.caches = [value for module in trusted for value in vars(module).values() if hasattr(value, "cache_clear")]
        for test in session.items:
            began = time.process_time()
            assert self.passes(test), f"{test.nodeid} fails with nothing removed"
            self.seconds[test] = time.process_time() - began
        counts = Counter()
        for site, (_, line, name, gives_up) in enumerate(self.sites):
            self.thrown = site
            if gives_up or name in HARMLESS:
                counts["only give up sooner" if gives_up else "are harmless"] += 1
            elif list(self.passed_by[site]) == [None]:
                counts["act only on import"] += 1
            elif all(map(self.passes, self.tests_of(site))):
                counts["go unnoticed"] += 1
                print(f"line {line} of {name}", flush=True)
            else:
                counts["fail a test"] += 1
        unmade = [name for name in HARMLESS if not self.namesakes[name.rpartition("  (")[0]] + self.namesakes[name]]
        stale = [name for name in unmade if name.replace(":", ".").startswith(tuple(f"{m}." for m in self.modules))]
        for name in stale:
            print(f"harmless.txt lists a change that is not made: {name}")
        print(f"Of {len(self.sites)} changes,", ", ".join(f"{count} {kind}" for kind, count in counts.most_common()))
        self.failed = bool(stale or counts["go unnoticed"])
        return True


def main(names):
    files = [file for package in TRUSTED for file in (SOURCE / package).rglob("*.py")]
    known = [".".join(f.relative_to(SOURCE).with_suffix("").parts) for f in files if not f.stem.startswith(UNTOUCHED)]
    chosen = {name: [module for module in known if f".{name}." in f".{module}."] for name in names or TRUSTED[:2]}
    if unknown := [name for name, modules in chosen.items() if not modules]:
        sys.exit(f"No module of {', '.join(TRUSTED)} is named {' or '.join(unknown)}.")
    mutations = Mutations({module for modules in chosen.values() for module in modules})
    sys.meta_path.insert(0, mutations)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    paths = [TESTS / "exact"] * any(map(is_exact, mutations.modules))
    if not all(map(is_exact, mutations.modules)):
        paths += [TESTS / "rules", *(f for f in sorted(TESTS.glob("test_*.py")) if f.name not in SLOW_OR_ELSEWHERE)]
    options = [f"--confcutdir={TESTS}", "-qs", "--tb=no", "-pno:cacheprovider"]
    return int(bool(pytest.main([*map(str, paths), *options], [mutations]) or mutations.failed))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
