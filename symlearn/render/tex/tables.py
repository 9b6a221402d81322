"""Tables in LaTeX."""

from collections.abc import Sequence

from ..blocks import Samples, Table
from ..evidence import HEAD, cells, shown
from ..prose import Prose
from ..widths import prose_width
from .typeset import paragraph

_RAGGED = r">{\raggedright\arraybackslash}p"
_OUTCOME_WIDTH = 4.2  # em
_ROWS_EACH = 2


def _row(row: Sequence[Prose]) -> str:
    return r"\relax " + " & ".join(map(paragraph, row)) + r" \\"


def plain(table: Table) -> str:
    head, *body = map(_row, table.rows)
    opening = r"\begin{center}\footnotesize\renewcommand{\arraystretch}{1.4}\setlength{\tabcolsep}{0.4em}"
    columns = rf"\begin{{tabular}}{{@{{}}{'l' * len(table.rows[0])}@{{}}}}"
    return "\n".join([opening, columns, r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}\end{center}"])


def sampled(checks: Sequence[Samples]) -> str:
    """One table for all of them. It needs array, booktabs and longtable."""
    rows = [[cells(row) for row in shown(check.report, _ROWS_EACH)] for check in checks]
    body: list[str] = []
    for check, own in zip(checks, rows, strict=True):
        caption = rf"\textbf{{{paragraph(check.subject)}:}} {paragraph([check.report.summary])}"
        body += [
            r"\addlinespace[7pt]",
            rf"\multicolumn{{{len(HEAD)}}}{{@{{}}{_RAGGED}{{\linewidth}}@{{}}}}{{{caption}}} \\*",
        ]
        body += [
            r"\noalign{\nobreak\vskip 2pt}" * (not place) + r"\addlinespace[2pt]" * bool(place) + _row(row)
            for place, row in enumerate(own)
        ]
    head: list[Prose] = [[name] for name in HEAD]
    numbers = list(zip(head, *(row for own in rows for row in own), strict=True))[1:-1]
    rest = sum(max(map(prose_width, column)) for column in numbers) + _OUTCOME_WIDTH + len(HEAD)
    columns = rf"@{{}}{_RAGGED}{{\dimexpr\linewidth-{rest:.1f}em\relax}}crr{_RAGGED}{{{_OUTCOME_WIDTH}em}}@{{}}"
    opening = rf"{{\footnotesize\setlength{{\tabcolsep}}{{0.5em}}\begin{{longtable}}{{{columns}}}"
    return "\n".join(
        [opening, r"\toprule", _row(head), r"\midrule\endhead", *body, r"\bottomrule", r"\end{longtable}}"]
    )
