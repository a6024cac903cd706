"""The command line. Commands import what they need, so that `--help` is quick."""

import io
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from normsim.cli.arguments import (
    Debug,
    DryRun,
    Folder,
    Folders,
    Out,
    Overrides,
    Scheduler,
    TrustCode,
    Workers,
)
from normsim.cli.output import INCOMPLETE, end, plain_errors, say, wrap
from normsim.errors import InputError, require_extra
from normsim.messages import printable

if TYPE_CHECKING:
    from normsim.experiments.study.plan import Plan
    from normsim.experiments.study.spec import Study

_RESUMABLE = "what is done is stored; run it again to resume"

app = typer.Typer(
    help="Can an agent tell what a community enforces from what its members merely do?",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
support = typer.Typer(
    help="Scores of supportive dialogue, from your own files.", no_args_is_help=True
)
app.add_typer(support, name="support")


@app.command()
def run(
    study: Annotated[
        str,
        typer.Argument(
            metavar="STUDY|FILE.yaml|DIR", help="A built-in study, a spec, or a run to resume."
        ),
    ],
    out: Out = None,
    overrides: Overrides = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    dry_run: DryRun = False,
    debug: Debug = False,
    shard: Annotated[
        str | None,
        typer.Option(metavar="K/N", help="Play the Kth of N parts, with 1/N of the budget."),
    ] = None,
) -> None:
    """Run a study, or resume it, and print its means."""
    with plain_errors(debug, interrupted=_RESUMABLE):
        from normsim.experiments.study.spec import as_shard, read_study

        found = read_study(study, overrides or ())
        plan = _plan(found if shard is None else as_shard(found, shard), out)

        from normsim import api
        from normsim.report.terminal.summary import print_summary

        if dry_run:
            _print_estimate(plan, out)
            return
        result, shortfall = api.run_plan(plan, out, workers, scheduler, debug)
        for failure in result.measure_failures:
            say(f"warning: {failure}")
        print_summary(result)
        typer.echo(printable(f"Stored in {result.folder}."))
        if shortfall:
            end(shortfall, INCOMPLETE)


@app.command()
def merge(
    folder: Annotated[
        list[Path],
        typer.Argument(metavar="DIR...", help="A study's shards, or runs of other seeds."),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder for the whole run.")],
) -> None:
    """Join the parts of one study into a run that equals an unbroken one."""
    with plain_errors():
        from normsim.experiments.runner.merge import merge
        from normsim.report.run import Run

        merge(folder, out)
        whole = Run(out)
        typer.echo(printable(f"Stored {whole.ok:,} finished episodes in {out}."))
        if not whole.complete:
            lack = f"{whole.failed:,} episodes failed and {whole.missing:,} are missing"
            end(f"{lack}; `normsim run {out}` plays them", INCOMPLETE)


@app.command()
def bench(
    models: Annotated[
        list[str],
        typer.Option(
            "--model",
            metavar="M",
            help="PROVIDER:NAME, local:ORG/NAME, scripted or file.py:Class. Repeat it for a "
            "leaderboard, with a folder in DIR for each.",
        ),
    ],
    module: Annotated[
        str, typer.Option(metavar="X", help="A built-in module or file.py:Class.")
    ] = "none",
    out: Out = None,
    size: Annotated[str, typer.Option(help="full, or small for a fifth of the worlds.")] = "full",
    salt: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Draw a private set of worlds from this.")
    ] = None,
    overrides: Overrides = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    dry_run: DryRun = False,
    debug: Debug = False,
) -> None:
    """Score an agent on the benchmark, and write DIR/bench.json."""
    with plain_errors(debug, interrupted=_RESUMABLE):
        from normsim.bench import results, terminal
        from normsim.bench.agents import score_agent
        from normsim.bench.suite import make_suites

        # Every model is checked before the first is paid for.
        suites = make_suites(models, module, size, salt, overrides or (), out)
        plans = {folder: _plan(suite.study, folder) for folder, suite in suites.items()}
        for folder, plan in plans.items():
            results.check_folder(plan, folder)
        if dry_run:
            for folder, plan in plans.items():
                _print_estimate(plan, folder)
            return
        is_scored = [
            score_agent(suites[folder], plan, folder, workers, scheduler, debug, say)
            for folder, plan in plans.items()
        ]
        if len(suites) > 1:
            terminal.print_leaderboard(results.read_standings(list(suites)))
        if not all(is_scored):
            raise typer.Exit(INCOMPLETE)


@app.command()
def export(
    folder: Folders,
    table: Annotated[
        str,
        typer.Option(
            help="episodes, debates, messages, calls, summary, contrasts, sensitivity, claims, "
            "variance, or one of the setting's own. For the benchmark, leaderboard or differences."
        ),
    ] = "episodes",
    format: Annotated[
        str, typer.Option(help="csv, jsonl, parquet or latex; markdown for a leaderboard.")
    ] = "csv",
    measures: Annotated[
        list[str] | None,
        typer.Option(
            "--measure", metavar="NAME", help="Only this measure's statistics; repeatable."
        ),
    ] = None,
    trust_code: TrustCode = False,
) -> None:
    """Write one of a run's tables to standard output."""
    with plain_errors():
        from normsim.bench import export as bench_export
        from normsim.report.export import WITHOUT_SCORES, export
        from normsim.report.several_runs import open_runs

        if table in bench_export.TABLES:
            if measures:
                raise InputError(
                    f"--table {table} has only the benchmark's score, and no --measure"
                )
            typer.echo(bench_export.export(folder, table, format), nl=False)
            return
        if format == "parquet" and sys.stdout.isatty():
            raise InputError("Parquet is binary: send it to a file, as in `> episodes.parquet`")
        _check_code(folder, trust_code)
        found = open_runs(folder)
        typer.echo(export(found, table, format, measures or ()), nl=False)
        if table not in WITHOUT_SCORES:
            for caveat in found.caveats:
                say(caveat)


@app.command()
def report(
    folder: Folders,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.html|DIR", help="Where to write [default: the run's folder, or A-vs-B]."
        ),
    ] = None,
    trust_code: TrustCode = False,
) -> None:
    """Write DIR/report.html, and its figures as PDF and PNG in DIR/figures."""
    with plain_errors():
        from normsim.bench import report as bench_report
        from normsim.bench.results import read_standings
        from normsim.report.page.write import write_report
        from normsim.report.several_runs import open_runs

        if standings := read_standings(folder):
            typer.echo(printable(f"Wrote {bench_report.write_report(standings, folder, out)}."))
            return
        _check_code(folder, trust_code, is_drawn=True)
        typer.echo(printable(f"Wrote {write_report(open_runs(folder), out)}."))


@app.command()
def power(
    folder: Folder,
    measure: Annotated[str, typer.Option(metavar="NAME", help="The measure to compare.")],
    difference: Annotated[
        float, typer.Option(metavar="D", help="The smallest true difference worth finding.")
    ],
) -> None:
    """With a run as the pilot, say how many seeds each contrast needs, and at what cost."""
    with plain_errors():
        from normsim.report.run import Run
        from normsim.report.terminal.power import print_power

        print_power(Run(folder), measure, difference)


@app.command()
def play(
    study: Annotated[
        str | None,
        typer.Argument(
            metavar="[STUDY|FILE.yaml|bench]",
            help="Play this study's environment, or the benchmark.",
        ),
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="[default: at random; with --out, the study's first that you have not played]",
        ),
    ] = None,
    overrides: Overrides = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Store the episode in this run, new or not.")
    ] = None,
    participant: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who plays; needed with --out.")
    ] = None,
) -> None:
    """Take the newcomer's seat yourself, and learn the truth at the end."""
    left = "your replies are kept; run it again to go on" if out else "nothing was stored"
    with plain_errors(interrupted=left):
        from normsim.bench.people import play_bench
        from normsim.experiments.study.spec import read_study
        from normsim.settings.debate.play import play

        try:
            if study == "bench":
                play_bench(overrides or (), seed, out, participant)
            else:
                play(read_study(study or {}, overrides or ()), seed, out, participant)
        except EOFError:
            end(f"the input ended before the episode did: {left}", INCOMPLETE)


@app.command()
def serve(
    study: Annotated[
        str | None,
        typer.Argument(metavar="[STUDY|FILE.yaml]", help="Serve this study's environment."),
    ] = None,
    overrides: Overrides = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on. The server asks for no password.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    clients: Annotated[int, typer.Option(min=1, help="How many may play at a time.")] = 64,
    idle_timeout: Annotated[
        int, typer.Option(min=1, metavar="SECONDS", help="Free the seat of a silent client.")
    ] = 1800,
) -> None:
    """Offer the text game to OpenEnv's clients, each in a community of its own."""
    with plain_errors():
        require_extra("openenv", "normsim serve", "openenv")
        from normsim.experiments.study.spec import read_study
        from normsim.integrations import openenv_server

        found = read_study(study or {}, overrides or ())
        openenv_server.serve(found, host, port, clients, idle_timeout, typer.echo)


@app.command(name="list")
def list_names(
    study: Annotated[
        str | None, typer.Argument(metavar="[STUDY]", help="Print this study's spec instead.")
    ] = None,
) -> None:
    """List the studies, settings, modules, presets, voices, kinds of behaviour and plug-ins."""
    with plain_errors():
        from normsim.cli.listing import print_listing
        from normsim.experiments.study.spec import find_study

        if study:
            typer.echo(find_study(study).read_text("utf-8"), nl=False)
        else:
            print_listing()


@app.command()
def show(
    folder: Folder,
    episode: Annotated[int, typer.Argument(help="Its number, from 0.")],
    trust_code: TrustCode = False,
) -> None:
    """Print an episode beside its hidden truth."""
    with plain_errors():
        from normsim.experiments.store.database import Store
        from normsim.experiments.store.tables import StoredRun
        from normsim.report.console import console
        from normsim.report.view import find_view

        _check_code([folder], trust_code, is_drawn=True)
        with Store(folder) as store:
            stored = StoredRun(store)
            found = stored.find(episode)
            heading = found.heading() | {"backbone": found.backbone}
            if found.participant:
                heading["participant"] = found.participant
            told = (f"{key}: {value}" for key, value in heading.items() if value is not None)
            typer.echo(wrap(", ".join(told)))
            if found.status != "ok":
                end(f"it failed: {found.error}" if found.error else "it has not run", INCOMPLETE)
            find_view(stored.setting).print_episode(stored.record(found), console())


@support.command()
def force(
    file: Annotated[Path, typer.Argument(help="JSON Lines: guided turns and their baselines.")],
) -> None:
    """Print the Protocol Leverage Force of guided replies, as JSON."""
    with plain_errors():
        from normsim.settings.companion.force import force_of_file

        typer.echo(json.dumps(force_of_file(file), indent=2))


@support.command()
def rasch(
    file: Annotated[Path, typer.Argument(help="A CSV of agent,judge,item,score.")],
) -> None:
    """Part each agent's quality from each judge's severity, and print both as JSON."""
    with plain_errors():
        from normsim.settings.companion.rasch import rasch_of_file

        typer.echo(json.dumps(rasch_of_file(file), indent=2))


@support.command()
def dialogues(
    folder: Folder,
    case: Annotated[str, typer.Option(help="average, worst or mixed.")] = "mixed",
    where: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE", help="Only this level of the grid; repeatable."),
    ] = None,
    min_depth: Annotated[float, typer.Option(help="Only dialogues that earned this depth.")] = 0,
) -> None:
    """Write a companion run's dialogues to standard output, as chat-format fine-tuning data."""
    with plain_errors():
        from normsim.report.run import Run
        from normsim.settings.companion.report.tuning import tuning_data

        data = tuning_data(Run(folder), case, where or (), min_depth)
        typer.echo(data.lines, nl=False)
        say(data.account)


def _plan(study: "Study", out: Path | None) -> "Plan":
    from normsim.experiments.study.plan import make_plan

    plan = make_plan(study, study.run_folder(out))
    for notice in plan.notices:
        say(f"warning: {notice}")
    return plan


def _check_code(folders: list[Path], is_trusted: bool, is_drawn: bool = False) -> None:
    from normsim.experiments.store.tables import code_needed, load_setting

    for folder in folders:
        if is_trusted:
            load_setting(folder)
        elif setting := code_needed(folder, is_drawn):
            say(
                f"Some of the setting's own tables or views need --trust-code, which runs {setting}"
            )


def _print_estimate(plan: "Plan", out: Path | None) -> None:
    from normsim.experiments.runner.estimate import estimate
    from normsim.experiments.study.uses import list_uses
    from normsim.report.terminal.summary import print_estimate

    for line in list_uses(plan):
        typer.echo(wrap(line))
    print_estimate(estimate(plan, plan.study.run_folder(out)), plan.unmetered)


def main() -> None:
    # A model's words may hold characters that the terminal's encoding lacks.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    app(prog_name="normsim")
