from pathlib import Path

import nbformat
from nbclient import NotebookClient


def test_the_tutorial_runs_and_its_results_are_typeset(tmp_path):
    notebook = nbformat.read(Path(__file__).parents[2] / "docs" / "tutorial.ipynb", as_version=4)
    nbformat.validate(notebook)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": str(tmp_path)}}).execute()
    shown = [cell.outputs[-1].data["text/markdown"] for cell in notebook.cells if cell.cell_type == "code"]
    assert len(shown) >= 9 and all("$" in each for each in shown)
    statuses = [each.split(".")[0].strip("*") for each in shown[:6] if each.startswith("**")]
    assert statuses == ["Proved", "Undefined", "Proved", "Refuted", "Refuted"]
