"""Random streams that give the same draws on every machine and in every NumPy version."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from modeldir.arrays import Floats, Indices


def draws(keys: ArrayLike, count: int) -> Floats:
    """The first `count` draws in [0, 1) of each key's stream, one row a key."""
    state = (np.atleast_1d(np.asarray(keys, dtype=np.int64)) % 2**32).astype(np.uint32)
    state = (state ^ state >> 16) * np.uint32(2246822507)
    state = (state ^ state >> 13) * np.uint32(3266489909)
    state ^= state >> 16
    # After k steps of s -> a s + c, the state is a^k s + c (1 + a + ... + a^(k-1)), modulo 2^32.
    powers = np.cumprod(np.r_[1, np.full(count, 1664525)], dtype=np.uint32)
    increments = np.cumsum(powers[:-1], dtype=np.uint32) * np.uint32(1013904223)
    return np.asarray((state[:, None] * powers[1:] + increments) / 2**32, dtype=np.float64)


def pick(draw: Floats, weights: Sequence[float]) -> Indices:
    """The first index whose running sum of weights exceeds the draw, else the last."""
    return np.searchsorted(np.cumsum(weights)[:-1], draw, side="right")


def bell(three_draws: Floats) -> Floats:
    """Bell-shaped noise with mean 0 and standard deviation 0.5, from draws along the last axis."""
    return three_draws[..., 0] + three_draws[..., 1] + three_draws[..., 2] - 1.5


def shuffle(size: int, key: int) -> Indices:
    """A Fisher-Yates shuffle of 0 .. size - 1."""
    order = list(range(size))
    places = np.arange(size - 1, 0, -1)
    partners = (draws(key, len(places))[0] * (places + 1)).astype(np.intp)
    for place, partner in zip(places.tolist(), partners.tolist(), strict=True):
        order[place], order[partner] = order[partner], order[place]
    return np.array(order, dtype=np.intp)


def repeated_shuffles(size: int, seed: int, repeats: int) -> Indices:
    """The shuffles of a permutation importance, one row a repeat."""
    return np.stack([shuffle(size, seed + 400000 + 977 * repeat) for repeat in range(repeats)])
