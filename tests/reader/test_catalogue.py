"""The notes that symlearn writes are read whole, in each notation."""

import pytest

from symlearn.cli import main
from symlearn.render.notations import BUILT_IN

from .step_reading import posed


@pytest.mark.parametrize("notation", BUILT_IN)
def test_generated_notes_are_read(notation, tmp_path, read):
    names = ["least-squares-gradient", "markov", "erm-three-terms"]
    with pytest.raises(SystemExit):
        main(
            [
                "build",
                *names,
                "--no-simulate",
                "--format",
                "tex",
                "--notation",
                notation,
                "--out",
                str(tmp_path / "out"),
            ]
        )
    report = read((tmp_path / "out" / "notes.tex").read_bytes())
    assert len(report.steps) > 8 and not report.notices
    assert [(step.written, step.message) for step in report.steps if not posed(step)] == []
