import re
from pathlib import Path

from symlearn.kernel import arithmetic, logic  # noqa: F401
from symlearn.kernel.theorem import RULES

HERE = Path(__file__).parent


def test_the_manual_lists_each_rule_once_under_its_module():
    text = (HERE.parents[1] / "docs" / "proved.md").read_text("utf-8").split("## The rules")[1]
    listed = re.findall(r"^\| `(\w+)\.(\w+)` \| .+ \| .+ \|$", text, re.MULTILINE)
    assert sorted(name for _, name in listed) == sorted(RULES)
    assert all(RULES[name].__module__.endswith(f".{module}") for module, name in listed)


def test_each_rule_has_a_test_of_its_own():
    text = "".join(path.read_text("utf-8") for path in (HERE / "rules").glob("test_*.py"))
    assert set(RULES) - set(re.findall(r"^def test_(\w+)\(concludes", text, re.MULTILINE)) == set()
