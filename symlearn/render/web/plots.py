"""The two sides of a statement in every sampled setting, as an SVG scatter plot."""

import math
from html import escape

from ..evidence import Evidence, figure
from ..text import printable, write

_SIZE, _LEFT, _BOTTOM, _PAD = 200, 62, 40, 10
_KINDS = {"holds": "holds", "violated": "violated"}


def scatter(report: Evidence) -> str:
    """Both axes have the one scale, linear near 0 and logarithmic far from it. Empty if there is nothing to plot."""
    points = [
        (math.asinh(row.right), math.asinh(row.left), _KINDS.get(row.outcome, "other"))
        for row in report.rows
        if row.left is not None and row.right is not None and abs(row.left) + abs(row.right) < 1e300
    ]
    if not points:
        return ""
    values = [value for x, y, _ in points for value in (x, y)]
    low, high = min(values), max(values)
    low, high = (low, high) if high - low > 1e-9 else (low - 1, high + 1)

    def across(value: float) -> float:
        return _LEFT + _SIZE * (value - low) / (high - low)

    def up(value: float) -> float:
        return _PAD + _SIZE * (high - value) / (high - low)

    marks = [f'<path class="axis" d="M{_LEFT - 5} {_PAD}V{_PAD + _SIZE + 5}H{_LEFT + _SIZE}"/>']
    marks.append(f'<path class="diagonal" d="M{_LEFT} {_PAD + _SIZE}L{_LEFT + _SIZE} {_PAD}"/>')
    for value in (low, (low + high) / 2, high):
        label = escape(printable(write(figure(math.sinh(value), 3))))
        marks.append(f'<text x="{across(value):.0f}" y="{_PAD + _SIZE + 19}" text-anchor="middle">{label}</text>')
        marks.append(f'<text x="{_LEFT - 9}" y="{up(value) + 4:.0f}" text-anchor="end">{label}</text>')
    marks.append(f'<text x="{_LEFT + _SIZE // 2}" y="{_PAD + _SIZE + 35}" text-anchor="middle">right side</text>')
    marks.append(
        f'<text transform="translate(10 {_PAD + _SIZE // 4})rotate(-90)" text-anchor="middle">left side</text>'
    )
    marks += dict.fromkeys(
        f'<circle class="{kind}" cx="{across(x):.0f}" cy="{up(y):.0f}" r="3"/>' for x, y, kind in points
    )
    box = f"0 0 {_LEFT + _SIZE + 25} {_PAD + _SIZE + _BOTTOM}"
    label = f"The left side against the right side in {len(points)} settings"
    return f'<svg class="scatter" viewBox="{box}" role="img" aria-label="{label}">{"".join(marks)}</svg>'
