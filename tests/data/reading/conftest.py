from collections.abc import Callable
from pathlib import Path

import pytest

from modeldir.data.reading import read_source
from modeldir.data.source import Source
from modeldir.settings import DataSettings


@pytest.fixture
def read(tmp_path: Path) -> Callable[..., Source]:
    """Reads a file with this content; the target is 'y' unless the settings say otherwise."""

    def read(content: str | bytes, **settings) -> Source:
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_source(path, DataSettings(**{"target": "y", **settings}))

    return read


@pytest.fixture
def read_column(read: Callable[..., Source]) -> Callable[..., Source]:
    """Reads these cells, repeated to at least 60 rows, as the first column of a sound table."""

    def read_column(cells: list, name: str = "x", **settings) -> Source:
        rows = (f'"{cells[row % len(cells)]}";{row % 7};{row % 2}' for row in range(max(60, len(cells))))
        return read("\n".join([f'"{name}";other;y', *rows]), **settings)

    return read_column
