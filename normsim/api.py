"""`normsim.run` and `normsim.load`."""

import warnings
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from normsim.errors import InputError
from normsim.experiments.runner.execute import execute
from normsim.experiments.store.tables import load_setting
from normsim.experiments.study.plan import Plan, make_plan
from normsim.experiments.study.spec import Source, read_study
from normsim.report.run import Run
from normsim.report.several_runs import Folder, open_runs
from normsim.report.terminal.progress import ProgressBar

MAX_WORKERS = 4096


def run(
    spec: Source,
    out: str | PathLike[str] | None = None,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    debug: bool = False,
) -> Run:
    """Run a study, or resume it.

    Args:
        spec: A built-in study's name, a YAML file's path, a run's folder, or a mapping, which may
            hold classes and functions wherever a file would have `file.py:Name`.
        out: The run's folder. By default, the folder given as `spec`, or `runs/NAME`.
        workers: How many episodes to play at a time.
        scheduler: The address of a Dask cluster to play on.
        debug: Play in this thread, and raise the first error.

    Returns:
        The run. If episodes failed or are missing, it warns, and its `complete` is False.

    Raises:
        InputError: For a mistake in the spec.
    """
    study = read_study(spec)
    plan = make_plan(study, study.run_folder(out))
    for notice in plan.notices:
        warnings.warn(notice, stacklevel=2)
    result, shortfall = run_plan(plan, out, workers, scheduler, debug)
    for warning in filter(None, [*result.measure_failures, shortfall]):
        warnings.warn(warning, stacklevel=2)
    return result


def load(folder: Folder | Iterable[Folder], *, trust_code: bool = False) -> Run:
    """Open a stored run. Its tables, such as `episodes` and `summary`, are DataFrames.

    Args:
        folder: A run's folder, or a list of them. Several runs share their tables, which gain a
            column `run`, and `contrasts` pairs them wherever they played the same environment.
        trust_code: If the run's setting is not built in, run its code, for its own figures and its
            class of record. Otherwise no code that the run names is loaded.

    Raises:
        InputError: If a folder is no run, or the runs are of different settings.
    """
    folders = [folder] if isinstance(folder, str | PathLike) else list(folder)
    for each in folders if trust_code else ():
        load_setting(Path(each))
    return open_runs(folders)


def run_plan(
    plan: Plan,
    out: str | PathLike[str] | None,
    workers: int | None,
    scheduler: str | None,
    debug: bool,
) -> tuple[Run, str]:
    """The run, and what it lacks to be complete, if anything."""
    if workers is not None and not 1 <= workers <= MAX_WORKERS:
        raise InputError(f"workers must be from 1 to {MAX_WORKERS:,}, got {workers}")
    folder = plan.study.run_folder(out)
    with ProgressBar(plan.study.name) as progress:
        stopped = execute(plan, folder, progress, workers, scheduler, debug)
    result = Run(folder)
    if result.complete:
        return result, ""
    reason = f"stopped: {stopped.rstrip('.')}. " if stopped else ""
    return result, (
        f"{reason}The run is incomplete, with {result.failed:,} episodes failed and "
        f"{result.missing:,} missing. Run it again to resume."
    )
