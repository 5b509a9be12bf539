"""A matplotlib figure addressed in points from its top left, and the scales that place values on it.

Charts are a phone's width, so their text stays legible there. They use no Axes and measure no
font: that is several times faster, and the drawing does not depend on the fonts of a machine.
"""

import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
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
LINE_HEIGHT = 12
# Blue and vermilion stay apart for colour-blind readers; shapes and dashes repeat the difference for print.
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


def text_of(label: Label | str | float) -> str:
    if isinstance(label, Label):
        return label.text
    return label if isinstance(label, str) else format_number(label, needed_digits(label))


def text_width(text: str) -> float:
    """A generous estimate for any sans-serif font."""
    narrow, wide = (
        sum(c in "iıljtfr.,:;()|' " for c in text),
        sum(c in "mwMW@%" or c > "\u2e00" for c in text),
    )
    return TEXT_SIZE * (0.58 * len(text) - 0.24 * narrow + 0.32 * wide + 0.1 * sum(map(str.isupper, text)))


def wrapped(text: str, width: float) -> list[str]:
    """Lines that fit the width. Nothing is cut off."""
    letters = max(4, int(len(text) * width / max(text_width(text), 1)))
    return textwrap.wrap(text, letters, break_on_hyphens=False) or [""]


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

    def bottom_axis(self, scale: Scale, ticks: dict[float, str], y: float, title: str) -> None:
        for value, label in ticks.items():
            half = text_width(label) / 2
            self.text(min(max(scale(value), half), WIDTH - half), y + 10, label, "center", MUTED)
        lines = wrapped(title, WIDTH)
        half = max(map(text_width, lines)) / 2
        middle = min(max((scale.start + scale.end) / 2, half), WIDTH - half)
        self.lines_of_text(middle, y + 21 + len(lines) * LINE_HEIGHT / 2, lines, "center", MUTED)

    def _add(self, artist: Artist) -> None:
        artist.set_transform(self.transform)
        artist.set_clip_on(False)
        artist.set_zorder(0)
        if self.column:
            artist.set_gid(f"column:{self.column}")
        self.figure.add_artist(artist)


def bottom_axis_height(title: str) -> float:
    return 25 + LINE_HEIGHT * len(wrapped(title, WIDTH))


def _tenths(values: Iterable[float]) -> list[float]:
    return [round(value, 1) for value in values]
