"""What `normsim run` prints: a run's means and verdicts, or the estimate of its cost."""

from collections import Counter
from collections.abc import Sequence

import pandas as pd
from rich.console import Console

from normsim.experiments.runner.estimate import Estimate, Usage
from normsim.report import words
from normsim.report.analysis.cells import distinct_episodes
from normsim.report.analysis.ranking import ranking
from normsim.report.console import console, print_indented, print_table, say
from normsim.report.results import Results
from normsim.report.tables.statistics import claims_table
from normsim.report.tables.table import Entry, Table
from normsim.report.view import View, find_view

_ERRORS_SHOWN = 5
_MEASURES_RANKED = 2
_MISHAPS = {
    "truncated": "Replies cut off at a limit on tokens, and scored as they stood",
    "refused": "Replies that the model or a content filter refused, scored as they stood",
    "unanswered": "Requests that timed out or were lost, charged at an estimate",
}


def print_summary(run: Results) -> None:
    out, view = console(), find_view(run.setting)
    table = view.summary(run)
    backbones = ", ".join(dict.fromkeys(cell.backbone for cell in run.cells))
    shared = f", with {run.shared_agent}" if run.shared_agent else ""
    say(out, f"{run.name}, played by {backbones}{shared}", style="bold")
    print_table(out, table)
    say(out, *run_notes(run, table.takes_caveats))
    if run.claims.empty:
        _print_overall(out, run, view)
    for says, measure, verdict, n, _, effect, _ in claims_table(_controls_first(run), {}).rows:
        level = f" ({says.detail})" if says.detail else ""
        effect_size = f"{effect.text} {effect.detail}".strip()
        grounds = f"{measure.text} {effect_size}, n = {n.text}" if effect.text else ""
        say(out, f"\n{verdict.text}: {says.text}{level}", style="bold")
        print_indented(out, "; ".join(filter(None, [grounds, verdict.detail])))


def _print_overall(out: Console, run: Results, view: View) -> None:
    """Where agents met several environments, no row of the table says which did best."""
    cells = [cell for cell in run.cells if not cell.is_human]
    if min(len({cell.agent for cell in cells}), len({cell.place for cell in cells})) > 1:
        for measure in view.leading(run)[:_MEASURES_RANKED]:
            say(out, f"\n{measure}, overall", style="bold")
            print_indented(out, " ".join(ranking(cells, measure, measure in view.LOWER_IS_BETTER)))


def _controls_first(run: Results) -> pd.DataFrame:
    """The run's verdicts, so ordered that the last screen shows what the study is about."""
    claims = run.spec.get("claims", ())
    controls = {claim.get("control") for claim in claims} - {None}
    is_finding = {n: claim.get("name") not in controls for n, claim in enumerate(claims, 1)}
    return run.claims.sort_values("claim", key=lambda n: n.map(is_finding), kind="stable")


def print_estimate(estimate: Estimate, unmetered: Sequence[str] = ()) -> None:
    """`unmetered` names the user's code, which may call models where normsim cannot see."""
    out, left, total = console(), estimate.episodes - estimate.done, Usage()
    say(out, f"{estimate.episodes:,} episodes: {estimate.done:,} done, {left:,} to run")
    for usage in estimate.usage.values():
        total.add(usage)
    usages = [*estimate.usage.values(), total]
    numbers = {
        name.replace("_", " "): [Entry(words.whole(getattr(usage, name))) for usage in usages]
        for name in ("calls", "input_tokens", "output_tokens")
    }
    numbers["dollars"] = [
        Entry("unknown" if unmetered and usage.dollars == 0 else words.dollars(usage.dollars))
        for usage in usages
    ]
    print_table(out, Table({"model": [*map(Entry, estimate.usage), Entry("total")]}, numbers))
    if total.dollars is None:
        say(
            out,
            "For dollars, give each model its price for a million tokens, as in",
            """  --set 'models.m={name: "openai:NAME", price: {input: 1, output: 5}}'""",
            "  --set agent.model=m",
        )
    say(out, *estimate.notes)
    if unmetered:
        say(
            out,
            f"Not counted: any calls that {', '.join(unmetered)} makes by itself, outside the "
            "`model` that normsim gives it.",
        )
    elif left and not total.calls:
        say(out, "No backbone or module in these episodes calls a model.")


def run_notes(run: Results, with_caveats: bool = True) -> list[str]:
    """What a run cost and what went wrong in it, whichever scores are shown."""
    notes = [*(run.caveats if with_caveats else ()), *find_view(run.setting).warnings(run)]
    totals = run.totals
    if totals.calls or totals.unanswered:
        cached = f" ({totals.cached_tokens:,} from a cache)" if totals.cached_tokens else ""
        guessed = f" (estimated for {totals.estimated:,} calls)" if totals.estimated else ""
        cost = f", {words.dollars(totals.dollars)}" if totals.dollars is not None else ""
        notes.append(
            f"{totals.calls:,} calls, {totals.input_tokens:,} tokens in{cached} and "
            f"{totals.output_tokens:,} out{guessed}{cost}."
        )
    notes += [f"{what}: {n:,}." for name, what in _MISHAPS.items() if (n := getattr(totals, name))]
    for measure, phrase in run.setting.COUNTED.items():
        if count := sum((cell.scores[measure] > 0).sum() for cell in run.cells):
            notes.append(f"{phrase}: {count:,}. The column {measure} shows which.")
    if run.unplanned:
        paid = " Any calls that they made are in the totals." if totals.calls else ""
        notes.append(
            f"{run.unplanned:,} episodes of an earlier spec are kept, and not counted.{paid}"
        )
    if run.failed:
        errors = Counter(e.error for e in distinct_episodes(run.cells) if e.error)
        notes += [f"{count} failed: {error}" for error, count in errors.most_common(_ERRORS_SHOWN)]
        notes.append("--debug stops at the first error, with its traceback.")
    return notes
