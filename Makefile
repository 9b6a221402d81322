# Each target sets up .venv by itself. To pick an interpreter: make notes PYTHON=python3.12
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := "$(BIN)/python" -m pip install --quiet --disable-pip-version-check --editable

.PHONY: notes reference test test-slow lint clean

notes: $(VENV)/installed  ## derive, simulate, and write build/notes.tex and .html (and the PDF, if TeX is installed)
	@"$(BIN)/python" -m symlearn build --out build

reference: $(VENV)/installed  ## render docs/reference/ from the docstrings and help texts
	"$(BIN)/python" tools/reference.py

test: $(VENV)/installed-test  ## all but the slow tests
	"$(BIN)/python" -m pytest --numprocesses 2 --dist loadfile -m "not slow"

test-slow: $(VENV)/installed-test  ## the hunts for wrong verdicts; the catalogue sampled, certified and typeset
	"$(BIN)/python" -m pytest --numprocesses 2 --dist loadfile -m slow

lint: $(VENV)/installed-lint  ## ruff, mypy, and the check of the kernel's imports
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/python" -m pytest --quiet tests/kernel/test_imports.py

clean:  ## not build/, whose notes may have been edited
	rm -rf .mypy_cache .pytest_cache .ruff_cache

$(VENV)/created:
	@command -v "$(PYTHON)" >/dev/null || { \
	  echo "There is no $(PYTHON). Install Python 3.11 or later, or name it: make PYTHON=/path/to/python" >&2; exit 2; }
	@"$(PYTHON)" -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
	  echo "symlearn needs Python 3.11 or later, but $(PYTHON) is $$("$(PYTHON)" -V 2>&1)." \
	       "Name a newer one: make PYTHON=python3.11" >&2; exit 2; }
	@echo "Creating $(VENV)"
	@"$(PYTHON)" -m venv "$(VENV)" || { \
	  echo "Python could not create $(VENV). On Debian and Ubuntu: apt install python3-venv" >&2; exit 2; }
	@touch "$@"

$(VENV)/installed: pyproject.toml $(VENV)/created
	@echo "Installing symlearn and its dependencies into $(VENV)"
	@$(INSTALL) .
	@"$(BIN)/python" -m compileall -q symlearn proofs || true  # where Python writes no bytecode, each start would compile
	@touch "$@"

$(VENV)/installed-test: $(VENV)/installed
	@$(INSTALL) ".[test]"
	@touch "$@"

$(VENV)/installed-lint: $(VENV)/installed-test
	@$(INSTALL) ".[lint]"
	@touch "$@"
