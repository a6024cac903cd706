"""Episodes on a Dask cluster.

Workers need normsim and the models' keys, but no shared disk: the user's files are sent to them,
and they reach the run's ledger through queues on the scheduler.
"""

import os
import threading
import uuid
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from distributed import Client, KilledWorker, Queue, WorkerPlugin, get_client, get_worker

from normsim.errors import InputError
from normsim.experiments.runner.budget import Accounts
from normsim.experiments.runner.pools import Pool
from normsim.experiments.runner.processes import crashed, pack_objects
from normsim.experiments.runner.remote_ledger import RemoteLedger, answer
from normsim.experiments.runner.worker import Worker
from normsim.experiments.store.database import Result
from normsim.experiments.study.plan import Plan, PlannedCell
from normsim.models.chat import RunStopped
from normsim.plugins.objects import unpack_object

_VERSION = version("normsim")
_CONNECT_SECONDS = 10
# A worker that hears nothing for this long takes the run for dead, and makes no more calls.
_PATIENCE_SECONDS = 60


@contextmanager
def on_cluster(address: str, plan: Plan, accounts: Accounts, window: int | None) -> Iterator[Pool]:
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    run = f"normsim-{uuid.uuid4().hex}"
    files = {path: Path(path).read_bytes() for cell in plan.cells for path in cell.files}
    with client:
        objects = pack_objects(plan.cells)
        if not (threads := sum(client.nthreads().values())):
            accounts.notify(f"waiting for workers to join {address}")
        client.register_plugin(_Kit(files, objects), name=run)
        requests = Queue(run, client=client)
        server = threading.Thread(target=_serve, args=(requests, client, accounts), daemon=True)
        server.start()
        executor = client.get_executor(pure=False)

        def submit(cell: PlannedCell, seed: int) -> Future[Result]:
            outcome: Future[Result] = Future()

            def settle(played: Future[Result]) -> None:
                try:
                    outcome.set_result(played.result())
                except KilledWorker:
                    outcome.set_result(crashed(cell, seed, "on each Dask worker that tried it"))
                except Exception as error:
                    outcome.set_exception(error)

            executor.submit(_play, run, _VERSION, cell, seed).add_done_callback(settle)
            return outcome

        try:
            yield Pool(submit, window or max(2 * threads, 256))
        finally:
            if client.status == "running":
                requests.put([])
                server.join()
                client.unregister_worker_plugin(run)


class _Kit(WorkerPlugin):
    """Gives each Dask worker that joins the user's code and files, and a `Worker` to use them."""

    def __init__(self, files: Mapping[str, bytes], objects: Mapping[str, bytes]) -> None:
        self._files = files
        self._objects = objects

    def setup(self, worker: Any) -> None:
        self._folder = TemporaryDirectory(dir=worker.local_directory)
        for path, content in self._files.items():
            # A path such as packs/../mine.py opens only if each folder on its way exists.
            for folder in Path(path).parents:
                Path(self._copy_of(str(folder))).mkdir(parents=True, exist_ok=True)
            Path(self._copy_of(path)).write_bytes(content)
        for reference, packed in self._objects.items():
            unpack_object(reference, packed)
        self.worker = Worker(locate=self._copy_of)

    def _copy_of(self, path: str) -> str:
        """The copies keep their places relative to each other, since one may name another."""
        return str(Path(self._folder.name, *Path(os.path.normpath(path)).parts[1:]))

    def teardown(self, worker: Any) -> None:
        self._folder.cleanup()


def _play(run: str, needed: str, cell: PlannedCell, seed: int) -> Result:
    if needed != _VERSION:
        raise RunStopped(f"a worker has normsim {_VERSION}, and this run has {needed}")
    with ExitStack() as stack:

        @cache  # an episode that makes no call needs no queue
        def queues() -> list[Any]:
            opened = (Queue(name, client=get_client()) for name in (run, None))
            return [stack.enter_context(closing(queue)) for queue in opened]

        def exchange(request: bytes) -> bytes:
            requests, answers = queues()
            requests.put([answers.name, request])
            try:
                return bytes(answers.get(timeout=_PATIENCE_SECONDS))
            except TimeoutError:
                raise RunStopped("a worker lost touch with the run") from None

        result: Result = get_worker().plugins[run].worker.play(cell, seed, RemoteLedger(exchange))
    return result


def _serve(requests: Any, client: Any, accounts: Accounts) -> None:
    """Answer workers in order, so a restarted episode finds the calls of its first try."""
    while message := requests.get():
        answers, request = message
        with closing(Queue(answers, client=client)) as queue:
            queue.put(answer(accounts, request))
