"""Categories: each value once, however it is spelt."""

import re
from collections import Counter, defaultdict

import numpy as np
import polars as pl

from modeldir.data.reading.cells import key, plain_number, tidy
from modeldir.data.reading.numbers import AMBIGUOUS
from modeldir.data.source import SourceColumn
from modeldir.turkish.letters import sort_key


def spelling(cell: str) -> str:
    """1, 1.0 and 1,0 are all '1'. Codes such as 06 and the ambiguous 1.000 stay as typed."""
    text = tidy(cell)
    number = plain_number(text)
    if number is None or text.isdigit() or re.match(AMBIGUOUS, text):
        return text
    return f"{number + 0.0:.15g}"


def level_key(cell: str) -> str:
    text = key(spelling(key(cell)))
    return text.lstrip("0") or "0" if text.isdigit() else text


def read_levels(name: str, cells: pl.Series, empty: frozenset[str]) -> SourceColumn:
    counts = dict(cells.drop_nulls().rename("cell").value_counts().iter_rows())
    keys = {cell: level_key(cell) for cell in counts}
    if "+" in keys.values():
        empty -= {"-"}
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for cell, count in counts.items():
        if keys[cell] not in empty and key(cell) not in empty:
            spellings[keys[cell]][spelling(cell)] += count
    shown = {level: _commonest(counted) for level, counted in spellings.items()}
    ordered = sorted(shown, key=lambda level: _order(shown[level]))
    places = {level: float(place) for place, level in enumerate(ordered)}
    codes = {cell: places[level] for cell, level in keys.items() if level in places}
    if not codes:
        return SourceColumn(name, np.full(len(cells), np.nan))
    values = cells.replace_strict(codes, default=None, return_dtype=pl.Float64).to_numpy(writable=True)
    return SourceColumn(name, values, tuple(shown[level] for level in ordered))


def level_counts(column: SourceColumn) -> list[int]:
    codes = column.values[~np.isnan(column.values)].astype(np.intp)
    return [int(count) for count in np.bincount(codes, minlength=len(column.levels))]


def _commonest(spellings: Counter[str]) -> str:
    return min(spellings, key=lambda text: (-spellings[text], text.isupper(), text))


def _order(level: str) -> tuple[float, tuple[str, str]]:
    """Numbers by size, then words as in a Turkish dictionary."""
    number = plain_number(level)
    return np.inf if number is None else number, sort_key(level)
