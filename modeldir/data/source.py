"""An author's table once it is read and typed, before anything is learnt from it."""

from dataclasses import dataclass
from typing import Literal

from modeldir.arrays import Flags, Floats

MAX_ROWS = 5_000_000
MAX_MODEL_COLUMNS = 500
MAX_CELLS = 200_000_000
MIN_ROWS = 50
MIN_CLASS_ROWS = 10


@dataclass(frozen=True)
class SourceColumn:
    """Numbers, or (when `levels` is not empty) each row's index into `levels`. NaN is an empty cell."""

    name: str
    values: Floats
    levels: tuple[str, ...] = ()


@dataclass(frozen=True)
class LeftOut:
    name: str
    reason: Literal["identifier", "text", "date", "constant", "empty"]


@dataclass(frozen=True)
class Source:
    columns: tuple[SourceColumn, ...]
    labels: Flags
    target: str
    positive: str
    negative: str
    left_out: tuple[LeftOut, ...]
    unlabelled_rows: int
