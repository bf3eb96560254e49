"""Worker processes for vendors' files, so that one which hangs or crashes costs only itself.

They are plain subprocesses. `multiprocessing` would import the caller's main module again, which breaks under
Streamlit and in any script without a main guard, and its pools cannot end a single stuck job.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from ingest import limits

MOST_WORKERS = 8
WORKER_ENVIRONMENT = {
    "ORT_DISABLE_TELEMETRY": "1",
    "GX_ANALYTICS_ENABLED": "false",
    # The workers already use every core.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}

Job = Callable[[], Any]  # must be picklable, such as a `functools.partial` of a module's function


@dataclass(frozen=True)
class Failure:
    cause: str


class _Worker:
    def __init__(self) -> None:
        paths = [str(Path(__file__).parent.parent), *filter(None, [os.environ.get("PYTHONPATH")])]
        self.timed_out = False
        # -P keeps the current folder, which may hold vendors' files, off the import path.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "bidproof.workers"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, **WORKER_ENVIRONMENT, "PYTHONPATH": os.pathsep.join(paths)},
        )

    def run(self, job: Job, seconds: float) -> Any:
        assert self.process.stdin and self.process.stdout
        timer = threading.Timer(seconds, self._time_out)
        timer.daemon = True
        timer.start()
        try:
            pickle.dump(job, self.process.stdin)
            self.process.stdin.flush()
            succeeded, result = pickle.load(self.process.stdout)
            return result if succeeded else Failure(result)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self.end()
            if self.timed_out:
                return Failure(f"Reading it took longer than the limit of {seconds:g} seconds.")
            return Failure("The reader stopped abruptly: the file is damaged or needs too much memory.")
        finally:
            timer.cancel()

    def _time_out(self) -> None:
        self.timed_out = True
        self.process.kill()

    def end(self) -> None:
        self.process.kill()
        self.process.wait()
        for pipe in filter(None, (self.process.stdin, self.process.stdout)):
            with suppress(OSError):
                pipe.close()


class Pool:
    """Starts workers only when there are jobs, and ends them all on leaving the `with` block."""

    def __init__(self, seconds: float | None = None) -> None:
        self._seconds = seconds or limits.SECONDS_PER_FILE
        self._threads = ThreadPoolExecutor(min(_cores(), MOST_WORKERS))
        self._lock = threading.Lock()
        self._idle: list[_Worker] = []
        self._started: list[_Worker] = []
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._closed = True
        for worker in self._started:
            worker.process.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._started:
            worker.end()

    def run(self, jobs: Sequence[Job]) -> Iterator[tuple[int, Any]]:
        """Each job's index with its result or `Failure`, as they finish."""
        futures = {self._threads.submit(self._run_one, job): index for index, job in enumerate(jobs)}
        for future in as_completed(futures):
            yield futures[future], future.result()

    def _run_one(self, job: Job) -> Any:
        with self._lock:
            if self._closed:
                return Failure("It was interrupted.")
            if not self._idle:
                self._started.append(_Worker())
                self._idle.append(self._started[-1])
            worker = self._idle.pop()
        result = worker.run(job, self._seconds)
        if worker.process.poll() is None:
            with self._lock:
                self._idle.append(worker)
        return result


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _limit_memory() -> None:
    """Only Linux enforces this. Elsewhere the limits on size bound the memory."""
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a lower limit is already in force
            resource.setrlimit(resource.RLIMIT_DATA, (limits.WORKER_BYTES, limits.WORKER_BYTES))


def _serve() -> None:
    _limit_memory()
    # Libraries print, so the replies get a descriptor of their own.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    while True:
        try:
            job = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        try:
            reply = True, job()
        except MemoryError:
            reply = False, "Reading it needs more memory than the limit allows."
        except Exception as error:
            reply = False, f"It could not be read ({type(error).__name__}: {str(error)[:300]})."
        pickle.dump(reply, replies)
        replies.flush()


if __name__ == "__main__":
    _serve()
