"""Importance measured by breaking a column: how much the loss grows when its values are shuffled."""

from collections.abc import Sequence

import numpy as np

from modeldir.arrays import Flags, Floats, Indices, Predict
from modeldir.models.logistic import Logistic
from modeldir.models.metrics import log_loss, mean_loss, row_losses

Groups = Sequence[Sequence[int]]
Z_95 = 1.959963984540054


def each_column(x: Floats) -> Groups:
    return [[column] for column in range(x.shape[1])]


def in_batches(shuffles: Indices) -> list[Indices]:
    """As many repeats at a time as fit the processor's cache."""
    size = max(1, 50_000 // shuffles.shape[1])
    return [shuffles[start : start + size] for start in range(0, len(shuffles), size)]


def permutation_importance(
    predict: Predict,
    x: Floats,
    y: Flags,
    shuffles: Indices,
    groups: Groups | None = None,
) -> Floats:
    """The loss increase of each group of columns (by default each column), as groups by repeats.

    `predict` gives each row's probability of the positive class, or one column a class as
    scikit-learn's `predict_proba` does.
    """
    x, y = np.asarray(x), np.asarray(y)
    if not np.isin(y, (0, 1)).all():
        raise ValueError("y must hold booleans, or 0 and 1: pass y == positive_class.")

    def loss(rows: Floats) -> float:
        return log_loss(np.asarray(predict(rows)).reshape(len(rows), -1)[:, -1], y)

    intact, broken, increases = loss(x), x.copy(), []
    for group in map(list, groups or each_column(x)):
        for order in shuffles:
            broken[:, group] = x[:, group][order]
            increases.append(loss(broken) - intact)
        broken[:, group] = x[:, group]
    return np.reshape(increases, (-1, len(shuffles)))


def linear_importance(
    model: Logistic,
    x: Floats,
    y: Flags,
    shuffles: Indices,
    groups: Groups | None = None,
) -> Floats:
    """`permutation_importance` of a linear model, by swapping a term of the logit for another row's."""
    logit = model.logit(x)
    intact = mean_loss(logit, y)
    increases: list[float] = []
    for group in groups or each_column(x):
        term = sum(x[:, j] * model.slopes[j] for j in group)
        for orders in in_batches(shuffles):
            swapped = np.take(term, orders)
            swapped -= term
            swapped += logit
            increases.extend(mean_loss(swapped, y) - intact)
    return np.reshape(increases, (-1, len(shuffles)))


def all_pairs_importance(
    model: Logistic, x: Floats, y: Flags, column: int
) -> tuple[float, float]:
    """The importance with every row taking every row's value, and the half-width of its 95% interval.

    A row enters the mean twice, as taker and as giver of a value, and the interval counts both.
    """
    logit, term = model.logit(x), model.terms(x)[:, column]
    values, value_of_row, counts = np.unique(
        term, return_inverse=True, return_counts=True
    )
    broken = row_losses(logit + (values[:, None] - term), y)
    increase = broken - row_losses(logit, y)
    as_taker = counts @ increase / len(y)
    as_giver = increase.mean(axis=1)[value_of_row]
    error = np.std(as_taker + as_giver, ddof=1) / np.sqrt(len(y))
    return float(as_taker.mean()), float(Z_95 * error)


def ranks(values: Floats) -> Indices:
    """1 for the largest value. Ties, and differences that are only rounding noise, keep their order."""
    order = np.argsort(-values)
    level = np.cumsum(np.diff(values[order], prepend=np.inf) < -1e-9)
    return np.argsort(order[np.lexsort((order, level))]) + 1
