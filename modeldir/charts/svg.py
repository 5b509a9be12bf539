"""Draws a chart as SVG with real text, the same bytes on every machine."""

import contextlib
import io
import re
import warnings
from collections.abc import Callable, Iterator
from typing import Any
from xml.etree import ElementTree

import matplotlib
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

from modeldir.charts import curves, rows
from modeldir.charts.chart import ID_PREFIX, Chart

_DRAW: dict[str, Callable[..., Figure]] = {
    "bars": rows.bars,
    "dots": rows.dots,
    "rank_shift": rows.rank_shift,
    "waterfall": rows.waterfall,
    "histogram": curves.histogram,
    "lines": curves.lines,
}
_FONTS = "system-ui, -apple-system, 'Segoe UI', Roboto, 'Liberation Sans', Arial, sans-serif"
_RC_NAMES = [
    n
    for n in matplotlib.rcParamsDefault
    if n.startswith(("font", "lines", "pat", "svg", "text", "figure", "markers"))
]
_LONG_NUMBER = re.compile(r"-?\d+\.\d{3,}")


def draw(chart: Chart) -> str:
    with _own_style():
        return _written(_DRAW[chart.kind](**chart.arguments))


def to_svg(figure: Figure) -> str:
    with _own_style():
        return _written(figure)


def _written(figure: Figure) -> str:
    written = io.StringIO()
    unsigned = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    FigureCanvasSVG(figure).print_svg(written, metadata=unsigned)  # type: ignore[no-untyped-call]
    root = ElementTree.fromstring(written.getvalue())
    _tidy(root, {})
    root.attrib = {
        "xmlns": "http://www.w3.org/2000/svg",
        "viewBox": root.attrib["viewBox"],
        "font-family": _FONTS,
        "stroke-linejoin": "round",
    }
    return ElementTree.tostring(root, encoding="unicode")


@contextlib.contextmanager
def _own_style() -> Iterator[None]:
    """A user's matplotlibrc must not reach the pages; nor does it matter which glyphs its font lacks."""
    with matplotlib.rc_context(_departures()), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        yield


def _departures() -> dict[Any, Any]:
    wanted: dict[Any, Any] = {name: matplotlib.rcParamsDefault[name] for name in _RC_NAMES}
    wanted |= {"svg.fonttype": "none", "svg.hashsalt": "modeldir", "path.simplify": False}
    return {name: value for name, value in wanted.items() if matplotlib.rcParams[name] != value}


def _tidy(element: ElementTree.Element, ids: dict[str, str]) -> None:
    """Styles become attributes, which the page's theme can override, and bare groups dissolve."""
    element.tag = element.tag.rpartition("}")[2]
    attributes = {name.rpartition("}")[2]: value for name, value in element.attrib.items()}
    for declaration in filter(str.strip, attributes.pop("style", "").split(";")):
        name, _, value = declaration.partition(":")
        attributes[name.strip()] = value.strip()
    for name in ("font-family", "white-space"):
        attributes.pop(name, None)
    if attributes.get("transform", "").startswith("rotate(-0 "):
        del attributes["transform"]
    own_id = attributes.pop("id", "")
    for name, value in attributes.items():
        if name in ("d", "x", "y", "width", "height"):
            attributes[name] = " ".join(_LONG_NUMBER.sub(lambda m: f"{float(m[0]):.2f}", value).split())
        elif name in ("href", "clip-path", "fill") and (used := re.fullmatch(r"(url\()?#(\w{9,})\)?", value)):
            attributes[name] = value.replace(used[2], ids.setdefault(used[2], f"{ID_PREFIX}{len(ids)}"))
    if own_id.startswith("column:"):
        attributes["data-column"] = own_id.removeprefix("column:")
    elif own_id and element.tag != "g":
        attributes["id"] = ids.setdefault(own_id, f"{ID_PREFIX}{len(ids)}")
    element.attrib = attributes
    if element.tag not in ("text", "tspan"):
        element.text = None
    element.tail = None

    children = []
    for child in element:
        _tidy(child, ids)
        is_bare = child.tag == "g" and not child.attrib
        is_empty = child.tag in ("style", "metadata") or (child.tag == "defs" and not len(child))
        children += list(child) if is_bare else [] if is_empty else [child]
    element[:] = []
    for child in children:
        if len(element) and "data-column" in child.attrib and element[-1].attrib == child.attrib:
            element[-1].extend(child)
        else:
            element.append(child)
