"""A second process for pure functions, so that a large build uses another core.

It is a plain child on pipes: it ends when its input does, even if the build is killed, and unlike
multiprocessing it neither forks a process that has threads nor imports the caller's script again.
"""

import contextlib
import importlib
import os
import pickle
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

T = TypeVar("T")
_PROGRAM = (
    "import sys; sys.path[:] = sys.argv[2:]; from modeldir import fresh_imports; fresh_imports.install();"
    "from modeldir.publish.helper import answer_orders; answer_orders(sys.argv[1])"
)


class Helper:
    """Until it is started, and for whatever it has not got to or fails at, the caller does the work."""

    def __init__(self) -> None:
        self.is_started = False

    def start(self, module: str) -> None:
        """The helper imports `module` at once, while the caller goes on."""
        import subprocess
        from concurrent.futures import ThreadPoolExecutor

        if self.is_started or (os.cpu_count() or 1) < 2:
            return
        flags = ["-B"] * sys.dont_write_bytecode
        self.process = subprocess.Popen(
            [sys.executable, *flags, "-c", _PROGRAM, module, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        # The courier thread must get its turn at once, or the helper stands idle between orders.
        sys.setswitchinterval(0.0002)
        self.courier, self.is_started = ThreadPoolExecutor(1), True

    def order(self, function: Callable[..., T], *arguments: Any, share: bool = True) -> Callable[[], T]:
        """Returns a function that gives the result. With `share`, it does work that is still queued itself."""
        work = partial(function, *arguments)
        if not self.is_started:
            return work
        pending = self.courier.submit(self._ask, work)
        return lambda: (None if share and pending.cancel() else pending.result()) or work()

    def close(self) -> None:
        if self.is_started:
            self.is_started = False
            self.process.kill()
            self.courier.shutdown(cancel_futures=True)
            with contextlib.suppress(OSError), self.process:
                pass

    def _ask(self, work: Callable[[], T]) -> T | None:
        assert self.process.stdin and self.process.stdout
        try:
            pickle.dump(work, self.process.stdin)
            self.process.stdin.flush()
            answer: T = pickle.load(self.process.stdout)
            return answer
        except (OSError, EOFError, pickle.UnpicklingError):
            return None


def answer_orders(module: str) -> None:
    import gc

    gc.set_threshold(200_000)
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    importlib.import_module(module)
    while True:
        pickle.dump(pickle.load(sys.stdin.buffer)(), answers)
        answers.flush()
