"""Matplotlib figures as files. The same figure gives the same bytes."""

import io
from typing import Any

from .signatures import SIGNATURE, signed_pdf

_UNDATED: dict[str, dict[str, str | None]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


def picture(figure: Any, form: str, dpi: int = 120) -> bytes:
    """A png, pdf or svg file, signed so that the next run may replace it."""
    import matplotlib

    buffer = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "symlearn"}):
        figure.savefig(buffer, format=form, dpi=dpi, metadata=_UNDATED.get(form, {"Software": SIGNATURE}))
    content = buffer.getvalue()
    return signed_pdf(content) if form == "pdf" else content + f"<!-- {SIGNATURE} -->\n".encode() * (form == "svg")
