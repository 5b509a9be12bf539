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
    BottomAxis,
    Scale,
    Sheet,
    centred_within,
    text_of,
    widest,
    wrapped,
)
from modeldir.turkish.numbers import format_number, format_percent

Labels = Sequence[Label | str]
# A rank, and how many labels that tie for it come before.
Seat = tuple[int, int]
WIDEST_LABEL = 140
WIDEST_RANKED_LABEL = 112
ROW_GAP = 8
_DOT_STYLES = ((BLUE, "o", False), (ORANGE, "D", True))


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
        strong: Sequence[bool] = (),
    ) -> None:
        self.labels, self.strong = labels, strong
        self.lines = [wrapped(text_of(label), WIDEST_LABEL) for label in labels]
        self.left = 2 + _reach(self.lines, strong)
        edges = list(accumulate((ROW_GAP + LINE_HEIGHT * len(lines) for lines in self.lines), initial=top))
        self.middles = [(upper + lower) / 2 for upper, lower in pairwise(edges)]
        self.top, self.bottom = top, edges[-1] + 2
        self.scale = Scale.around(span, self.left + 12, WIDTH - right, percent)
        ticks = self.scale.ticks_that_fit()
        bottom_axis = BottomAxis(self.scale, ticks, axis)
        self.sheet = Sheet(self.bottom + bottom_axis.height)
        for tick in ticks:
            self.upright(tick, MUTED if abs(tick) < 1e-12 else GRID)
        bottom_axis.draw(self.sheet, self.bottom)

    def upright(self, value: float, color: str, dashed: bool = False) -> None:
        self.sheet.line([self.scale(value)] * 2, [self.top, self.bottom], color, 0.8, dashed)

    def lead_to(self, value: float, y: float) -> None:
        """Takes the eye from a row's label to a mark far from it."""
        if self.scale(value) - self.left > 24:
            self.sheet.line([self.left + 6, self.scale(value) - 6], [y, y], GRID, 0.8)

    def each(self, muted: Sequence[bool] = ()) -> Iterator[tuple[int, float]]:
        """Writes each label, and yields the row's place and height."""
        for place, (label, lines, y) in enumerate(zip(self.labels, self.lines, self.middles, strict=True)):
            self.sheet.belongs_to(label)
            color = MUTED if _at(muted, place) else INK
            self.sheet.lines_of_text(self.left, y, lines, "right", color, _at(self.strong, place))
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
    names = [wrapped(name, WIDTH) for name in marks]
    edges = list(accumulate((LINE_HEIGHT * len(name) for name in names), initial=2))
    rows = _Rows(labels, span, axis, edges[-1] + 3 * bool(marks), 10 + widest(shown, True), percent, strong)
    for place, y in rows.each(muted):
        is_muted, is_strong = _at(muted, place), _at(strong, place)
        if (length := values[place]) is not None:
            color = MUTED if is_muted else ORANGE if is_strong else BLUE
            rows.sheet.box(rows.scale(0), rows.scale(length), y - 5, y + 5, color, hollow=is_muted)
        rows.sheet.text(WIDTH - 2, y, shown[place], "right", MUTED if is_muted else INK, is_strong)
    rows.sheet.belongs_to(None)
    for name, value, top in zip(names, marks.values(), edges, strict=False):
        rows.upright(value, INK, dashed=True)
        x = centred_within(rows.scale(value), name)
        rows.sheet.lines_of_text(x, top + LINE_HEIGHT * len(name) / 2, name, "center", MUTED)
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
    if len(series) > len(_DOT_STYLES):
        raise ValueError(f"at most {len(_DOT_STYLES)} series fit in a row; draw the others in a second chart")
    names = [wrapped(text_of(name), WIDTH - 16) for name in series]
    edges = list(accumulate((2 + LINE_HEIGHT * len(name) for name in names), initial=1))
    rows = _Rows(labels, span, axis, edges[-1] + 7, 6)
    key_left = min(rows.scale.start, WIDTH - 15 - max(map(widest, names)))
    for name, style, (top, bottom) in zip(names, _DOT_STYLES, pairwise(edges), strict=False):
        rows.sheet.marks([key_left + 4], [(top + bottom) / 2], *style)
        rows.sheet.lines_of_text(key_left + 13, (top + bottom) / 2, name, "left", style[0])
    offsets = (-3.6, 3.6) if len(series) > 1 else (0,)
    for place, y in rows.each():
        rows.lead_to(min(values[place] for values in (low, *series.values()) if values), y)
        if low:
            rows.sheet.line(
                [rows.scale(low[place]), rows.scale(high[place])], [y + offsets[0]] * 2, BLUE, 1.4
            )
        for values, style, offset in zip(series.values(), _DOT_STYLES, offsets, strict=False):
            rows.sheet.marks([rows.scale(values[place])], [y + offset], *style)
    return rows.sheet.figure


def waterfall(
    labels: Labels, values: Sequence[float], start: float, ends: Sequence[str], axis: str
) -> Figure:
    """Steps from a starting value to their sum; `ends` names those two."""
    levels = list(accumulate(values, initial=start))
    shown = [
        format_number(v, 3, signed=0 < p <= len(values)) for p, v in enumerate([start, *values, levels[-1]])
    ]
    is_end = [True, *[False] * len(values), True]
    rows = _Rows([ends[0], *labels, ends[1]], [0, *levels], axis, 2, 10 + widest(shown, True), strong=is_end)
    for level, ys in zip(levels, pairwise(rows.middles), strict=True):
        rows.sheet.line([rows.scale(level)] * 2, ys, FAINT, 0.8)
    for place, y in rows.each():
        before, after = levels[max(place - 1, 0)], levels[min(place, len(values))]
        rows.lead_to(min(before, after), y)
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
    """Joins each label's rank in one ranking to its rank in another. Only equal ranks give a level line."""
    lines = [wrapped(text_of(label), WIDEST_RANKED_LABEL) for label in labels]
    indent = 9 + widest(map(str, (*left, *right)))
    reach = max(indent + 2 + _reach(lines, strong), 110)
    xs = (reach, WIDTH - reach)
    headings = [wrapped(title, reach - 2) for title in titles]
    top = 10 + LINE_HEIGHT * max(map(len, headings))
    seats = [_seats(left), _seats(right)]
    middles, bottom = _seat_middles(seats, lines, top)
    sheet = Sheet(bottom + 2)
    sheet.lines_of_text(xs[0] - 1, top / 2 - 3, headings[0], "right", MUTED)
    sheet.lines_of_text(xs[1] + 1, top / 2 - 3, headings[1], "left", MUTED)
    sheet.line((1, xs[0] - 1), [top - 4] * 2, FAINT, 0.6)
    sheet.line((xs[1] + 1, WIDTH - 1), [top - 4] * 2, FAINT, 0.6)
    for place in sorted(range(len(labels)), key=lambda place: _at(strong, place)):
        ranks, is_strong = (left[place], right[place]), _at(strong, place)
        ys = [middles[side[place]] for side in seats]
        color = ORANGE if is_strong else FAINT if ranks[0] == ranks[1] else BLUE
        sheet.belongs_to(labels[place])
        sheet.line((xs[0] + 4, xs[1] - 4), ys, color, 2.6 if is_strong else 1.1)
        sheet.marks((xs[0] + 4, xs[1] - 4), ys, color)
        ink = ORANGE if is_strong else INK
        sheet.text(xs[0] - 3, ys[0], str(ranks[0]), "right", MUTED)
        sheet.text(xs[1] + 3, ys[1], str(ranks[1]), "left", MUTED)
        sheet.lines_of_text(xs[0] - indent, ys[0], lines[place], "right", ink, is_strong)
        sheet.lines_of_text(xs[1] + indent, ys[1], lines[place], "left", ink, is_strong)
    return sheet.figure


def _seats(ranks: Sequence[int]) -> list[Seat]:
    return [(rank, ranks[:place].count(rank)) for place, rank in enumerate(ranks)]


def _seat_middles(
    sides: Sequence[Sequence[Seat]], lines: Sequence[Sequence[str]], top: float
) -> tuple[dict[Seat, float], float]:
    """One row for each seat taken on either side, with a gap where ranks are skipped; and their bottom."""
    middles, last_rank = {}, None
    for seat in sorted({seat for side in sides for seat in side}):
        if last_rank is not None and seat[0] > last_rank + 1:
            top += ROW_GAP
        height = ROW_GAP + LINE_HEIGHT * max(len(lines[side.index(seat)]) for side in sides if seat in side)
        middles[seat], top, last_rank = top + height / 2, top + height, seat[0]
    return middles, top


def _reach(labels: Sequence[Sequence[str]], strong: Sequence[bool]) -> float:
    return max((widest(lines, _at(strong, place)) for place, lines in enumerate(labels)), default=0)


def _at(flags: Sequence[bool], place: int) -> bool:
    return place < len(flags) and bool(flags[place])
