"""A local surrogate: a weighted linear fit to a model's answers around a row."""

import numpy as np

from modeldir.arrays import Floats
from modeldir.data.streams import bell, draws


def neighbour_steps(count: int, columns: int, key: int) -> Floats:
    """Independent steps with mean 0 and standard deviation 1, as neighbours by columns."""
    return 2 * bell(draws(key, count * columns * 3).reshape(count, columns, 3))


def fit_surrogates(steps: Floats, answers: Floats) -> tuple[Floats, Floats]:
    """Each row's intercept and its weight for each column, nearer neighbours counting for more.

    `answers` holds the model's output at each row plus each step, as rows by neighbours. All rows
    share the steps, so one least-squares solution serves them all.
    """
    closeness = np.exp(-np.mean(steps**2, axis=1))
    root = np.sqrt(closeness)[:, None]
    design = np.column_stack([np.ones(len(steps)), steps])
    fitted = np.linalg.pinv(design * root) @ (answers.T * root)
    return fitted[0], fitted[1:].T
