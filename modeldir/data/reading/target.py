"""The two classes, and which of them is positive."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from modeldir.arrays import Flags
from modeldir.data.reading.cells import quoted
from modeldir.data.reading.levels import level_counts, level_key, read_levels
from modeldir.data.source import MIN_CLASS_ROWS, MIN_ROWS
from modeldir.errors import Refusal, nearest_hint

_AFFIRMATIVE = frozenset(
    map(level_key, ["1", "yes", "y", "true", "evet", "e", "doğru", "var", "pozitif", "+"])
)
_SHOWN_VALUES = 5
_MOST_SPELLINGS = 1000


@dataclass(frozen=True)
class Target:
    labelled: Flags
    labels: Flags
    positive: str
    negative: str


def read_target(name: str, cells: pl.Series, positive: str, empty: frozenset[str]) -> Target:
    if (distinct := cells.n_unique()) > _MOST_SPELLINGS:
        raise Refusal(
            f"the target '{name}' has {distinct:,} values, but needs exactly two. "
            "Choose another column with --target."
        )
    column = read_levels(name, cells, empty)
    levels, counts = column.levels, level_counts(column)
    if not levels and len(cells):
        raise Refusal(f"the target '{name}' is empty in every row. Choose another column with --target.")
    if sum(counts) < MIN_ROWS:
        raise Refusal(
            f"only {sum(counts)} rows have a value for '{name}'; at least {MIN_ROWS} are needed. Add rows."
        )
    if len(levels) != 2:
        ranked = sorted(zip(levels, counts, strict=True), key=lambda pair: -pair[1])
        listed = ", ".join(f"{quoted(level)} in {count:,}" for level, count in ranked[:_SHOWN_VALUES])
        if len(levels) == 1:
            raise Refusal(
                f"the target '{name}' has one value ({listed} rows), but needs two. "
                "Add rows of the other class, or choose another column with --target."
            )
        raise Refusal(
            f"the target '{name}' has {len(levels)} values, but needs exactly two (rows: {listed}"
            f"{', ...' if len(levels) > _SHOWN_VALUES else ''}). Correct the extra ones, list them in "
            "`empty` under [data] to leave their rows out, or choose another column with --target."
        )
    if min(counts) < MIN_CLASS_ROWS:
        raise Refusal(
            f"only {min(counts)} rows have {quoted(levels[counts.index(min(counts))])} in the target "
            f"'{name}', and each class needs at least {MIN_CLASS_ROWS}. Add rows of that class."
        )
    keys = [level_key(level) for level in levels]
    if not positive:
        chosen = min((1, 0), key=lambda index: (counts[index], keys[index] not in _AFFIRMATIVE))
    elif level_key(positive) in keys:
        chosen = keys.index(level_key(positive))
    else:
        raise Refusal(
            f"the target '{name}' has no value '{positive}' for --positive (`positive` under [data]). "
            f"{nearest_hint(positive, levels)}"
        )
    labelled = ~np.isnan(column.values)
    return Target(labelled, column.values[labelled] == chosen, levels[chosen], levels[1 - chosen])
