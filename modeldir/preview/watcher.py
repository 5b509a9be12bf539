"""Reports changes in a set of folders, from a thread of its own."""

import os
import threading
from collections.abc import Callable, Iterable
from pathlib import Path

from watchfiles import Change, watch

# A save is over once its folder has been still for one step.
STEP_MILLISECONDS = 10
LONGEST_BURST_MILLISECONDS = 200


class Watcher:
    """Already listening when it is made. It reports None when it has lost track, and then ends."""

    def __init__(self, folders: Iterable[Path], report: Callable[[set[Path] | None], None]) -> None:
        self._listening, self._is_closed = threading.Event(), False
        self._failure: Exception | None = None
        self._thread = threading.Thread(target=self._run, args=(list(folders), report), daemon=True)
        self._thread.start()
        try:
            self._listening.wait()
        except KeyboardInterrupt:
            self.close()
            raise
        if self._failure:
            raise self._failure

    def is_set(self) -> bool:
        """watchfiles asks at each step whether to stop, and gives no other sign that it has begun."""
        self._listening.set()
        return self._is_closed

    def close(self) -> None:
        self._is_closed = True
        self._thread.join()

    def _run(self, folders: list[Path], report: Callable[[set[Path] | None], None]) -> None:
        try:
            for changes in watch(
                *folders,
                watch_filter=_is_news,
                debounce=LONGEST_BURST_MILLISECONDS,
                step=STEP_MILLISECONDS,
                stop_event=self,
                rust_timeout=0,
                recursive=False,
            ):
                report({Path(path) for _, path in changes})
        except (OSError, RuntimeError, ValueError) as error:
            if self._listening.is_set():
                report(None)
            else:
                self._failure = error
        finally:
            self._listening.set()


def _is_news(change: Change, path: str) -> bool:
    """Windows calls a folder modified whenever a file in it is."""
    return change != Change.modified or not os.path.isdir(path)  # noqa: PTH112 (Path.is_dir can raise)
