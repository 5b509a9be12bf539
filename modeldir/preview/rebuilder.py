"""Turns changes into builds. Other threads only queue calls, so all decisions are made in one."""

import contextlib
import os
import queue
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from modeldir.commands import QUIET_SECONDS
from modeldir.course import Options
from modeldir.errors import Refusal
from modeldir.preview.sources import Sources
from modeldir.preview.status import Board
from modeldir.preview.watcher import Watcher
from modeldir.preview.worker import Worker
from modeldir.publish.fingerprint import file_digest

TICK_SECONDS = 0.2


class Rebuilder:
    sources: Sources

    def __init__(self, options: Options, board: Board) -> None:
        self.options, self.board = options, board
        self.calls: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self.worker: Worker | None = None
        self.watcher: Watcher | None = None
        self.read_by_builds: set[Path] = set()
        # With the digests that they were left with, once the build is over.
        self.written_by_builds: dict[Path, str | None] = {}
        self.is_due = self.needs_fresh_worker = True
        # A file may change between being read and being watched. A second look at it is not announced.
        self.is_recheck_due = self.is_recheck = False
        self.started: float | None = None
        self.unprinted_step = ""

    def run(self) -> None:
        self._watch()
        while True:
            if self.started is None and (self.is_due or self.is_recheck_due) and self.calls.empty():
                self._start_build()
            with contextlib.suppress(queue.Empty):
                self.calls.get(timeout=TICK_SECONDS)()
            self._print_progress()

    def close(self) -> None:
        self._end_worker()
        if self.watcher:
            self.watcher.close()

    def _watch(self) -> None:
        previous = self.watcher
        while self.watcher is previous:
            self.sources = self._survey()
            try:
                self.watcher = Watcher(self.sources.folders, partial(self._queue, self._on_change))
            except (OSError, RuntimeError, ValueError) as error:
                # A folder that went meanwhile is no reason to stop.
                if self._survey().folders == self.sources.folders:
                    raise Refusal(f"The sources cannot be watched: {error}") from None
        if previous:
            previous.close()
        # A folder made meanwhile was seen by neither watcher.
        if self._survey().folders != self.sources.folders:
            self._queue(self._on_change, None)

    def _survey(self) -> Sources:
        return Sources(self.options.root.resolve(), self.board.status.site, self.read_by_builds)

    def _queue(self, call: Callable[..., None], *arguments: object) -> None:
        self.calls.put(partial(call, *arguments))

    def _on_change(self, paths: set[Path] | None) -> None:
        if paths is not None:
            paths = {path for path in paths if self.sources.includes(path) and not self._is_own_doing(path)}
            self.is_due |= bool(paths)
            if all(self.sources.is_template(path) and not path.is_symlink() for path in paths):
                return
            # Not for any file: a build that a library's own writing kept ending would never finish.
            if any(path.suffix == ".py" or self.sources.names(path) for path in paths):
                self._end_worker()
        self.is_due = self.needs_fresh_worker = True
        self._watch()

    def _is_own_doing(self, path: Path) -> bool:
        """A log in the course folder must not set off one build after another."""
        if path in self.written_by_builds:
            left = self.written_by_builds[path]
            return left is None or left == file_digest(path)
        return _is_log(path)

    def _start_build(self) -> None:
        if self.needs_fresh_worker or not self.worker:
            self._end_worker()
            self.written_by_builds.clear()
            self.worker = Worker(self.options, partial(self._queue, self._on_message))
        self.is_recheck = not self.is_due
        self.is_due = self.is_recheck_due = self.needs_fresh_worker = False
        self.started = time.monotonic()
        self._on_message(self.worker, "step", "reading the sources")
        self.worker.build()

    def _end_build(self) -> None:
        self.started = None
        self.written_by_builds = {
            path: left or file_digest(path)
            for path, left in self.written_by_builds.items()
            if self.sources.includes(path)
        }

    def _end_worker(self) -> None:
        if self.worker:
            self.worker.close()
        self.worker = self.started = None

    def _on_message(self, worker: Worker, kind: str, content: Any) -> None:
        if worker is not self.worker:
            return
        match kind:
            case "site" if Path(content) != self.board.status.site:
                self.board.post(site=Path(content))
                self.sources = self._survey()
            case "reads":
                self._on_reads({Path(name).absolute() for name in content} - self.read_by_builds)
            case "writes":
                self.written_by_builds[Path(content)] = None
            case "step":
                self.unprinted_step = content
                self.board.post(step=content)
            case "built":
                self._on_built(**content)
            case "refused":
                self._on_refusal(content)
            case "ended":
                if self.started is not None:
                    self._on_refusal(content)
                self._end_worker()

    def _on_reads(self, new_files: set[Path]) -> None:
        self.read_by_builds |= new_files
        if not all(self.sources.includes(file) for file in new_files):
            self._watch()
            self.is_recheck_due = True
        elif new_files:
            self.sources = self._survey()

    def _on_built(self, report: str, has_written: bool) -> None:
        self._end_build()
        if self.is_recheck and not has_written and not self.board.status.refusal:
            self.board.post(step="")
        else:
            self.board.post(step="", refusal="", revision=str(time.time_ns()))
            print(report)

    def _on_refusal(self, refusal: str) -> None:
        self._end_build()
        if not (self.is_recheck and refusal == self.board.status.refusal):
            print(refusal, file=sys.stderr)
        self.board.post(step="", refusal=refusal)

    def _print_progress(self) -> None:
        """Also the step that was already running when the build turned out to be long."""
        elapsed = 0 if self.started is None else time.monotonic() - self.started
        if self.unprinted_step and elapsed > QUIET_SECONDS:
            print(f"[{elapsed:.0f} s] {self.unprinted_step}", file=sys.stderr)
            self.unprinted_step = ""


def _is_log(path: Path) -> bool:
    """Whether this process's output is redirected there."""
    try:
        return any(os.path.samestat(path.stat(), os.fstat(stream)) for stream in (1, 2))
    except OSError:
        return False
