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
    BottomAxis,
    Scale,
    Sheet,
    text_of,
    widest,
    wrapped,
)

PLOT_HEIGHT = 180
WIDEST_NAME = 100
MOST_MARKED_POINTS = 8
# Lifts the pen, so that many strokes make one path.
GAP = float("nan")
# Thick, dashed and thin: apart even in grey.
_STYLES = ((BLUE, "o", 2.2, False), (ORANGE, "s", 2, True), (INK, "^", 1, False))


class _Plot:
    """Grid and axes. `headroom` is kept free above them, and `least_height` makes room for names beside them."""

    def __init__(
        self,
        xs: Sequence[float],
        ys: Iterable[float],
        titles: Sequence[str],
        right: float,
        x_labels: Sequence[str] = (),
        percent: bool = False,
        headroom: float = 0,
        least_height: float = 0,
    ) -> None:
        heading = wrapped(titles[1], WIDTH)
        self.top = 12 + LINE_HEIGHT * len(heading) + headroom
        self.bottom = self.top + max(PLOT_HEIGHT, least_height)
        self.y = Scale.around(ys, self.bottom - 4, self.top, percent)
        y_ticks = self.y.ticks(6)
        left = 6 + widest(y_ticks.values())
        self.x = Scale.around(xs, left + 4, WIDTH - right)
        x_ticks = dict(zip(xs, x_labels, strict=False)) or self.x.ticks_that_fit(all(x == int(x) for x in xs))
        axis = BottomAxis(self.x, x_ticks, titles[0])
        self.sheet = Sheet(self.bottom + 2 + axis.height)
        self.sheet.lines_of_text(1, 2 + LINE_HEIGHT * len(heading) / 2, heading, "left", MUTED)
        for tick, label in y_ticks.items():
            self.sheet.line((left, self.x.end), [self.y(tick)] * 2, FAINT if abs(tick) < 1e-12 else GRID, 0.8)
            self.sheet.text(left - 5, self.y(tick), label, "right", MUTED)
        uprights = [(x, y) for x in axis.places for y in (self.bottom - 1, self.bottom + 3, GAP)]
        self.sheet.line((x for x, _ in uprights), (y for _, y in uprights), FAINT, 0.8)
        axis.draw(self.sheet, self.bottom + 2)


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
    room = [LINE_HEIGHT * len(name) + 4 for name in names]
    right = 11 + max(map(widest, names), default=0)
    titles, labels = (text_of(x_title), y_title), list(map(text_of, x_labels))
    plot = _Plot(x, ys, titles, right, labels, percent, least_height=sum(room))
    sheet, xs = plot.sheet, list(map(plot.x, x))

    if behind:
        sheet.line([*xs, GAP] * len(behind), [y for c in behind for y in (*map(plot.y, c), GAP)], FAINT, 0.6)
    for level in marks.values():
        sheet.line((plot.x.start - 4, plot.x.end), [plot.y(level)] * 2, MUTED, 0.8, dashed=True)
    for curve, (color, shape, width, dashed) in zip(series.values(), _STYLES, strict=False):
        sheet.line(xs, map(plot.y, curve), color, width, dashed)
        if len(x) <= MOST_MARKED_POINTS:
            sheet.marks(xs, map(plot.y, curve), color, shape)

    ends = [plot.y(level) for level in (*(curve[-1] for curve in series.values()), *marks.values())]
    colors = [style[0] for style in _STYLES[: len(series)]] + [MUTED] * len(marks)
    heights = _spread_out(ends, room, plot.top - 6, plot.bottom + 6)
    for name, end, y, color in zip(names, ends, heights, colors, strict=True):
        if abs(y - end) > 3:
            sheet.line((plot.x.end + 1, plot.x.end + 7), (end, y), color, 0.6)
        sheet.lines_of_text(plot.x.end + 9, y, name, "left", color)
    return sheet.figure


def histogram(
    edges: Sequence[float], counts: Sequence[int], x_title: str, y_title: str, sides: Sequence[str]
) -> Figure:
    """Counts on either side of zero; `sides` names the left and the right one."""
    left, right = (wrapped(side, WIDTH / 2 - 8) for side in sides)
    headroom = LINE_HEIGHT * max(len(left), len(right))
    plot = _Plot([0, *edges], [0, max(counts)], (x_title, y_title), 6, headroom=headroom)
    sheet, zero = plot.sheet, plot.x(0)
    for (low, high), count in zip(pairwise(edges), counts, strict=True):
        if count:
            color = ORANGE if low >= 0 else BLUE
            sheet.box(plot.x(low) + 1, plot.x(high) - 1, plot.y(count), plot.y(0), color, hollow=low < 0)
    between = min(max(zero, widest(left) + 7), WIDTH - widest(right) - 7)
    sheet.line((zero, zero), (plot.top - headroom * (between == zero), plot.y(0)), INK, 1, dashed=True)
    sheet.lines_of_text(between - 6, plot.top - 2 - headroom / 2, left, "right", BLUE)
    sheet.lines_of_text(between + 6, plot.top - 2 - headroom / 2, right, "left", ORANGE)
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
