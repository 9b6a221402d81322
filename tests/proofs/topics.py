"""Write proofs/topics.py anew.

python -m tests.proofs.topics
"""

import json
from pathlib import Path

import symlearn as sl
from symlearn.checking.registry import topics_of

HEAD = '''"""What the sides of each theorem speak of, so that a search need not build those that cannot help it.

`python -m tests.proofs.topics` writes this file. A theorem that is not in it is built for every look-up.
"""
'''

if __name__ == "__main__":
    rows = "".join(f'    "{name}": {json.dumps(topics_of(result))},\n' for name, result in sl.catalogue.items())
    Path(__file__).parents[2].joinpath("proofs", "topics.py").write_text(f"{HEAD}\nTOPICS = {{\n{rows}}}\n", "utf-8")
