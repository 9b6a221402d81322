import re
from pathlib import Path

from symlearn.language import Translator


def test_the_examples_run():
    page = (Path(__file__).parents[2] / "docs" / "language.md").read_text(encoding="utf-8")
    code = "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    names = {}
    exec(code.replace("import symlearn as sl", "import symlearn.language as sl"), names)
    for claim in (names["bound"], names["split"]):
        assert not Translator().statement(claim).goal.random
