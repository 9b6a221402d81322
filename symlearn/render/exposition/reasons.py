"""What a step's proof says, as prose: its reason, and what is wrong with the author's."""

from ...records import Step, Wording
from ..layout.context import Printer
from ..prose import Prose, Strong, parse


def worded(p: Printer, wording: Wording) -> Prose:
    """Unlike an author's words, its pieces keep the spaces at their ends."""
    prose: Prose = []
    for piece in wording:
        if isinstance(piece, str):
            prose += (
                [" "] * piece.startswith(" ") + parse(piece) + [" "] * (piece.endswith(" ") and not piece.isspace())
            )
        else:
            prose.append(p.small(piece))
    return prose


def objection(p: Printer, step: Step) -> Prose:
    return [Strong("Wrong reason."), " ", *worded(p, step.objection)] if step.objection else []
