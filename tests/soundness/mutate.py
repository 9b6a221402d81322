"""Remove each side condition of the kernel in turn, and see a test fail: python -m tests.soundness.mutate [MODULE...]

No file is changed. Each condition gets a switch as the kernel is imported; a first run notes which tests pass which
switch, and only those run again with it thrown. It exits with 1 if a removal goes unnoticed.
"""

import ast
import copy
import os
import signal
import sys
import time
from collections import defaultdict
from importlib.machinery import PathFinder, SourceFileLoader
from pathlib import Path

import pytest
from _pytest.runner import runtestprotocol

TESTS = Path(__file__).parents[1] / "kernel"
TRUSTED, SECONDS = ("symlearn.kernel.", "symlearn.theories."), 10
UNTOUCHED = ("solver", "errors", "build")  # these decide no condition of a rule
SLOW_OR_ELSEWHERE = ("exact", "test_solver.py", "test_imports.py", "test_manual.py", "test_properties.py")
PRINTING = ("__repr__", "_pieces")
LOOSER = {ast.Lt: ast.LtE, ast.Gt: ast.GtE, ast.LtE: ast.Lt, ast.GtE: ast.Gt}
YES, NO = ast.Constant(True), ast.Constant(False)

HARMLESS = Path(__file__).with_name("harmless.txt").read_text("utf-8").splitlines()


def called(node):
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else None


def is_limit(node):
    return "MAX_" in ast.unparse(node)


def without_each(parts):
    return ([*parts[:k], *parts[k + 1 :]] for k in range(len(parts)))


def changes(node, parent):
    """What might stand for an expression, with one condition removed or its strictness changed."""
    if (called(parent) == "require" and node is parent.args[0]) or isinstance(parent, ast.Assert):
        yield YES
    if isinstance(parent, ast.If) and node is parent.test and isinstance(parent.body[-1], ast.Raise):
        yield NO
    if isinstance(parent, ast.Expr) and called(node) not in (None, "require", "check_time", "declare"):
        yield ast.Constant(None)
    elif called(node) == "parts":
        yield ast.Attribute(node.args[0], "args", ast.Load())
    if isinstance(parent, ast.IfExp) and node is parent.test:
        yield from (YES, NO)
    if isinstance(node, ast.BoolOp):
        yield from (rest[0] if len(rest) == 1 else ast.BoolOp(node.op, rest) for rest in without_each(node.values))
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.RShift | ast.BitAnd):
        yield from (node.right, node.left)[: 1 + isinstance(node.op, ast.BitAnd)]
    if called(node) in ("provided", "surely", "_almost", "_placed", "sorted_as"):
        yield node.args[called(node) == "provided"]
    if isinstance(node, ast.List) and isinstance(node.ctx, ast.Load) and len(node.elts) > 1:
        yield from (ast.List(rest, ast.Load()) for rest in without_each(node.elts))
    if isinstance(node, ast.Compare) and len(node.ops) == 1 and type(node.ops[0]) in LOOSER and not is_limit(node):
        yield ast.Compare(node.left, [LOOSER[type(node.ops[0])]()], node.comparators)


class Mutations:
    """An importer that adds the switches, and a pytest plugin that throws them."""

    def __init__(self, modules):
        self.modules, self.sites, self.thrown, self.test = modules, [], None, None
        self.passed_by = defaultdict(dict)
        self.unnoticed = []

    def switch(self, site):
        if self.thrown is None:
            self.passed_by[site][self.test] = None
        return site == self.thrown

    def find_spec(self, name, path, target=None):
        module = name.rpartition(".")[2]
        if not name.startswith(TRUSTED) or module.startswith(UNTOUCHED) or module not in (self.modules or [module]):
            return None
        spec, mutations = PathFinder.find_spec(name, path), self
        if spec.submodule_search_locations:
            return None

        class Loader(SourceFileLoader):
            def exec_module(self, loaded):
                tree = mutations.switched(ast.parse(self.get_source(name)), None, module)
                vars(loaded)["_switch"] = mutations.switch
                exec(compile(ast.fix_missing_locations(tree), spec.origin, "exec"), vars(loaded))

        spec.loader = Loader(name, spec.origin)
        return spec

    def switched(self, node, parent, module):
        if isinstance(node, ast.FunctionDef) and node.name in PRINTING:
            return node
        result = copy.copy(node)
        for field, value in ast.iter_fields(node):
            if field not in ("annotation", "returns") and isinstance(value, ast.AST):
                setattr(result, field, self.switched(value, node, module))
            elif isinstance(value, list):
                setattr(result, field, [self.switched(v, node, module) if isinstance(v, ast.AST) else v for v in value])
        for change in changes(node, parent) if isinstance(node, ast.expr) else ():
            switch = ast.Call(ast.Name("_switch", ast.Load()), [ast.Constant(len(self.sites))], [])
            self.sites.append((module, node.lineno, f"{ast.unparse(node)}  =>  {ast.unparse(change)}"))
            result = ast.IfExp(switch, change, result)
        return result

    def passes(self, test):
        for name, module in list(sys.modules.items()):
            for value in vars(module).values() if name.startswith(TRUSTED) else ():
                if hasattr(value, "cache_clear"):
                    value.cache_clear()
        self.test = test
        signal.setitimer(signal.ITIMER_PROF, SECONDS)
        try:
            return not any(report.failed for report in runtestprotocol(test, log=False))
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)

    def pytest_runtestloop(self, session):
        signal.signal(signal.SIGPROF, lambda *_: pytest.fail("it does not end"))
        seconds = {}
        for test in session.items:
            began = time.process_time()
            assert self.passes(test), f"{test.nodeid} fails with nothing removed"
            seconds[test] = time.process_time() - began
        chosen = [(site, *place) for site, place in enumerate(self.sites) if f"{place[0]}: {place[2]}" not in HARMLESS]
        for site, module, line, change in chosen:
            self.thrown = site
            if all(map(self.passes, sorted(filter(None, self.passed_by[site]), key=seconds.get))):
                self.unnoticed.append(change)
                print(f"{module}:{line}: {change}", flush=True)
        print(f"{len(self.sites)} changes, of which {len(self.sites) - len(chosen)} are harmless.", end=" ")
        print(f"{len(chosen) - len(self.unnoticed)} fail a test, and {len(self.unnoticed)} go unnoticed.")
        return True


def main(modules):
    mutations = Mutations(modules)
    sys.meta_path.insert(0, mutations)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    skipped = [f"--ignore={TESTS / name}" for name in SLOW_OR_ELSEWHERE]
    status = pytest.main(
        [str(TESTS), f"--confcutdir={TESTS}", "-qs", "--tb=no", "-pno:cacheprovider", *skipped], [mutations]
    )
    return int(bool(status or mutations.unnoticed))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
