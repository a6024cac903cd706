"""Running a plan: only what is missing or failed, with every result stored as it comes."""

import gc
import platform
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from importlib.metadata import PackageNotFoundError, version
from itertools import islice
from pathlib import Path
from typing import Protocol

from normsim.errors import require_extra
from normsim.experiments.runner import pools
from normsim.experiments.runner.budget import Accounts, update_prices
from normsim.experiments.runner.recovery import Suspects, fail_damaged
from normsim.experiments.runner.worker import finish
from normsim.experiments.setting import SETTINGS, Data
from normsim.experiments.store.database import Result, Store, StoredCell, read_meta
from normsim.experiments.store.history import adopt
from normsim.experiments.store.identity import Identities
from normsim.experiments.store.inputs import keep_files
from normsim.experiments.store.stored_setting import outline_of
from normsim.experiments.store.tables import StoredRun, use_setting
from normsim.experiments.study.plan import Plan, PlannedCell
from normsim.experiments.study.upgrades import NO_PART_IN_PLAY
from normsim.experiments.study.user_measures import score_user_measures
from normsim.experiments.study.uses import list_uses
from normsim.files.text import file_digest
from normsim.models.chat import RunStopped
from normsim.plugins import source_digest

_PACKAGES = ("normsim", "numpy", "langchain-core", "langchain-openai", "torch", "transformers")


class Progress(Protocol):
    def start(self, done: int, total: int) -> None: ...

    def advance(self, result: Result) -> None: ...

    def notify(self, text: str) -> None: ...


def execute(
    plan: Plan,
    folder: Path,
    progress: Progress,
    workers: int | None = None,
    scheduler: str | None = None,
    debug: bool = False,
) -> str | None:
    """Returns why the run stopped early, or None if it went through every episode."""
    if scheduler:
        require_extra("cluster", "--scheduler", "distributed")
    # Before the store is opened for writing, which would take it out of an older version's reach.
    if (plan := plan.for_folder(folder)).is_kept:
        _score_kept(plan, folder, debug)
        return None
    with Store(folder, write=True) as store:
        fail_damaged(store, progress.notify)
        plan = plan.for_folder(folder)
        waiting = plan.waiting(store.is_done)
        entries = {m.model_dump_json(): m for cell in plan.cells for m in plan.models(cell)}
        update_prices(store, entries.values())
        lineages = {cell.digest: cell.lineage for cell in plan.cells}
        accounts = Accounts(store, plan.study.budget, progress.notify, lineages)
        for line in list_uses(plan) if waiting else ():
            progress.notify(line)
        suspects = Suspects(store, waiting)
        if suspects.last_ran:
            progress.notify(f"the last run died while it ran {suspects.last_ran}")
        place: AbstractContextManager[pools.Pool]
        if scheduler and waiting and not debug:
            from normsim.experiments.runner.cluster import on_cluster

            place = on_cluster(scheduler, plan, accounts, workers)
        else:
            place = pools.on_this_machine(plan, waiting, accounts, suspects, workers, debug)
        # The models are set up first, so that a mistake in one leaves the stored plan as it was.
        with place as pool, suspects.watching():
            adopt(store, plan.adoptions)
            _store_plan(plan, store, _keep_inputs(plan, folder, progress))
            _score_again(plan, store)
            progress.start(plan.size - len(waiting), plan.size)
            is_local = any(entry.is_local for entry in entries.values())
            with _settled_heap(is_local) if pool.makes_calls else nullcontext():
                _drive(pool, iter(waiting), store, accounts, progress)
        if plan.measures:
            score_user_measures(StoredRun(store), plan.measures, debug)
        return accounts.stopped


def _score_again(plan: Plan, store: Store) -> None:
    """A user's setting with revisions may have been edited, and a reader will not run it."""
    setting = plan.study.setting
    if plan.study.setting_reference not in SETTINGS and setting.CELL.REVISIONS:
        stored = StoredRun(store)
        for episode in (episode for episode in stored.planned if episode.status == "ok"):
            store.save(finish(setting, episode.id, stored.record(episode), with_tables=True))


def _score_kept(plan: Plan, folder: Path, debug: bool) -> None:
    """Give a run that is never played again the study's present claims and measures."""
    study, headings = plan.study, [measure.heading() for measure in plan.measures]
    meta = read_meta(folder)
    use_setting(meta, study.setting)  # its file may have moved since
    if (study.data, headings) == (plan.past.spec, meta["measures"]):
        return
    with Store(folder, write=True) as store:
        inputs = store.meta()["inputs"]
        given = {k: v for k, v in study.with_paths(str).items() if k in NO_PART_IN_PLAY}
        played = {k: v for k, v in inputs["spec"].items() if k not in NO_PART_IN_PLAY}
        inputs["spec"] = played | given
        store.set_meta({"spec": study.data, "inputs": inputs, "measures": headings})
        score_user_measures(StoredRun(store), plan.measures, debug)


@contextmanager
def _settled_heap(needs_memory: bool) -> Iterator[None]:
    """Spare the collector the imported libraries: going through them stalls every thread."""
    if needs_memory:
        gc.collect()  # slow, but the last run's garbage may hold a model's weights
    gc.freeze()
    try:
        yield
    finally:
        gc.collect()  # quick, while it sees only this run's objects
        gc.unfreeze()


def _drive(
    pool: pools.Pool,
    waiting: Iterator[tuple[PlannedCell, int]],
    store: Store,
    accounts: Accounts,
    progress: Progress,
) -> None:
    running: set[Future[Result]] = set()

    def collect() -> None:
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            running.remove(future)
            try:
                result = future.result()
            except RunStopped as stop:
                accounts.stop(str(stop))
            except Exception as error:
                accounts.stop(f"a worker failed: {type(error).__name__}: {error}".splitlines()[0])
            else:
                store.save(result)
                progress.advance(result)

    try:
        while True:
            if not accounts.stopped:
                for cell, seed in islice(waiting, pool.window - len(running)):
                    running.add(pool.submit(cell, seed))
            if not running:
                return
            collect()
    except RunStopped as stop:
        accounts.stop(str(stop))
    except BaseException as error:
        accounts.stop("the run was interrupted")
        if isinstance(error, KeyboardInterrupt) and pool.makes_calls:
            progress.notify("storing the calls in flight; press Ctrl-C again to abandon them")
        # What is being paid for must reach the store before it closes.
        while running and pool.makes_calls:
            with suppress(OSError):
                collect()
        raise


def _keep_inputs(plan: Plan, folder: Path, progress: Progress) -> Data:
    paths = [path for cell in plan.cells for path in cell.files]
    paths += [str(measure.file) for measure in plan.measures if measure.file]
    copies = keep_files(folder, paths, progress.notify)
    return {
        "spec": plan.study.with_paths(lambda path: copies.get(path, path)),
        "files": {copy: file_digest(folder / copy) for copy in copies.values()},
    }


def _store_plan(plan: Plan, store: Store, inputs: Data) -> None:
    study = plan.study
    keys = [cell.keys for cell in plan.cells]
    is_own = study.setting_reference not in SETTINGS
    meta = {
        "name": study.name,
        "setting": study.setting_reference,
        "setting_digest": source_digest(study.setting_reference) if is_own else None,
        "outline": outline_of(study.setting, study.data, study.spec.factors, keys),
        "digests": [cell.digest for cell in plan.cells],
        "shard": study.shard,
        "spec": study.data,
        "inputs": inputs,
        "factors": study.spec.factors,
        "revisions": study.setting.revisions,
        "requests": plan.requests,
        "environments": Identities(study.setting_reference).of_environments(keys),
        "measures": [measure.heading() for measure in plan.measures],
        "measure_failures": {},
        "without_measures": plan.without_measures,
        "notices": plan.notices,
        "versions": _versions(),
    }
    played = {cell.episode_id(seed) for cell, seed in plan.episodes()}
    store.replace_plan(
        meta,
        [StoredCell(cell.labels, cell.backbone, cell.keys) for cell in plan.cells],
        (
            (index, cell.episode_id(seed), seed)
            for seed in study.spec.seeds
            for index, cell in enumerate(plan.cells)
            if cell.episode_id(seed) in played
        ),
    )


def _versions() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for package in _PACKAGES:
        with suppress(PackageNotFoundError):
            versions[package] = version(package)
    return versions
