"""Decides what one column is: numbers, categories, or nothing to learn from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import polars as pl

from modeldir.arrays import Floats, Indices
from modeldir.data.reading.cells import quoted
from modeldir.data.reading.identifiers import (
    MAX_LEVELS,
    named_as_identifier,
    numbers_identify,
    why_not_categories,
)
from modeldir.data.reading.levels import level_counts, read_levels
from modeldir.data.reading.numbers import Numbers, parse_numbers, settle
from modeldir.data.source import LeftOut, SourceColumn
from modeldir.errors import Refusal
from modeldir.turkish.letters import slugify

Kind = Literal["numeric", "categorical"]
_DATE_WORDS = {"tarih", "tarihi", "date"}
_SAMPLE_ROWS = 5 * MAX_LEVELS


@dataclass(frozen=True)
class ColumnReader:
    file_rows: Indices
    empty: frozenset[str]
    decimal: str
    mark_of_file: Callable[[], str]

    def read(self, name: str, cells: pl.Series, kind: Kind | None) -> SourceColumn | LeftOut:
        if kind == "categorical":
            return self._categories(name, cells, forced=True)
        if kind is None and (column := self._without_numbers(name, cells)):
            return column
        numbers = parse_numbers(cells, self.empty)
        if numbers.words.is_empty():
            return self._numbers(name, numbers, forced=kind is not None)
        is_word = numbers.cells.is_in(numbers.words.implode()).fill_null(False)
        if kind is None:
            found = numbers.values.drop_nulls()
            if len(found) < is_word.sum() and found.n_unique() <= len(numbers.words):
                return self._categories(name, cells, forced=False)
            if named_as_identifier(name, cells.n_unique(), cells.count()):
                return LeftOut(name, "identifier")
        first = int(is_word.arg_true()[0])
        others = f" (and {is_word.sum() - 1:,} more that are not numbers)" if is_word.sum() > 1 else ""
        raise Refusal(
            f"column '{name}' is read as numbers, but row {self.file_rows[first]} has {quoted(cells[first])}"
            f"{others}. Correct the cell, or under [data] list the value in `empty`, "
            "or the column in `categorical` or `drop`."
        )

    def _without_numbers(self, name: str, cells: pl.Series) -> SourceColumn | LeftOut | None:
        """A short cut for a long column of words, which spares parsing or tidying every cell."""
        if len(cells) <= _SAMPLE_ROWS:
            return None
        sample = cells.gather_every(len(cells) // _SAMPLE_ROWS)
        if parse_numbers(sample, self.empty).values.count():
            return None
        if sample.n_unique() > MAX_LEVELS and isinstance(
            column := self._categories(name, sample, forced=False), LeftOut
        ):
            return column
        if parse_numbers(cells.unique(), self.empty).values.count():
            return None
        return self._categories(name, cells, forced=False)

    def _categories(self, name: str, cells: pl.Series, forced: bool) -> SourceColumn | LeftOut:
        column = read_levels(name, cells, self.empty)
        if len(column.levels) < 2:
            return LeftOut(name, "constant" if column.levels else "empty")
        reason = None if forced else why_not_categories(name, column.levels, level_counts(column))
        return LeftOut(name, reason) if reason else column

    def _numbers(self, name: str, numbers: Numbers, forced: bool) -> SourceColumn | LeftOut:
        if not numbers.values.count():
            return LeftOut(name, "empty")
        values = settle(name, numbers, self.decimal, self.mark_of_file).to_numpy(writable=True)
        present = values[~np.isnan(values)]
        if present.min() == present.max():
            return LeftOut(name, "constant")
        if not forced and _are_dates(name, present):
            return LeftOut(name, "date")
        if not forced and numbers_identify(name, present, numbers.cells):
            return LeftOut(name, "identifier")
        return SourceColumn(name, values)


def _are_dates(name: str, values: Floats) -> bool:
    """Written as 20240131, or as Excel's day count under a name that says so."""
    if _DATE_WORDS & set(slugify(name).split("-")) and values.min() > 10_000 and values.max() < 75_000:
        return True
    if values.min() < 19000101 or values.max() > 21001231:
        return False
    month, day = np.divmod(values % 10_000, 100)
    return bool(np.isin(month, range(1, 13)).all() and np.isin(day, range(1, 32)).all())
