"""Install symlearn as a user would, outside the checkout and beside a `proofs` folder of theirs, and use it.

python tests/installation.py [--lowest] [PYTHON]

It installs what is committed: as a wheel, as an sdist and from a git URL. `--lowest` takes the oldest version of each
dependency that pyproject.toml allows.
"""

import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
USERS_TEST = '''
import sympy as sp
import symlearn as sl
from proofs import x


@sl.theorem
def tangent():
    """The exponential lies above its tangent."""
    return sl.Derivation(1 + x).le(sp.exp(x))


def test_the_package_is_typed():
    from importlib.resources import files

    assert files("symlearn").joinpath("py.typed").is_file()
'''


def run(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def use(programs, home):
    symlearn = programs / "symlearn"
    run(symlearn, "build", "markov", "normal-equations", "--out", "notes", "--force", cwd=home)
    assert "Markov" in (home / "notes" / "notes.tex").read_text("utf-8")
    assert "<math" in (home / "notes" / "notes.html").read_text("utf-8")
    run(symlearn, "check", "notes/notes.tex", "--no-cache", cwd=home)
    run(symlearn, "demo", "metres-and-inches", "--out", "figures", "--force", cwd=home)
    assert list((home / "figures").iterdir())
    assert "2 passed" in run(programs / "python", "-m", "pytest", cwd=home)


def main(arguments):
    lowest = "--lowest" in arguments
    python = next((argument for argument in arguments if argument != "--lowest"), sys.executable)
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    with tempfile.TemporaryDirectory() as folder:
        work, home = Path(folder), Path(folder, "home")
        programs = work / "env" / "bin"
        pip = (programs / "python", "-m", "pip", "install", "--quiet")
        run(python, "-m", "venv", work / "env", cwd=work)
        run(*pip, "build", "pytest", *(need.replace(">=", "==") for need in needs if lowest), cwd=work)
        run("git", "clone", "--quiet", ROOT, "clone", cwd=work)
        run(programs / "python", "-m", "build", "clone", "--outdir", "dist", cwd=work)

        (home / "proofs").mkdir(parents=True)
        (home / "proofs" / "__init__.py").write_text('import sympy\n\nx = sympy.Symbol("x", real=True)\n')
        (home / "test_mine.py").write_text(USERS_TEST)
        for source in [*sorted((work / "dist").iterdir()), f"git+{ROOT.as_uri()}"]:
            run(*pip, source, cwd=home)
            use(programs, home)
            run(programs / "python", "-m", "pip", "uninstall", "--yes", "symlearn-proofs", cwd=home)
            print(run(programs / "python", "-V", cwd=home).strip(), Path(source).name, "works", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
