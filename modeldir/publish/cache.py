"""Results kept between builds. Each slot holds one result and the key that it was computed for."""

import contextlib
import pickle
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from modeldir.publish.output import write_whole

FOLDER = ".modeldir-cache"
T = TypeVar("T")
Entries = dict[str, tuple[str, bytes]]


class Cache:
    """Without a `path` it lives in memory only. A file that is damaged, or from other code, is ignored."""

    def __init__(self, path: Path | None = None, engine_key: str = "") -> None:
        self.path, self.engine_key = path, engine_key.encode()
        self.entries: Entries = {}
        self.has_changed = False
        if path:
            with contextlib.suppress(OSError):
                seal, _, body = path.read_bytes().partition(b"\n")
                if seal == self._seal(body):
                    self.entries = pickle.loads(body)

    def get(self, slot: str, key: str) -> Any:
        return pickle.loads(self.entries[slot][1]) if self.has(slot, key) else None

    def latest(self, slot: str) -> Any:
        """Whatever the slot holds, for a caller that can tell which parts still apply."""
        return self.get(slot, self.entries[slot][0]) if slot in self.entries else None

    def has(self, slot: str, key: str) -> bool:
        return slot in self.entries and self.entries[slot][0] == key

    def put(self, slot: str, key: str, result: object) -> None:
        self.adopt({slot: (key, pickle.dumps(result))})

    def adopt(self, entries: Entries) -> None:
        self.entries |= entries
        self.has_changed |= bool(entries)

    def remember(self, slot: str, key: str, compute: Callable[[], T]) -> T:
        result: T = self.get(slot, key)
        if result is None:
            result = compute()
            self.put(slot, key, result)
        return result

    def save(self) -> None:
        """A course in a read-only folder builds all the same, so a failure here is none."""
        if not (self.path and self.has_changed):
            return
        body = pickle.dumps(self.entries)
        with contextlib.suppress(OSError):
            write_whole(self.path, self._seal(body) + b"\n" + body)
            (self.path.parent / ".gitignore").write_bytes(b"*\n")
        self.has_changed = False

    def _seal(self, body: bytes) -> bytes:
        return b"%s %d" % (self.engine_key, zlib.crc32(body))
