"""Which steps an edit has decided, and in what order. The outcomes are given by the test."""

import asyncio
from unittest.mock import Mock

import pytest

from symlearn.editor.pool import Urgency
from symlearn.editor.projects import Settings
from symlearn.editor.session import Buffer, Session
from symlearn.editor.texts import Text
from symlearn.reader.deciding.outcomes import Outcome

from .client import HUNG

NOTES = r"""\documentclass{article}\begin{document}
Then \[ u + u = 2 u. \]
Define \[ c = 3 t. \]
Then \[ c + c = 6 t. \]
Then \[ v + v = 2 v. \]
Then \[ 2 c = 6 t. \]
\end{document}"""


class Pool:
    def __init__(self):
        self.asked, self.jobs, self.withheld = [], [], None

    def warm_up(self):
        pass

    def want(self, receive, jobs):
        self.jobs = list(jobs)
        for job in self.jobs:
            written = job.task.question.relation.written
            self.asked += [(written, job.urgency)] * ((written, job.urgency) not in self.asked)
            if written != self.withheld:
                status = "refuted" if "5" in written else "proved"
                asyncio.get_running_loop().call_soon(receive, job, Outcome(status))


async def opened(folder, withheld=None):
    session, buffer = Session(Mock(), Settings(), 2, None), Buffer("notes", 1, Text(folder / "notes.tex", NOTES))
    session.pool = Pool()
    session.pool.withheld = withheld
    session.open(buffer)
    await until(lambda: sum(mark.status == "proved" for mark in buffer.marks) == 4 - bool(withheld))
    session.pool.asked.clear()
    return session, buffer


async def until(is_so):
    async with asyncio.timeout(HUNG):
        while not is_so():
            await asyncio.sleep(0.001)


@pytest.mark.asyncio
async def test_an_edit_rechecks_only_what_it_affects_and_the_nearest_first(tmp_path):
    session, buffer = await opened(tmp_path.resolve())
    session.edit(buffer, 2, NOTES.replace("Define", "\n\nDefine"))
    await asyncio.wait_for(session.finished(), HUNG)
    assert session.pool.asked == []
    session.edit(buffer, 3, buffer.text.content.replace("3 t", "4 t"))
    await asyncio.wait_for(session.finished(), HUNG)
    assert [urgency for _, urgency in session.pool.asked] == [Urgency.EDITED, Urgency.AFFECTED, Urgency.AFFECTED]
    assert [written for written, _ in session.pool.asked[1:]] == ["c+c = 6t", "2c = 6t"]


@pytest.mark.asyncio
async def test_a_finding_does_not_wait_for_a_slow_step_which_is_dropped_with_its_text(tmp_path):
    session, buffer = await opened(tmp_path.resolve(), withheld="u+u = 2u")
    session.edit(buffer, 2, NOTES.replace("2 v", "5 v"))
    await until(lambda: any(mark.message for mark in buffer.marks))
    assert ("u+u = 2u", Urgency.OTHER) in session.pool.asked
    session.edit(buffer, 3, NOTES.replace("2 u", "u \\cdot 2"))
    await asyncio.wait_for(session.finished(), HUNG)
    assert (session.pool.jobs, [mark for mark in buffer.marks if mark.message]) == ([], [])
