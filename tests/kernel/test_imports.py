"""The trusted packages import only each other, the standard library, flint and z3."""

import ast
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TRUSTED = ("kernel", "theories", "exact")
ALLOWED = (sys.stdlib_module_names | {"flint", "z3"}) - {"importlib", "runpy"}  # these two would hide an import


def imported(source, package):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Name) and node.id == "__import__":
            yield node.id


def forbidden(source, package):
    names = imported(source, package)
    own = tuple(f"symlearn.{trusted}." for trusted in TRUSTED)
    return [name for name in names if name.split(".")[0] not in ALLOWED and not name.startswith(own)]


def test_the_kernel_imports_only_its_arithmetic_libraries():
    found = {
        str(path.relative_to(ROOT)): forbidden(path.read_text("utf-8"), ".".join(path.parent.relative_to(ROOT).parts))
        for package in TRUSTED
        for path in (ROOT / "symlearn" / package).rglob("*.py")
    }
    assert len(found) > 10
    assert {path: names for path, names in found.items() if names} == {}


@pytest.mark.parametrize(
    "source",
    [
        "import sympy",
        "def f():\n    from numpy.linalg import inv",
        "from .. import status",
        "from ..provers import search",
        "import symlearn",
        "from importlib import import_module",
        "__import__('mpmath')",
    ],
)
def test_a_forbidden_import_is_seen(source):
    assert forbidden(source, "symlearn.kernel")
