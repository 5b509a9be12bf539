"""Charts with one labelled row for each thing compared."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise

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
from modeldir.turkish.numbers import format_number, format_percent

Labels = Sequence[Label | str]
WIDEST_LABEL = 150
ROW_GAP = 8


class _Rows:
    """Labels down the left, a value axis along the bottom."""

    def __init__(
        self,
        labels: Labels,
        span: Iterable[float],
        axis: str,
        top: float,
        right: float,
        percent: bool = False,
    ) -> None:
        self.labels = labels
        self.lines = [wrapped(text_of(label), WIDEST_LABEL) for label in labels]
        self.left = 2 + max((text_width(line) for lines in self.lines for line in lines), default=0)
        edges = list(accumulate((ROW_GAP + LINE_HEIGHT * len(lines) for lines in self.lines), initial=top))
        self.middles = [(upper + lower) / 2 for upper, lower in pairwise(edges)]
        self.top, self.bottom = top, edges[-1] + 2
        self.sheet = Sheet(self.bottom + bottom_axis_height(axis))
        self.scale = Scale.around(span, self.left + 12, WIDTH - right, percent)
        ticks = self.scale.ticks(5 if self.scale.end - self.scale.start > 200 else 4)
        for tick in ticks:
            self.upright(tick, MUTED if abs(tick) < 1e-12 else GRID)
        self.sheet.bottom_axis(self.scale, ticks, self.bottom, axis)

    def upright(self, value: float, color: str, dashed: bool = False) -> None:
        self.sheet.line([self.scale(value)] * 2, [self.top, self.bottom], color, 0.8, dashed)

    def each(self, strong: Sequence[bool] = (), muted: Sequence[bool] = ()) -> Iterator[tuple[int, float]]:
        """Writes each label, and yields the row's place and height."""
        for place, (label, lines, y) in enumerate(zip(self.labels, self.lines, self.middles, strict=True)):
            self.sheet.belongs_to(label)
            color = MUTED if _at(muted, place) else INK
            self.sheet.lines_of_text(self.left, y, lines, "right", color, _at(strong, place))
            yield place, y


def bars(
    labels: Labels,
    values: Sequence[float | None],
    axis: str,
    digits: int = 4,
    percent: bool = False,
    strong: Sequence[bool] = (),
    muted: Sequence[bool] = (),
    marks: Mapping[str, float] | None = None,
) -> Figure:
    """Bars from zero. Strong ones are orange with a bold label, muted ones hollow; `marks` are named lines."""
    marks = marks or {}
    shown = [
        "–" if v is None else format_percent(v, max(0, digits - 2)) if percent else format_number(v, digits)
        for v in values
    ]
    span = [0, *marks.values(), *(value for value in values if value is not None)]
    rows = _Rows(labels, span, axis, 16 if marks else 2, 12 + max(map(text_width, shown), default=0), percent)
    for name, value in marks.items():
        rows.upright(value, INK, dashed=True)
        rows.sheet.text(min(rows.scale(value), WIDTH - text_width(name) / 2), 7, name, "center", MUTED)
    for place, y in rows.each(strong, muted):
        is_muted, is_strong = _at(muted, place), _at(strong, place)
        if (length := values[place]) is not None:
            color = MUTED if is_muted else ORANGE if is_strong else BLUE
            rows.sheet.box(rows.scale(0), rows.scale(length), y - 5, y + 5, color, hollow=is_muted)
        rows.sheet.text(WIDTH - 2, y, shown[place], "right", MUTED if is_muted else INK, is_strong)
    return rows.sheet.figure


def dots(
    labels: Labels,
    series: Mapping[str, Sequence[float]],
    axis: str,
    low: Sequence[float] = (),
    high: Sequence[float] = (),
) -> Figure:
    """One or two values a row. `low` and `high` give the first series an interval."""
    span = [0, *low, *high, *(value for values in series.values() for value in values)]
    rows = _Rows(labels, span, axis, 8 + 15 * len(series), 6)
    styles = list(zip(series, ((BLUE, "o", False), (ORANGE, "D", True)), strict=False))
    key_left = min(rows.scale.start, WIDTH - 16 - max(map(text_width, series)))
    for place, (name, style) in enumerate(styles):
        rows.sheet.marks([key_left + 4], [8 + 15 * place], *style)
        rows.sheet.text(key_left + 13, 8 + 15 * place, name, color=style[0])
    for place, y in rows.each():
        if low:
            rows.sheet.line([rows.scale(low[place]), rows.scale(high[place])], [y - 2.5] * 2, BLUE, 1.4)
        for nth, (name, style) in reversed(list(enumerate(styles))):
            rows.sheet.marks([rows.scale(series[name][place])], [y - 2.5 + 6 * nth], *style)
    return rows.sheet.figure


def waterfall(
    labels: Labels, values: Sequence[float], start: float, ends: Sequence[str], axis: str
) -> Figure:
    """Steps from a starting value to their sum; `ends` names those two."""
    levels = list(accumulate(values, initial=start))
    shown = [
        format_number(v, 3, signed=0 < p <= len(values)) for p, v in enumerate([start, *values, levels[-1]])
    ]
    rows = _Rows([ends[0], *labels, ends[1]], [0, *levels], axis, 2, 12 + max(map(text_width, shown)))
    is_end = [True, *[False] * len(values), True]
    for level, ys in zip(levels, pairwise(rows.middles), strict=True):
        rows.sheet.line([rows.scale(level)] * 2, ys, FAINT, 0.8)
    for place, y in rows.each(strong=is_end):
        before, after = levels[max(place - 1, 0)], levels[min(place, len(values))]
        if is_end[place]:
            rows.sheet.marks([rows.scale(after)], [y], INK)
        else:
            rises = after >= before
            rows.sheet.box(
                rows.scale(before), rows.scale(after), y - 5, y + 5, ORANGE if rises else BLUE, not rises
            )
        rows.sheet.text(WIDTH - 2, y, shown[place], "right", bold=is_end[place])
    return rows.sheet.figure


def rank_shift(
    labels: Labels,
    left: Sequence[int],
    right: Sequence[int],
    titles: Sequence[str],
    strong: Sequence[bool] = (),
) -> Figure:
    """Joins each label's rank in one ranking to its rank in another. Ranks that no label has take no room."""
    lines = [wrapped(text_of(label), 112) for label in labels]
    reach = 22 + max(text_width(line) for label in lines for line in label) * 1.05
    step = ROW_GAP + 1 + LINE_HEIGHT * max(map(len, lines))
    sheet = Sheet(26 + step * len(labels))
    xs = (max(reach, 110), WIDTH - max(reach, 110))
    sheet.text(xs[0], 8, titles[0], "right", MUTED)
    sheet.text(xs[1], 8, titles[1], "left", MUTED)
    for place in sorted(range(len(labels)), key=lambda place: _at(strong, place)):
        ranks, is_strong = (left[place], right[place]), _at(strong, place)
        ys = [
            22 + step * (sorted(side).index(rank) + 0.5)
            for side, rank in zip((left, right), ranks, strict=True)
        ]
        color = ORANGE if is_strong else FAINT if ranks[0] == ranks[1] else BLUE
        sheet.belongs_to(labels[place])
        sheet.line((xs[0] + 4, xs[1] - 4), ys, color, 2.6 if is_strong else 1.1)
        sheet.marks((xs[0] + 4, xs[1] - 4), ys, color)
        ink = ORANGE if is_strong else INK
        sheet.text(xs[0] - 11, ys[0], str(ranks[0]), "center", MUTED)
        sheet.text(xs[1] + 11, ys[1], str(ranks[1]), "center", MUTED)
        sheet.lines_of_text(xs[0] - 22, ys[0], lines[place], "right", ink, is_strong)
        sheet.lines_of_text(xs[1] + 22, ys[1], lines[place], "left", ink, is_strong)
    return sheet.figure


def _at(flags: Sequence[bool], place: int) -> bool:
    return place < len(flags) and bool(flags[place])
