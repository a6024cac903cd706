"""`normsim.run` and `normsim.load`."""

import warnings
from os import PathLike
from pathlib import Path

from normsim.errors import InputError
from normsim.experiments.plan import Plan, make_plan
from normsim.experiments.runner import execute
from normsim.experiments.spec import Source, read_study
from normsim.report.run import Run
from normsim.report.terminal import ProgressBar

MAX_WORKERS = 4096


def run(
    spec: Source,
    out: str | PathLike[str] | None = None,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    debug: bool = False,
) -> Run:
    """Run a built-in study, a YAML file or a dict, or resume it in `out` (`runs/NAME`).

    Raises `normsim.InputError` for a mistake in the spec. A run with episodes that failed or are
    missing is returned with a warning, and its `complete` is False.
    """
    plan = make_plan(read_study(spec))
    for notice in plan.notices:
        warnings.warn(notice, stacklevel=2)
    result, shortfall = run_plan(plan, out, workers, scheduler, debug)
    if shortfall:
        warnings.warn(shortfall, stacklevel=2)
    return result


def load(folder: str | PathLike[str]) -> Run:
    """Open a stored run. Its tables, such as `episodes` and `summary`, are DataFrames."""
    return Run(folder)


def folder_for(plan: Plan, out: str | PathLike[str] | None) -> Path:
    return Path("runs", plan.study.name) if out is None else Path(out)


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
    folder = folder_for(plan, out)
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
