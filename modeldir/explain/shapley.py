"""Exact Shapley values of a quadratic logit."""

import numpy as np

from modeldir.arrays import Floats
from modeldir.models.wide import Quadratic


def shapley_values(model: Quadratic, x: Floats, background: Floats) -> Floats:
    """Each column's share of logit(row) minus the background's mean logit, as rows by columns.

    Absent players take their values together from a background row. A player of several columns
    gets exactly the sum of their shares (`Table.by_feature`).
    """
    mean = background.mean(axis=0)
    covariance = np.cov(background, rowvar=False, bias=True)
    midway_slope = model.slopes + (x + mean) @ model.curvature
    average_bend = (model.curvature * covariance).sum(axis=1)
    return np.asarray((x - mean) * midway_slope - average_bend)
