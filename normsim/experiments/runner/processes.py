"""Child processes that each play one episode at a time, so that a crash has one known cause."""

import os
import re
import signal
import threading
import time
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from typing import Any

from normsim.experiments.runner.remote_ledger import RemoteLedger, answer
from normsim.experiments.runner.worker import Worker
from normsim.experiments.store.database import Result
from normsim.experiments.study.plan import PlannedCell
from normsim.models.chat import RunStopped
from normsim.models.ledger import Ledger
from normsim.plugins import describe_failure, plugin_name
from normsim.plugins.objects import pack_object, unpack_object

CRASHED = "its process died"  # starts the error of such an episode
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")

_child: tuple[Worker, RemoteLedger, Mapping[str, bytes]]  # set in each child process


class Process:
    """An executor with one worker, since a crash fails all the tasks of an executor.

    It starts when it is first needed, and again after a crash. Unlike the standard library's,
    loky's processes need no `__main__` guard in the user's script.

    Args:
        objects: What `pack_objects` returned for the cells to be played.
        ledger: The run's, which stores the child's calls as they return.
    """

    def __init__(self, objects: Mapping[str, bytes], ledger: Ledger) -> None:
        self._objects, self._ledger = objects, ledger
        self._executor: Any = None
        self._cleanup = ExitStack()
        self._is_closed = False
        self._lock = threading.Lock()

    def play(self, cell: PlannedCell, seed: int) -> Result:
        """As `Worker.play`, but an episode that kills its process is a failed one."""
        from loky.process_executor import TerminatedWorkerError

        with self._lock:
            if self._is_closed:
                raise RunStopped("the run was interrupted")
            executor = self._executor = self._executor or self._start()
        try:
            result: Result = executor.submit(_play, cell, seed).result()
        except TerminatedWorkerError as error:
            with self._lock:
                self._executor = None
                self._cleanup.close()
            status = re.search(r"\{(.+)\}", str(error))  # as in {SIGSEGV(-11)}
            return crashed(cell, seed, status[1] if status else "no exit code")
        return result

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._cleanup.close()

    def _start(self) -> Any:
        from loky import ProcessPoolExecutor
        from loky.backend import get_context

        pipe, far_end = get_context("loky").Pipe()
        server = threading.Thread(target=_serve, args=(pipe, self._ledger), daemon=True)
        server.start()
        self._cleanup.callback(server.join)  # a call that was paid for may still be in the pipe
        self._cleanup.callback(far_end.close)
        arguments = (far_end, os.getpid(), self._objects)
        executor = ProcessPoolExecutor(1, initializer=_set_up, initargs=arguments, env=_ONE_THREAD)
        self._cleanup.callback(executor.shutdown, kill_workers=True)
        if executor.submit(os.getpid).exception():  # which must not be blamed on an episode
            raise RunStopped("a worker's process did not start")
        return executor


def pack_objects(cells: Iterable[PlannedCell]) -> dict[str, bytes]:
    """The cells' Python objects by reference, in the form in which other processes take them."""
    return {name: pack_object(name) for name in {name for cell in cells for name in cell.objects}}


def crashed(cell: PlannedCell, seed: int, how: str) -> Result:
    """The result of an episode whose process died, naming the user's code that it ran."""
    code = f" while it ran {name_plugins([cell])}" if cell.plugins else ""
    return Result(cell.episode_id(seed), "failed", f"{CRASHED} ({how}){code}")


def name_plugins(cells: Iterable[PlannedCell]) -> str:
    """The user's code in these cells, without its folders."""
    names = (plugin_name(name) for cell in cells for name in cell.plugins)
    return ", ".join(dict.fromkeys(names))


def _serve(pipe: Any, ledger: Ledger) -> None:
    with pipe, suppress(EOFError, OSError):
        while True:
            pipe.send_bytes(answer(ledger, pipe.recv_bytes()))


def _set_up(pipe: Any, parent: int, objects: Mapping[str, bytes]) -> None:
    def follow_parent() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    def exchange(request: bytes) -> bytes:
        pipe.send_bytes(request)
        return bytes(pipe.recv_bytes())

    # Ctrl-C is the parent's to handle, and a killed parent leaves no orphans.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
    global _child
    _child = Worker(), RemoteLedger(exchange), objects


def _play(cell: PlannedCell, seed: int) -> Result:
    worker, ledger, objects = _child
    try:
        for reference in cell.objects:
            unpack_object(reference, objects[reference])
        return worker.play(cell, seed, ledger)
    except RunStopped:
        raise
    except Exception as error:
        raise RunStopped(f"a worker failed: {describe_failure(error)}") from None
    finally:
        print(end="", flush=True)  # what a module printed would be lost when the process is ended
