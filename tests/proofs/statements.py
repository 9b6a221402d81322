"""Write statements.txt anew. Read the difference: a changed digest is a changed theorem.

python -m tests.proofs.statements
"""

from pathlib import Path

import symlearn as sl
from symlearn.checking.inner import script_of
from symlearn.kernel.definitions import plain
from symlearn.render.text import text
from symlearn.store.journals import named

PINNED = Path(__file__).with_name("statements.txt")


def pinned(result):
    """Each part as it prints, with a digest of what it means once every name in it is unfolded."""
    lines = [result.name]
    for part in result.parts:
        statement = script_of(part).statement
        meaning = named([plain(statement.claim), frozenset(map(plain, statement.given))])
        lines.append(f"  {meaning[:12]}  {text(statement.claim)}")
        lines += [f"      if {text(hypothesis)}" for hypothesis in statement.given]
    return "\n".join(lines)


if __name__ == "__main__":
    PINNED.write_text("\n\n".join(map(pinned, sl.catalogue.values())) + "\n", "utf-8")
