import pytest

from symlearn.reader.findings.checking import Options, check_steps, read_all


@pytest.fixture
def read(tmp_path):
    """The report on a document, with its claims not yet checked."""

    def reading(text, name="notes.tex", **options):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_all([path], Options(**options))

    return reading


@pytest.fixture
def checked(read):
    """The steps of a document, checked."""

    def checking(text, name="notes.tex", **options):
        report = read(text, name)
        check_steps(report, Options(**options))
        return report.steps

    return checking
