"""The wide model: logistic regression with products and squares, so a logit that is quadratic."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np

from modeldir.arrays import Flags, Floats
from modeldir.models.logistic import Logistic
from modeldir.models.metrics import sigmoid


@dataclass(frozen=True)
class Quadratic:
    """logit(x) = constant + slopes . x + x . curvature . x, with a symmetric `curvature`."""

    constant: float
    slopes: Floats
    curvature: Floats

    @classmethod
    def from_linear(cls, model: Logistic) -> Self:
        size = len(model.weights)
        return cls(
            float(model.logit(np.zeros(size))), model.slopes, np.zeros((size, size))
        )

    def logit(self, x: Floats) -> Floats:
        return self.constant + x @ self.slopes + self._bend(x)

    def probability(self, x: Floats) -> Floats:
        return sigmoid(self.logit(x))

    def decide(self, x: Floats) -> Flags:
        return self.logit(x) > 0

    def gradient(self, x: Floats) -> Floats:
        return self.slopes + 2 * x @ self.curvature

    def logit_around(self, x: Floats, offsets: Floats) -> Floats:
        """The logit of every row plus every offset, as rows by offsets, without building those rows."""
        return (
            self.logit(x)[:, None] + self.gradient(x) @ offsets.T + self._bend(offsets)
        )

    def _bend(self, x: Floats) -> Floats:
        bent = np.flatnonzero(self.curvature.any(axis=0))
        part = x[:, bent]
        return np.asarray(
            np.einsum("ij,ij->i", part @ self.curvature[np.ix_(bent, bent)], part)
        )


def product_pairs(columns: Sequence[int]) -> list[tuple[int, int]]:
    """The pairwise products, then the squares."""
    return [*combinations(columns, 2), *zip(columns, columns, strict=True)]


def fit_wide(
    x: Floats,
    y: Flags,
    columns: Sequence[int],
    fit: Callable[[Floats, Flags], Logistic],
) -> Quadratic:
    """Fits with `fit` on `x` widened by the products and squares of `columns`."""
    size, pairs = x.shape[1], product_pairs(columns)
    widened = np.empty((len(x), size + len(pairs)), order="F")
    widened[:, :size] = x
    for place, (first, second) in enumerate(pairs, size):
        widened[:, place] = x[:, first] * x[:, second]
    flat = Quadratic.from_linear(fit(widened, y))
    curvature = np.zeros((size, size))
    for pair, slope in zip(pairs, flat.slopes[size:], strict=True):
        curvature[pair] = slope
    return Quadratic(flat.constant, flat.slopes[:size], (curvature + curvature.T) / 2)
