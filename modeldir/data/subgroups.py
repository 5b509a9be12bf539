"""Subgroups of rows, and the made-up row that stands in for a real one."""

from collections.abc import Sequence

import numpy as np

from modeldir.arrays import Floats, Indices
from modeldir.data.table import Feature, Table


def subgroup_rows(table: Table, feature: Feature, edges: Sequence[float] = ()) -> list[Indices]:
    """The rows of each level, or of each bin; an edge belongs to the bin below it."""
    values = feature.values(table.x)
    bins = values if feature.levels else np.searchsorted(edges, values, side="left")
    return [np.flatnonzero(bins == place) for place in range(len(feature.levels) or len(edges) + 1)]


def even_edges(values: Floats, bins: int) -> tuple[float, ...]:
    """Edges that cut the values into about equal bins, none of them empty."""
    below_top = values[values < values.max()].max()
    edges = np.quantile(values, np.arange(1, bins) / bins, method="lower")
    return tuple(np.unique(np.minimum(edges, below_top)).tolist())


def typical_row(table: Table) -> Floats:
    """The commonest level of each category, the median of each count and the mean of each measure."""
    row = np.zeros(len(table.columns))
    for feature in table.features:
        values = feature.values(table.x)
        if feature.levels:
            typical = float(np.bincount(values.astype(np.intp)).argmax())
        elif len(np.unique(values)) <= 10:
            typical = float(np.quantile(values, 0.5, method="lower"))
        else:
            whole = bool((values == values.round()).all())
            typical = round(float(values.mean()), 0 if whole else 1 - int(np.floor(np.log10(values.std()))))
        row[list(feature.columns)] = feature.cells(np.array([typical]))[0]
    for column, numerator, denominator in table.ratios:
        row[column] = round(row[numerator] / row[denominator], 3)
    return row
