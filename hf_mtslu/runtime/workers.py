"""An ordered parallel map over worker processes, each a new interpreter with its own pair of pipes.

The libraries for this do not meet the requirements. `multiprocessing` imports the caller's script again, which fails
without a main guard. With both it and `loky`, workers share one result pipe, so one that is killed while it writes
hangs the caller. `loky`'s workers also outlive a killed caller, and print tracebacks on Ctrl-C. Forking can deadlock
a process that has ONNX Runtime's threads.
"""

import os
import pickle
import subprocess
import sys
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from queue import SimpleQueue
from typing import IO, Any

_LENGTH_PREFIX_BYTES = 8


def map_in_workers[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], worker_count: int
) -> Generator[Result]:
    """Yields `map(function, items)` in order, reading about `2 * worker_count` items ahead.

    Args:
        function: Pickled once for each worker. It must not be defined in `__main__`.
        items: Each is sent to the first idle worker.
        worker_count: The maximum number of processes. They are killed when the generator ends or is closed.
    """
    pickled_function = pickle.dumps(function)
    workers: list[_Worker] = []
    idle_workers: SimpleQueue[_Worker] = SimpleQueue()
    pending: deque[Future[bytes]] = deque()

    def dispatch_item(pickled_item: bytes) -> bytes:
        worker = idle_workers.get()
        try:
            return worker.process_item(pickled_item)
        finally:
            idle_workers.put(worker)

    executor = ThreadPoolExecutor(worker_count)
    try:
        for item in items:
            if len(workers) < worker_count:
                workers.append(_Worker(pickled_function))
                idle_workers.put(workers[-1])
            pending.append(executor.submit(dispatch_item, pickle.dumps(item)))
            while pending and (len(pending) > 2 * worker_count or pending[0].done()):
                yield _unpack_result(pending.popleft())
        while pending:
            yield _unpack_result(pending.popleft())
    finally:
        for worker in workers:
            worker.process.kill()
        executor.shutdown(cancel_futures=True)
        for worker in workers:
            with suppress(OSError), worker.process:  # closes the pipes, which may hold unflushed bytes
                pass
            worker.process.wait()


def _unpack_result(future: Future[bytes]) -> Any:
    result, error = pickle.loads(future.result())
    if error is not None:
        raise error
    return result


class _Worker:
    def __init__(self, pickled_function: bytes) -> None:
        self._unsent_frames = [pickled_function]
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            # Ctrl-C then signals only the caller, even during start-up. `creationflags` does the same on Windows.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def process_item(self, pickled_item: bytes) -> bytes:
        assert self.process.stdin and self.process.stdout
        frames, self._unsent_frames = [*self._unsent_frames, pickled_item], []
        try:
            for frame in frames:
                _write_frame(self.process.stdin, frame)
            return _read_frame(self.process.stdout)
        except EOFError, OSError:
            status = self.process.wait()
            cause = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
            raise ChildProcessError(
                f"a worker process {cause}, so the results are incomplete. If memory ran out, use fewer workers"
            ) from None


def _write_frame(pipe: IO[bytes], payload: bytes) -> None:
    pipe.write(len(payload).to_bytes(_LENGTH_PREFIX_BYTES))
    pipe.write(payload)
    pipe.flush()


def _read_frame(pipe: IO[bytes]) -> bytes:
    return _read_exactly(pipe, int.from_bytes(_read_exactly(pipe, _LENGTH_PREFIX_BYTES)))


def _read_exactly(pipe: IO[bytes], size: int) -> bytes:
    data = pipe.read(size)
    if len(data) < size:
        raise EOFError
    return data


def _run_worker() -> None:
    """Processes items until the caller's pipes close, which also happens if the caller is killed."""
    with suppress(EOFError, OSError), os.fdopen(os.dup(1), "wb") as result_pipe:
        os.dup2(2, 1)  # keeps anything that a library prints out of the result pipe
        pickled_function = _read_frame(sys.stdin.buffer)
        load_function = cache(lambda: pickle.loads(pickled_function))  # lazy, so that an error reaches the caller
        while pickled_item := _read_frame(sys.stdin.buffer):
            try:
                outcome = pickle.dumps((load_function()(pickle.loads(pickled_item)), None))
            except Exception as error:
                error.add_note("In a worker process:\n" + "".join(traceback.format_tb(error.__traceback__)))
                outcome = pickle.dumps((None, error))
            _write_frame(result_pipe, outcome)


if __name__ == "__main__":
    _run_worker()
