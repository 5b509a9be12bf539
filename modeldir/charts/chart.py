"""A chart as plain data, which is also the key of its drawing in the cache."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from modeldir.errors import Refusal
from modeldir.values import Name

KINDS = ("bars", "dots", "histogram", "lines", "rank_shift", "waterfall")
# Starts every id in a drawing, until the chart's place on a page gives it a unique prefix.
ID_PREFIX = "chart-id-"


class Chart(NamedTuple):
    """One of KINDS with its arguments."""

    kind: str
    arguments: dict[str, Any]


class Label(NamedTuple):
    """A row's text, and the column that pointing at it lights up."""

    text: str
    column: str


def make_chart(kind: str, arguments: Mapping[str, Any], plain: Callable[[str], str]) -> Chart:
    def simplified(value: Any) -> Any:
        if isinstance(value, Name):
            return Label(value.text, value.code)
        if isinstance(value, str):
            return str(plain(value))
        if isinstance(value, bool) or value is None:
            return value
        if isinstance(value, int):
            return int(value)
        if isinstance(value, float):
            if not math.isfinite(value):
                raise Refusal(f"a chart cannot show {float(value)}. Leave that point out, or give None.")
            return round(float(value), 7) if abs(value) > 1e-3 else float(f"{float(value):.4g}")
        if isinstance(value, Mapping):
            return {simplified(key): simplified(item) for key, item in value.items()}
        if isinstance(value, Iterable):
            return [simplified(item) for item in value]
        raise Refusal(f"a chart cannot show a {type(value).__name__}. Pick a field with |map(attribute=...).")

    return Chart(kind, simplified(arguments))
