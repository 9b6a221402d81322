"""What the kernel trusts cannot be changed through what it hands out."""

import importlib
import pkgutil

import pytest

from symlearn import exact, kernel, theories
from symlearn.kernel.arithmetic import query
from symlearn.kernel.polynomials import expand
from symlearn.kernel.terms import variable


def test_a_cached_polynomial():
    polynomial = expand(variable("x") + 1)
    with pytest.raises(TypeError):
        polynomial[next(iter(polynomial))] = 0


def test_a_cached_query():
    with pytest.raises(AttributeError):
        query(variable("x") < 0, "cells").text = "(assert false)"


@pytest.mark.parametrize(("thing", "field"), [(variable("x"), "random"), (variable("x").sort, "kind")])
def test_a_term_and_its_sort(thing, field):
    with pytest.raises(AttributeError, match="immutable"):
        setattr(thing, field, None)
    with pytest.raises(AttributeError, match="immutable"):
        delattr(thing, field)


def test_no_public_table_is_mutable():
    names = [
        found.name for p in (kernel, theories, exact) for found in pkgutil.walk_packages(p.__path__, f"{p.__name__}.")
    ]
    modules = [importlib.import_module(name) for name in names if not name.endswith("solver_worker")]
    public = [(name, value) for module in modules for name, value in vars(module).items() if not name.startswith("_")]
    assert len(modules) > 30 and not [name for name, value in public if isinstance(value, dict | list | set)]
