"""Friedman's H: how much of two columns' joint effect is not the sum of their own."""

import numpy as np

from modeldir.arrays import Floats
from modeldir.models.wide import Quadratic


def interaction_strength(
    model: Quadratic, x: Floats, first: int, second: int
) -> tuple[float, float]:
    """H of the logit at the rows of `x`, and its numerator: the interaction's root mean square.

    Centred, a quadratic's partial dependence equals its value with the other columns at their means.
    """

    def dependence(*columns: int) -> Floats:
        rows = np.tile(x.mean(axis=0), (len(x), 1))
        rows[:, columns] = x[:, columns]
        logit = model.logit(rows)
        return logit - float(logit.mean())

    joint = dependence(first, second)
    leftover = joint - dependence(first) - dependence(second)
    size, whole = float(leftover.std()), float(joint.std())
    return (size / whole if whole > 1e-9 else 0.0), size
