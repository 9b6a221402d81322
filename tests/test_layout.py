"""The layers hold, and what is installed is the whole."""

import ast
import graphlib
import subprocess
import sys
import tomllib
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).parents[1]
LAYERS = [
    "kernel",
    "theories",
    "exact",
    "status records multiprecision isolation",
    "language render",
    "instances",
    "parsing provers refuters sampling",
    "certificates checking store",
    "fitting learning publishing reader testing",
    "editor marking",
    "api cli pytest_plugin __main__ __init__",
]
LAYER = {name: level for level, row in enumerate(LAYERS) for name in row.split()}
MODULES = {".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in (ROOT / "symlearn").rglob("*.py")}


def statements(node):
    """All that can run, those inside functions too."""
    if not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        yield node
        yield from (inner for child in ast.iter_child_nodes(node) for inner in statements(child))


@cache
def imported_by(module):
    """The project's modules that this one imports, at once or when first needed."""
    found = set()
    for node in statements(ast.parse(MODULES[module].read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level:
            base = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            for alias in node.names:
                candidates = (f"{base}.{alias.name}", f"{base}.{alias.name}.__init__", base, f"{base}.__init__")
                found.add(next(name for name in candidates if name in MODULES))
    return found


def test_no_package_imports_a_higher_one():
    pairs = [(module, other) for module in MODULES for other in imported_by(module)]
    assert len(pairs) > 500
    upwards = [(a, b) for a, b in pairs if LAYER[a.split(".")[1]] < LAYER[b.split(".")[1]]]
    assert upwards == []


def test_the_searches_make_no_words():
    searches = [module for module in MODULES if module.split(".")[1] in ("instances", "refuters", "sampling")]
    assert not [(a, b) for a in searches for b in imported_by(a) if b.split(".")[1] in ("render", "provers")]


def test_there_is_no_import_cycle():
    graph = {module: imported_by(module) for module in MODULES}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(MODULES)


def test_every_package_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    found = {module.rpartition(".")[0] for module in MODULES}
    assert set(listed) == found | {"symlearn.proofs", "symlearn.proofs.lemmas", "symlearn.demos"}


def test_every_data_file_is_installed():
    patterns = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["package-data"]
    listed = {path for name, own in patterns.items() for p in own for path in ROOT.joinpath(*name.split(".")).glob(p)}
    present = (path for path in (ROOT / "symlearn").rglob("[!.]*") if path.is_file())
    assert listed == {path for path in present if path.suffix not in (".py", ".pyc")}


def test_the_public_names_load_no_heavy_library():
    code = "import sys; from symlearn import *; print(*sorted({name.split('.')[0] for name in sys.modules}))"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "sympy" in loaded
    assert not {"numpy", "scipy", "z3", "matplotlib", "typer", "joblib"} & set(loaded)


def test_the_version_is_known_without_loading_sympy():
    code = "import sys, symlearn; print(symlearn.__version__, 'sympy' in sys.modules)"
    version, loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert loaded == "False"
    assert subprocess.check_output([sys.executable, "-m", "symlearn", "--version"], text=True).split()[1] == version
