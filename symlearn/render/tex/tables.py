"""Tables in LaTeX."""

from collections.abc import Sequence

from ..blocks import Samples, Table
from ..evidence import BRIEF_HEAD, cells, in_brief
from ..prose import Prose
from .typeset import paragraph

_RAGGED = r">{\raggedright\arraybackslash}p"


def _row(row: Sequence[Prose]) -> str:
    return r"\relax " + " & ".join(map(paragraph, row)) + r" \\"


def table(block: Table) -> str:
    head, *body = map(_row, block.rows)
    if block.kind == "list":
        return _long(rf"{_RAGGED}{{0.34\linewidth}}{_RAGGED}{{0.62\linewidth}}", head, body, r"\small", 1.25)
    if block.kind == "values":
        columns = rf"\begin{{tabular}}{{c|{'c' * (len(block.rows[0]) - 1)}}}"
        return "\n".join([r"\nopagebreak{\centering", columns, head, r"\hline", *body, r"\end{tabular}\par\smallskip}"])
    opening = r"\nopagebreak\begin{center}\footnotesize\renewcommand{\arraystretch}{1.4}\setlength{\tabcolsep}{0.4em}"
    columns = rf"\begin{{tabular}}{{@{{}}{'l' * len(block.rows[0])}@{{}}}}"
    return "\n".join([opening, columns, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}\end{center}"])


def _long(columns: str, head: str, body: Sequence[str], size: str, stretch: float) -> str:
    """It needs array, booktabs and longtable."""
    opening = rf"{{{size}\renewcommand{{\arraystretch}}{{{stretch}}}\begin{{longtable}}{{@{{}}{columns}@{{}}}}"
    return "\n".join([opening, r"\toprule", head, r"\midrule\endhead", *body, r"\bottomrule", r"\end{longtable}}"])


def sampled(checks: Sequence[Samples]) -> str:
    """A line for each, and below it the setting in which it fails, if there is one."""
    body: list[str] = []
    for check in checks:
        body.append(_row([check.subject, *in_brief(check.report)]))
        for violation in check.report.violations[:1]:
            said = paragraph(["It fails with ", *cells(violation)[0], "."])
            column = rf"@{{\quad}}{_RAGGED}{{0.95\linewidth}}@{{}}"
            body.append(rf"\multicolumn{{{len(BRIEF_HEAD) + 1}}}{{{column}}}{{{said}}} \\")
    head = _row([[name] for name in ("Result", *BRIEF_HEAD)])
    return _long(rf"{_RAGGED}{{0.44\linewidth}}r{_RAGGED}{{0.29\linewidth}}l", head, body, r"\footnotesize", 1.05)
