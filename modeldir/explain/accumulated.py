"""Accumulated local effects: a column's effect from small moves of the rows that are really there."""

import numpy as np

from modeldir.arrays import Floats, Predict


def moved_to_edges(x: Floats, column: int, grid: Floats) -> tuple[Floats, Floats]:
    """The rows within the grid, twice: at the lower and at the upper edge of their own interval."""
    inside = x[(x[:, column] >= grid[0]) & (x[:, column] <= grid[-1])]
    upper = np.searchsorted(grid, inside[:, column]).clip(min=1)
    low, high = inside.copy(), inside.copy()
    low[:, column], high[:, column] = grid[upper - 1], grid[upper]
    return low, high


def accumulated_effects(
    predict: Predict, x: Floats, column: int, grid: Floats
) -> Floats:
    """The effect at each grid point, starting from 0. An interval without rows adds nothing."""
    low, high = moved_to_edges(x, column, grid)
    point = np.searchsorted(grid, high[:, column])
    change = np.bincount(point, predict(high) - predict(low), len(grid))
    rows = np.bincount(point, minlength=len(grid))
    return np.cumsum(change / np.maximum(rows, 1))
