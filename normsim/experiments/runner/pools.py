"""Where episodes are played on this machine: in this thread, in threads, or in processes."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from queue import LifoQueue
from typing import NamedTuple

from normsim.errors import InputError
from normsim.experiments.runner.processes import Process, pack_objects
from normsim.experiments.runner.recovery import Suspects
from normsim.experiments.runner.worker import Worker
from normsim.experiments.store.database import Result
from normsim.experiments.study.plan import Plan, PlannedCell
from normsim.models.ledger import Ledger

THREADS = 12
# A local model reads prompts fastest when enough conversations fill each of its passes.
_LOCAL_THREADS = 32
# Starting a process takes about as long as this many scripted episodes.
_EPISODES_A_PROCESS = 100


class Pool(NamedTuple):
    submit: Callable[[PlannedCell, int], Future[Result]]
    window: int  # how many episodes to have submitted at a time
    makes_calls: bool = True  # in the background, so an interrupted run waits for them


@contextmanager
def on_this_machine(
    plan: Plan,
    waiting: list[tuple[PlannedCell, int]],
    ledger: Ledger,
    suspects: Suspects,
    workers: int | None,
    debug: bool,
) -> Iterator[Pool]:
    """Threads for a study with a model. Otherwise processes, if it is long or could crash."""
    worker = Worker(plan.prepared)
    cells = list({cell.digest: cell for cell, _ in waiting}.values())
    models = [entry for cell in cells for entry in plan.models(cell)]
    for entry in sorted(models, key=lambda entry: entry.is_local):  # the quick checks first
        worker.endpoint(entry)

    def play_here(cell: PlannedCell, seed: int) -> Result:
        suspects.note_start(cell, seed)
        return worker.play(cell, seed, ledger, debug)

    def is_kept_apart(cell: PlannedCell) -> bool:
        """A user's code could crash. Objects stay, since they may use this process's state."""
        return bool(cell.plugins) and not (cell.objects or plan.models(cell))

    processes = min(os.cpu_count() or 1, len(waiting) // _EPISODES_A_PROCESS)
    processes = max(1, processes if models else workers or processes)
    is_parallel = processes > 1 and not models
    objects = _objects_to_send([cell for cell in cells if is_parallel or cell in suspects])
    with ExitStack() as stack:
        idle: LifoQueue[Process] = LifoQueue()
        for _ in range(processes):
            idle.put(stack.enter_context(closing(Process(objects or {}, ledger))))
        # Only one, since each process loads the models and counts their limits for itself.
        quarantine = stack.enter_context(closing(Process(objects or {}, ledger)))
        one_suspect = threading.Lock()

        def play(cell: PlannedCell, seed: int) -> Result:
            if is_kept_apart(cell) or (is_parallel and objects is not None):
                child = idle.get()
                try:
                    return child.play(cell, seed)
                finally:
                    idle.put(child)
            if cell in suspects and objects is not None:
                with one_suspect:
                    if cell in suspects:  # it may have been cleared meanwhile
                        result = quarantine.play(cell, seed)
                        suspects.note_result(cell, result)
                        return result
            return play_here(cell, seed)

        def in_threads(threads: int, window: int, makes_calls: bool) -> Pool:
            executor = ThreadPoolExecutor(threads, "normsim")
            stack.callback(executor.shutdown, wait=False, cancel_futures=True)
            return Pool(lambda cell, seed: executor.submit(play, cell, seed), window, makes_calls)

        if debug:
            yield _in_this_thread(play_here)
        elif models:
            usual = _LOCAL_THREADS if all(entry.is_local for entry in models) else THREADS
            threads = workers or max(usual, *(entry.concurrency or 0 for entry in models))
            yield in_threads(threads, threads, makes_calls=True)
        elif is_parallel and objects is not None:
            yield in_threads(processes, 4 * processes, makes_calls=False)
        else:
            yield _in_this_thread(play)


def _objects_to_send(cells: list[PlannedCell]) -> dict[str, bytes] | None:
    """None if one of them cannot leave this process, which must then play them."""
    try:
        return pack_objects(cells)
    except InputError:
        return None


def _in_this_thread(play: Callable[[PlannedCell, int], Result]) -> Pool:
    def submit(cell: PlannedCell, seed: int) -> Future[Result]:
        future: Future[Result] = Future()
        future.set_result(play(cell, seed))
        return future

    return Pool(submit, 1, makes_calls=False)
