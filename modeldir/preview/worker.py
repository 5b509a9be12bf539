"""Starts, asks and ends the process that builds."""

import contextlib
import json
import subprocess
import sys
import threading
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from modeldir.course import Options


class Worker:
    """Passes on each message of the process as `report(worker, kind, content)`; the last is "ended"."""

    def __init__(self, options: Options, report: Callable[["Worker", str, Any], None]) -> None:
        setup = json.dumps({"path": sys.path, "options": asdict(options)}, default=str)
        flags = ["-P", "-B"] if sys.dont_write_bytecode else ["-P"]
        command = [sys.executable, *flags, str(Path(__file__).with_name("worker_main.py")), setup]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        threading.Thread(target=self._listen, args=(report,), daemon=True).start()

    def build(self) -> None:
        assert self._process.stdin
        # If it has just died, "ended" is on its way.
        with contextlib.suppress(OSError):
            self._process.stdin.write(b"\n")
            self._process.stdin.flush()

    def close(self) -> None:
        """Killing is safe, as a build never leaves a half-written file."""
        assert self._process.stdin
        self._process.kill()
        self._process.wait()
        with contextlib.suppress(OSError):
            self._process.stdin.close()

    def _listen(self, report: Callable[["Worker", str, Any], None]) -> None:
        assert self._process.stdout
        crash_report = b""
        with self._process.stdout as lines:
            for line in lines:
                try:
                    kind, content = json.loads(line)
                except ValueError:
                    crash_report += line
                else:
                    report(self, kind, content)
        ended = f"The build ended suddenly, with status {self._process.wait()}. Save a file to try again."
        trace = crash_report.decode(errors="replace").partition("\nExtension modules:")[0]
        report(self, "ended", f"{ended}\n{trace}".strip())
