import re
from pathlib import Path

from symlearn.kernel import arithmetic, logic  # noqa: F401
from symlearn.kernel.theorem import RULES

HERE = Path(__file__).parent


def test_each_rule_has_a_test_of_its_own():
    text = "".join(path.read_text("utf-8") for path in (HERE / "rules").glob("test_*.py"))
    assert set(RULES) - set(re.findall(r"^def test_(\w+)\(concludes", text, re.MULTILINE)) == set()
