"""`normsim bench`: an agent plays the benchmark."""

from collections.abc import Callable
from pathlib import Path

from normsim.api import run_plan
from normsim.bench import results, terminal
from normsim.bench.ceiling import play_ceiling
from normsim.bench.scoring import why_no_score
from normsim.bench.suite import Suite
from normsim.experiments.study.plan import Plan
from normsim.report.terminal.summary import run_notes


def score_agent(
    suite: Suite,
    plan: Plan,
    folder: Path,
    workers: int | None,
    scheduler: str | None,
    debug: bool,
    warn: Callable[[str], None],
) -> bool:
    """Play one agent's benchmark and print its score. Returns whether it has one."""
    if suite.changes:  # the ideal agent may refuse them, which must not come after the bill
        play_ceiling(suite.study, suite.study.spec.seeds)
    run, shortfall = run_plan(plan, folder, workers, scheduler, debug)
    for failure in run.measure_failures:
        warn(f"warning: {failure}")
    if shortfall:
        reason = (
            f"{shortfall} There is no score until this same command has finished every episode."
        )
    else:
        played = results.read_played(run)
        reason = why_no_score(played.facts["lost"])
    if reason:
        for note in (*run_notes(run), f"{folder}: {reason}"):
            warn(note)
        return False
    result = results.make_result(suite, played, plan)
    path = results.write_result(result, folder)
    terminal.print_result(result, [*run_notes(run), f"Wrote {path}."])
    return True
