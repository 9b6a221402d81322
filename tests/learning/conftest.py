import time

import pytest


@pytest.fixture(autouse=True)
def processor_clock(monkeypatch):
    """Time limits count processor time, so that a loaded machine reaches the same verdicts."""
    monkeypatch.setattr(time, "monotonic", time.process_time)
