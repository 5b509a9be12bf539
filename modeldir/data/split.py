"""Training, validation and test rows."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from modeldir.arrays import Flags, Indices
from modeldir.data.streams import shuffle


class Split(NamedTuple):
    train: Indices
    validation: Indices
    test: Indices


def split_rows(y: Flags, seed: int, train: float, validation: float, stratified: bool = False) -> Split:
    """Shuffles the rows and cuts them by the two shares; if stratified, each class is cut by itself."""
    order = shuffle(len(y), seed + 90000)
    strata = y[order] if stratified else np.zeros(len(y), dtype=np.bool_)
    part = np.full(len(y), 2)
    for stratum in (False, True):
        places = np.flatnonzero(strata == stratum)
        # As fractions, since 0.6 * 1255 is just under 753 in floating point.
        first, second = (int(Fraction(str(share)) * len(places)) for share in (train, validation))
        part[places[:first]] = 0
        part[places[first : first + second]] = 1
    return Split(order[part == 0], order[part == 1], order[part == 2])
