import pytest

from symlearn.checking import registry


@pytest.fixture(autouse=True)
def forget_theorems(monkeypatch):
    assert len(registry.catalogue)
    monkeypatch.setattr(registry, "defined", dict(registry.defined))
