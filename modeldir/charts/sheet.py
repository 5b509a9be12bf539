"""A matplotlib figure addressed in points from its top left, and the scales that place values on it.

Charts are a phone's width, so their text stays legible there. They use no Axes and measure no
font: that is several times faster, and the drawing does not depend on the fonts of a machine.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count, pairwise
from typing import Literal

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Affine2D

from modeldir.charts.chart import Label
from modeldir.turkish.numbers import format_number, format_percent, needed_digits

WIDTH = 360
TEXT_SIZE = 11.0
LINE_HEIGHT = 13
# Blue and vermilion stay apart for colour-blind readers; shapes and dashes repeat the difference for print.
# templates/layout/lesson.css themes a chart by these values.
INK, MUTED, FAINT, GRID, PAPER = "#1f2328", "#5f6670", "#a9b0b9", "#e4e7eb", "#ffffff"
BLUE, ORANGE = "#0067a5", "#b84a00"
Align = Literal["left", "center", "right"]


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    start: float
    end: float
    percent: bool = False

    @classmethod
    def around(cls, values: Iterable[float], start: float, end: float, percent: bool = False) -> "Scale":
        listed = list(values) or [0.0]
        low, high = min(listed), max(listed)
        margin = (high - low) * 0.05 or abs(high) * 0.05 or 0.01
        return cls(low - margin * (low != 0), high + margin, start, end, percent)

    def __call__(self, value: float) -> float:
        return self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start)

    def ticks(self, most: int, whole: bool = False) -> dict[float, str]:
        locator = MaxNLocator(most, steps=[1, 2, 5, 10], integer=whole)
        found = [float(tick) for tick in locator.tick_values(self.low, self.high)]
        digits = needed_digits(float(f"{found[1] - found[0]:.1g}"))
        return {
            tick: format_percent(tick, max(0, digits - 2)) if self.percent else format_number(tick, digits)
            for tick in found
            if self.low - 1e-12 <= tick <= self.high + 1e-12
        }

    def ticks_that_fit(self, whole: bool = False) -> dict[float, str]:
        """As many as can stand side by side."""
        for most in range(7, 1, -1):
            ticks = self.ticks(most, whole)
            room = max(map(text_width, ticks.values()), default=0) + 12
            if all(self(right) - self(left) >= room for left, right in pairwise(ticks)):
                break
        return ticks


def text_of(label: Label | str | float) -> str:
    if isinstance(label, Label):
        return label.text
    return label if isinstance(label, str) else format_number(label, needed_digits(label))


def text_width(text: str, bold: bool = False) -> float:
    """A generous estimate for any sans-serif font."""
    narrow = sum(c in "iıIİljtfr.,:;()|' " for c in text)
    wide = sum(c in "mwMW@%" or c > "\u2e00" for c in text)
    ems = 0.6 * len(text) - 0.26 * narrow + 0.34 * wide + 0.08 * sum(map(str.isupper, text))
    return TEXT_SIZE * ems * (1.09 if bold else 1)


def widest(lines: Iterable[str], bold: bool = False) -> float:
    return max((text_width(line, bold) for line in lines), default=0)


def wrapped(text: str, width: float) -> list[str]:
    """Lines that fit the width. Nothing is cut off, and no sign or short last word is left by itself."""
    lines = [""]
    for word in re.findall(r"(?:[<>=≤≥] )?\S+(?: \S\S?$)?", text):
        if text_width(joined := f"{lines[-1]} {word}".lstrip()) <= width:
            lines[-1] = joined
        else:
            lines += _broken(word, width)
    return list(filter(None, lines)) or [""]


def _broken(word: str, width: float) -> list[str]:
    """A word too long for a line breaks after punctuation if it can."""
    if len(word) < 2 or text_width(word) <= width:
        return [word]
    fits = next(end for end in count(1) if text_width(word[: end + 1]) > width)
    cut = 1 + max(word.rfind(mark, fits // 2, fits) for mark in "_.-/") or fits
    return [word[:cut], *_broken(word[cut:], width)]


def centred_within(x: float, lines: Sequence[str]) -> float:
    """The middle nearest to `x` at which the lines stay on the sheet."""
    half = widest(lines) / 2
    return min(max(x, half), WIDTH - half)


class BottomAxis:
    """Tick labels and a title. A label with no room beside its neighbour goes one tier down."""

    def __init__(self, scale: Scale, ticks: dict[float, str], title: str) -> None:
        self.places = sorted(map(scale, ticks))
        spacing = min((right - left for left, right in pairwise(self.places)), default=WIDTH / 2)
        self.labels: list[tuple[float, int, list[str]]] = []
        tier_ends: dict[int, float] = {}
        for value, label in sorted(ticks.items()):
            lines = wrapped(label, max(spacing - 6, min(widest(label.split()), 120), 60))
            x, half = centred_within(scale(value), lines), widest(lines) / 2
            tier = next(tier for tier in count() if tier_ends.get(tier, -9) + 4 <= x - half)
            tier_ends[tier] = x + half
            self.labels.append((x, tier, lines))
        self.tier_height = 2 + LINE_HEIGHT * max((len(lines) for *_, lines in self.labels), default=1)
        self.title = wrapped(title, WIDTH)
        self.middle = centred_within((scale.start + scale.end) / 2, self.title)
        self.height = 12 + self.tier_height * len(tier_ends) + LINE_HEIGHT * len(self.title)

    def draw(self, sheet: "Sheet", y: float) -> None:
        for x, tier, lines in self.labels:
            middle = y + 5 + tier * self.tier_height + LINE_HEIGHT * len(lines) / 2
            sheet.lines_of_text(x, middle, lines, "center", MUTED)
        middle = y + self.height - 3 - LINE_HEIGHT * len(self.title) / 2
        sheet.lines_of_text(self.middle, middle, self.title, "center", MUTED)


class Sheet:
    def __init__(self, height: float) -> None:
        self.height = round(height)
        self.figure = Figure(figsize=(WIDTH / 72, self.height / 72), dpi=72, frameon=False)
        self.transform = Affine2D().scale(1, -1).translate(0, self.height)
        self.column = ""

    def belongs_to(self, label: Label | str | None) -> None:
        """What is drawn from now on lights up with this label's column."""
        self.column = label.column if isinstance(label, Label) else ""

    def text(
        self, x: float, y: float, text: str, align: Align = "left", color: str = INK, bold: bool = False
    ) -> None:
        """`y` is the middle of the line."""
        weight = "bold" if bold else "normal"
        artist = Text(round(x, 1), round(y + TEXT_SIZE * 0.35, 1), text, color=color)
        artist.set_horizontalalignment(align)
        artist.set_fontsize(TEXT_SIZE)
        artist.set_fontweight(weight)
        artist.set_parse_math(False)
        self._add(artist)

    def lines_of_text(
        self, x: float, y: float, lines: Sequence[str], align: Align, color: str = INK, bold: bool = False
    ) -> None:
        for place, line in enumerate(lines):
            self.text(x, y + (place - (len(lines) - 1) / 2) * LINE_HEIGHT, line, align, color, bold)

    def line(
        self, xs: Iterable[float], ys: Iterable[float], color: str, width: float = 1, dashed: bool = False
    ) -> None:
        style: Literal["-"] | tuple[int, tuple[float, float]] = (0, (4 / width, 3 / width)) if dashed else "-"
        self._add(Line2D(_tenths(xs), _tenths(ys), linewidth=width, linestyle=style, color=color))

    def marks(
        self, xs: Iterable[float], ys: Iterable[float], color: str, shape: str = "o", hollow: bool = False
    ) -> None:
        marks = Line2D(_tenths(xs), _tenths(ys), linestyle="", color=color, marker=shape, markersize=5.5)
        marks.set_markerfacecolor(PAPER if hollow else color)
        self._add(marks)

    def box(
        self, left: float, right: float, top: float, bottom: float, color: str, hollow: bool = False
    ) -> None:
        corners = list(
            zip(_tenths((left, right, right, left)), _tenths((top, top, bottom, bottom)), strict=True)
        )
        self._add(Polygon(corners, facecolor=PAPER if hollow else color, edgecolor=color, linewidth=0.8))

    def _add(self, artist: Artist) -> None:
        artist.set_transform(self.transform)
        artist.set_clip_on(False)
        artist.set_zorder(0)
        if self.column:
            artist.set_gid(f"column:{self.column}")
        self.figure.add_artist(artist)


def _tenths(values: Iterable[float]) -> list[float]:
    return [round(value, 1) for value in values]
