"""Whose turn it is, with steps that never end and steps that kill their workers."""

import asyncio
import importlib
import os

import pytest

from symlearn.editor import pool as pooling
from symlearn.editor.pool import Job, Pool, Urgency
from symlearn.reader.findings.judging import LOST, Task

from .client import HUNG

QUESTIONS = """
import os, time
from symlearn.kernel.errors import SymlearnError, spend

class Question:
    def __init__(self, kind):
        self.kind = kind

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        while self.kind == "endless":
            spend()
            time.sleep(0.002)
        if self.kind == "fatal":
            os._exit(1)
        raise SymlearnError(str(os.getpid()))
"""


@pytest.mark.asyncio
async def test_no_step_holds_up_another(tmp_path, monkeypatch):
    (tmp_path / "made_up_questions.py").write_text(QUESTIONS)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(pooling, "_TURN", 0.05)
    monkeypatch.setattr(pooling, "_GRACE", HUNG)
    question, pool, arrived = importlib.import_module("made_up_questions").Question, Pool(2, None), asyncio.Queue()

    def receive(job, outcome):
        arrived.put_nowait((job.name, outcome))

    async def first_of(*jobs):
        pool.want(receive, [Job(name, Task(question(name.split()[0]), None, False), level) for name, level in jobs])
        return await asyncio.wait_for(arrived.get(), HUNG)

    try:
        # One that is slow lets the next pass, and an edited one has a worker whatever else is running.
        name, second = await first_of(("endless 1", Urgency.OTHER), ("quick 1", Urgency.OTHER))
        assert name == "quick 1"
        slow = [("endless 1", Urgency.OTHER), ("endless 2", Urgency.AFFECTED), ("endless 3", Urgency.EDITED)]
        name, first = await first_of(*slow, ("quick 2", Urgency.EDITED))
        assert name == "quick 2"

        # Stale work ends, and its worker does not.
        pids = {str(worker.process.pid) for worker in pool._workers}
        assert {first.message, second.message} <= pids
        pool.want(receive, [])
        async with asyncio.timeout(HUNG):
            while any(worker.job for worker in pool._workers):
                await asyncio.sleep(0.005)
        assert {str(worker.process.pid) for worker in pool._workers} == pids

        assert await first_of(("fatal", Urgency.EDITED)) == ("fatal", LOST)
        name, outcome = await first_of(("quick 3", Urgency.EDITED))
        assert name == "quick 3" and outcome.message not in {*pids, str(os.getpid())}
    finally:
        pool.close()
