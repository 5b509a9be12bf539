"""Charts with a number on both axes."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from matplotlib.figure import Figure

from modeldir.charts.chart import Label
from modeldir.charts.sheet import (
    BLUE,
    FAINT,
    GRID,
    INK,
    LINE_HEIGHT,
    MUTED,
    ORANGE,
    WIDTH,
    Scale,
    Sheet,
    bottom_axis_height,
    text_of,
    text_width,
    wrapped,
)

PLOT_HEIGHT = 180
WIDEST_NAME = 84
MOST_MARKED_POINTS = 8
_STYLES = ((BLUE, "o", False), (ORANGE, "s", True), (INK, "^", False))


class _Plot:
    def __init__(
        self,
        xs: Iterable[float],
        ys: Iterable[float],
        titles: Sequence[str],
        right: float,
        percent: bool = False,
    ) -> None:
        heading = wrapped(titles[1], WIDTH)
        self.top = 14 + LINE_HEIGHT * len(heading)
        self.bottom = self.top + PLOT_HEIGHT
        self.sheet = Sheet(self.bottom + bottom_axis_height(titles[0]))
        self.y = Scale.around(ys, self.bottom, self.top, percent)
        ticks = self.y.ticks(6)
        left = 8 + max(map(text_width, ticks.values()), default=0)
        self.x = Scale.around(xs, left + 4, WIDTH - right)
        self.sheet.lines_of_text(1, 2 + LINE_HEIGHT * len(heading) / 2, heading, "left", MUTED)
        for tick, label in ticks.items():
            self.sheet.line((left, self.x.end), [self.y(tick)] * 2, FAINT if abs(tick) < 1e-12 else GRID, 0.8)
            self.sheet.text(left - 5, self.y(tick), label, "right", MUTED)


def lines(
    x: Sequence[float],
    series: Mapping[Label | str, Sequence[float]],
    x_title: Label | str,
    y_title: str,
    behind: Sequence[Sequence[float]] = (),
    marks: Mapping[str, float] | None = None,
    x_labels: Sequence[Label | str] = (),
    percent: bool = False,
) -> Figure:
    """Up to three curves named at their ends, faint curves `behind` them, and named level `marks`."""
    marks = marks or {}
    if len(series) > len(_STYLES):
        raise ValueError(f"at most {len(_STYLES)} series can be told apart; put the others in `behind`")
    names = [wrapped(text_of(name), WIDEST_NAME) for name in (*series, *marks)]
    ys = [*marks.values(), *(y for curve in (*series.values(), *behind) for y in curve)]
    right = 12 + max((text_width(line) for name in names for line in name), default=0)
    plot = _Plot(x, ys, (text_of(x_title), y_title), right, percent)
    sheet, xs = plot.sheet, list(map(plot.x, x))
    ticks = dict(zip(x, map(text_of, x_labels), strict=False))
    ticks = ticks or plot.x.ticks(6 if max(map(abs, x)) < 1e4 else 4, all(value == int(value) for value in x))
    sheet.bottom_axis(plot.x, ticks, plot.bottom, text_of(x_title))

    if behind:
        gap = float("nan")
        sheet.line([*xs, gap] * len(behind), [y for c in behind for y in (*map(plot.y, c), gap)], FAINT, 0.6)
    for level in marks.values():
        sheet.line((plot.x.start - 4, plot.x.end), [plot.y(level)] * 2, MUTED, 0.8, dashed=True)
    for curve, (color, shape, dashed) in zip(series.values(), _STYLES, strict=False):
        sheet.line(xs, map(plot.y, curve), color, 2, dashed)
        if len(x) <= MOST_MARKED_POINTS:
            sheet.marks(xs, map(plot.y, curve), color, shape)

    ends = [plot.y(level) for level in (*(curve[-1] for curve in series.values()), *marks.values())]
    colors = [style[0] for style in _STYLES[: len(series)]] + [MUTED] * len(marks)
    heights = _spread_out(
        ends, [LINE_HEIGHT * len(name) + 1 for name in names], plot.top - 6, plot.bottom + 2
    )
    for name, end, y, color in zip(names, ends, heights, colors, strict=True):
        if abs(y - end) > 3:
            sheet.line((plot.x.end + 1, plot.x.end + 7), (end, y), color, 0.6)
        sheet.lines_of_text(plot.x.end + 9, y, name, "left", color)
    return sheet.figure


def histogram(
    edges: Sequence[float], counts: Sequence[int], x_title: str, y_title: str, sides: Sequence[str]
) -> Figure:
    """Counts on either side of zero; `sides` names the left and the right one."""
    plot = _Plot([0, *edges], [0, max(counts) * 1.12], (x_title, y_title), 6)
    sheet, zero = plot.sheet, plot.x(0)
    sheet.bottom_axis(plot.x, plot.x.ticks(7), plot.bottom, x_title)
    for (low, high), count in zip(pairwise(edges), counts, strict=True):
        if count:
            color = ORANGE if low >= 0 else BLUE
            sheet.box(plot.x(low) + 1, plot.x(high) - 1, plot.y(count), plot.y(0), color, hollow=low < 0)
    sheet.line((zero, zero), (plot.top, plot.bottom), INK, 1, dashed=True)
    between = min(max(zero, text_width(sides[0]) + 8), WIDTH - text_width(sides[1]) - 8)
    sheet.text(between - 6, plot.top + 2, sides[0], "right", BLUE)
    sheet.text(between + 6, plot.top + 2, sides[1], "left", ORANGE)
    return sheet.figure


def _spread_out(wanted: list[float], heights: list[int], top: float, bottom: float) -> list[float]:
    """Middles as near the wanted ones as they can be without overlapping."""
    order = sorted(range(len(wanted)), key=wanted.__getitem__)
    placed, edge = wanted[:], top
    for place in order:
        placed[place] = max(placed[place], edge + heights[place] / 2)
        edge = placed[place] + heights[place] / 2
    edge = bottom
    for place in reversed(order):
        placed[place] = min(placed[place], edge - heights[place] / 2)
        edge = placed[place] - heights[place] / 2
    return placed
