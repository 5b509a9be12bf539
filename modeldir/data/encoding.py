"""From an author's columns to model columns. All that is learnt here is learnt from training rows."""

from dataclasses import dataclass

import numpy as np

from modeldir.arrays import Floats, Indices
from modeldir.data.source import MAX_CELLS, MAX_MODEL_COLUMNS, LeftOut, Source, SourceColumn
from modeldir.data.table import Feature, Table
from modeldir.errors import Refusal

MOST_LEVELS = 30


@dataclass(frozen=True)
class Encoded:
    table: Table
    filled_cells: dict[str, int]
    pooled_levels: dict[str, int]
    left_out: tuple[LeftOut, ...]


def encode(source: Source, order: Indices, train_rows: int, rare_below: int, pool_name: str) -> Encoded:
    """The table with its rows in `order`, of which the first `train_rows` train."""
    kept: list[SourceColumn] = []
    filled: dict[str, int] = {}
    pooled: dict[str, int] = {}
    left_out = list(source.left_out)
    for given in source.columns:
        values, levels, rare = given.values[order], given.levels, 0
        empty = np.isnan(values)
        seen = values[:train_rows][~empty[:train_rows]]
        if not len(seen):
            left_out.append(LeftOut(given.name, "empty"))
            continue
        if levels:
            counts = np.bincount(seen.astype(np.intp), minlength=len(levels))
            values[empty] = counts.argmax()
            values, levels, rare = _pooled(values, levels, counts, rare_below, pool_name)
        elif empty.any():
            values[empty] = np.quantile(seen, 0.5, method="lower")
        if np.ptp(values[:train_rows]) == 0:
            left_out.append(LeftOut(given.name, "text" if rare > MOST_LEVELS else "constant"))
            continue
        kept.append(SourceColumn(given.name, values, levels))
        filled[given.name], pooled[given.name] = int(empty.sum()), rare
    return Encoded(_with_indicators(kept, source, order), filled, pooled, tuple(left_out))


def _pooled(
    codes: Floats, levels: tuple[str, ...], counts: Indices, rare_below: int, pool_name: str
) -> tuple[Floats, tuple[str, ...], int]:
    """Merges rare levels into one, so that their names are never published.

    If even together they are rare, their coefficient would describe a few people: they then join
    the commonest level.
    """
    commonest = np.argsort(-counts, kind="stable")[:MOST_LEVELS]
    common = np.sort(commonest[counts[commonest] >= rare_below])
    if len(common) == len(levels):
        return codes, levels, 0
    names = tuple(levels[level] for level in common)
    if counts.sum() - counts[common].sum() >= rare_below or not len(common):
        names, pool = (*names, pool_name), len(common)
    else:
        pool = int(counts[common].argmax())
    renumbered = np.full(len(levels), float(pool))
    renumbered[common] = np.arange(len(common))
    return renumbered[codes.astype(np.intp)], names, len(levels) - len(common)


def _with_indicators(kept: list[SourceColumn], source: Source, order: Indices) -> Table:
    names: list[str] = []
    features = []
    for column in kept:
        marked = column.levels[1:] if len(column.levels) == 2 else column.levels
        own = [f"{column.name} = {level}" for level in marked] or [column.name]
        features.append(Feature(column.name, tuple(range(len(names), len(names) + len(own))), column.levels))
        names += own
    _check_size(len(order), len(names))
    x = np.empty((len(order), len(names)), order="F")
    for feature, column in zip(features, kept, strict=True):
        x[:, feature.columns] = feature.cells(column.values)
    return Table(x, source.labels[order], tuple(names), tuple(features))


def _check_size(rows: int, columns: int) -> None:
    remedy = "Choose fewer with `columns` or `drop` under [data] in course.toml."
    if not columns:
        raise Refusal(
            "No column varies among the training rows once rare categories are pooled, so there is nothing "
            "to learn from. Add rows, or lower `rare_below` under [data] in course.toml."
        )
    if columns > MAX_MODEL_COLUMNS:
        raise Refusal(f"The table gives {columns} model columns; the limit is {MAX_MODEL_COLUMNS}. {remedy}")
    if rows * columns > MAX_CELLS:
        raise Refusal(f"{rows:,} rows by {columns} model columns is over {MAX_CELLS:,} cells. {remedy}")
