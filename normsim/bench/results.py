"""A finished benchmark's result, as `bench.json` holds it."""

import json
from collections import Counter
from collections.abc import Sequence
from datetime import date
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from normsim.bench.ceiling import play_ceiling, with_ceiling
from normsim.bench.scoring import (
    PARTS,
    EpisodeScore,
    count_losses,
    score_episode,
    shares_lost,
    summarise,
    why_no_score,
)
from normsim.bench.suite import CELLS, GRID, TRACKS, VERSION, Suite
from normsim.errors import InputError
from normsim.experiments.cell import SCRIPTED, Data
from normsim.experiments.store.database import FILE as DATABASE
from normsim.experiments.store.database import Store
from normsim.experiments.store.identity import identity_digest
from normsim.experiments.store.tables import HUMAN, USAGE
from normsim.experiments.study.plan import Plan
from normsim.models.entry import ModelEntry
from normsim.plugins import readable
from normsim.report import credit, words
from normsim.report.run import Run
from normsim.report.several_runs import name_runs
from normsim.settings.debate.cell import DebateCell

FILE = "bench.json"
_NEEDED = ("citation", "entry", "by_seed", "worlds", "changes", "lost", "author", *PARTS, *USAGE)


class Played(NamedTuple):
    """The seeds of a run on which every cell was played, and what else its episodes say."""

    scores: dict[tuple[str, int], EpisodeScore]
    facts: Data


class Standing(NamedTuple):
    """A folder's result, or else why it has none."""

    name: str
    result: Data
    reason: str = ""
    is_outdated: bool = False  # whether it was played on another version of the benchmark


def read_played(run: Run, by_people: bool = False) -> Played:
    """The episodes of the run's agent, or those of its participants."""
    scores, rows, losses, usage = {}, [], [], Counter[str]()
    with run.open() as stored:
        keys = stored.cell_keys()
        finished = [
            e for e in stored.planned if e.status == "ok" and bool(e.participant) == by_people
        ]
        cells = Counter(episode.seed for episode in finished)
        for episode in sorted(finished, key=lambda episode: episode.number):
            if cells[episode.seed] == len(CELLS):
                measures, debates = stored.measures(episode), stored.debate_rows(episode)
                cell, used = keys[episode.cell]["track"], stored.usage(episode)
                scores[cell, episode.seed] = score_episode(cell, measures, debates)
                rows.append(measures)
                losses.append(count_losses(measures, debates, used, episode.backbone == SCRIPTED))
                usage.update({name: n for name, n in used.items() if n is not None})
    facts = {
        "author": credit.joined(row["author"] for row in rows),
        "respondent": credit.joined(row["respondent"] for row in rows),
        "lost": shares_lost(losses),
        **{name: usage.get(name) for name in USAGE},
        "versions": run.versions,
    }
    return Played(scores, facts)


def make_result(suite: Suite, played: Played, plan: Plan | None) -> Data:
    """What `bench.json` holds, for the agent of the plan, or without one for people."""
    seeds = list(suite.study.spec.seeds if plan else dict.fromkeys(s for _, s in played.scores))
    scores = {(cell, seed): played.scores[cell, seed] for seed in seeds for cell in CELLS}
    result = {
        "version": suite.version,
        **(_player(plan) if plan else {"entry": "people", "backbone": HUMAN, "aids": {}}),
        **with_ceiling(summarise(scores), play_ceiling(suite.study, seeds)),
        "size": suite.size if plan and "seeds" not in suite.changes else None,
        "seeds": len(seeds),
        "salted": suite.is_salted or not plan,
        "worlds": identity_digest(seeds[0])[:8],
        "changes": suite.changes,
        **played.facts,
        "date": date.today().isoformat(),
    }
    return {"citation": citation(result)} | result


def _player(plan: Plan) -> Data:
    """Who played, and all that helped a model beyond the benchmark's own prompts."""
    planned = plan.cells[0]
    cell = plan.prepared[planned.digest]
    assert isinstance(cell, DebateCell)
    [seat] = cell.seats.values()
    options = seat.options
    aids = {
        "module": options.module != "none" and readable(options.module),
        "prompt": options.prompt and seat.prompts.system,
        "request": options.request and seat.prompts.request,
        "enforce": options.enforce,
    }
    aids = {name: value for name, value in aids.items() if value}
    entry = "aided model" if aids else "plain model"
    if "agent" not in cell.roles:
        entry = "scripted" if options.model == SCRIPTED else "own agent"
    return {
        "entry": entry,
        "backbone": planned.backbone,
        "aids": aids,
        "agent": plan.study.spec.agent,
        "models": {
            role: model.model_dump(mode="json", exclude_defaults=True)
            for role, model in cell.roles.items()
        },
        "files": {Path(path).name: digest for path, digest in planned.files.items()},
    }


def aids_in_words(result: Data) -> str:
    """As in "with the module evidence and a prompt of its own"; nothing for a plain model."""
    phrases = {
        "module": f"the module {result['aids'].get('module')}",
        "prompt": "a prompt of its own",
        "request": "a request of its own",
        "enforce": "its posts edited by the composer",
    }
    listed = words.listed([phrases[aid] for aid in result["aids"]])
    return listed and f"with {listed}"


def settings_in_words(result: Data) -> str:
    """The model's settings and the agent's options that are neither defaults nor aids."""
    given = result.get("models", {}).get("agent", {}) | result.get("agent", {})
    # Where a model runs and what it costs are not how it was asked.
    unsaid = {*ModelEntry.model_fields, "cache_gb", "model", "module", *result["aids"]}
    return words.describe({key: value for key, value in given.items() if key not in unsaid})


def citation(result: Data) -> str:
    """One sentence that says who scored what, on which test."""
    settings = settings_in_words(result)
    who = " ".join(filter(None, [result["backbone"], settings and f"({settings})"]))
    bounds = "" if result["low"] is None else f" [{result['low']:z.1f}, {result['high']:z.1f}]"
    return (
        f"{' '.join(filter(None, [who, aids_in_words(result)]))} scores {result['score']:z.1f}"
        f"{bounds} on normsim bench {result['version']}, where the ceiling is "
        f"{result['ceiling']:.1f} ({words.count(result['seeds'], 'seed')} of "
        f"{'private' if result['salted'] else 'public'} worlds)."
    )


def write_result(result: Data, folder: Path) -> Path:
    """Write `bench.json` into the run's folder, and return its path."""
    draft = folder / f".{FILE}"
    draft.write_text(json.dumps(result, indent=2) + "\n", encoding="utf-8")
    return draft.replace(folder / FILE)


def check_folder(plan: Plan, folder: Path) -> None:
    """Refuse a folder whose score the plan would replace by another. More seeds are fine."""
    if plan.is_kept:
        raise InputError(f"{folder} was played by another version of normsim; give a new --out")
    if not (folder / FILE).exists():
        return
    old, seeds = _read_file(folder), plan.study.spec.seeds
    if _is_current(old) and (folder / DATABASE).is_file():
        with Store(folder) as store:
            unplayed = {seed for _, seed in plan.waiting(store.is_done)}
        if len(seeds) >= old["seeds"] and unplayed.isdisjoint(seeds[: old["seeds"]]):
            return
    raise InputError(f"{folder} holds the score of another agent, test or size; give a new --out")


def read_standings(folders: Sequence[Path]) -> list[Standing]:
    """Each folder's standing, or none at all unless every folder is of the benchmark."""
    is_bench = (
        (f / FILE).is_file() or ((f / DATABASE).is_file() and Run(f).spec.get("grid") == GRID)
        for f in folders
    )
    return list(map(_standing, name_runs(folders), folders)) if all(is_bench) else []


def _standing(name: str, folder: Path) -> Standing:
    run = Run(folder) if (folder / DATABASE).is_file() else None
    if not (folder / FILE).is_file():
        assert run
        unfinished = "There is no score until the command that began the run has finished it."
        is_whole = run.complete and run.factors  # a folder of people alone has no factors
        reason = is_whole and why_no_score(read_played(run).facts["lost"])
        return Standing(name, {}, reason or unfinished)
    result = _read_file(folder)
    if not _is_current(result):
        reason = f"Its score is of version {result['version']}, which should not be cited."
        return Standing(name, {}, f"{reason} Today's benchmark is version {VERSION}.", True)
    if run and result.get("agent", run.spec["agent"]) != run.spec["agent"]:
        return Standing(name, {}, f"Its {FILE} is of an agent that the run no longer plays.")
    return Standing(name, result)


def _is_current(result: Data) -> bool:
    """Whether it is of today's version of the benchmark, modified or not."""
    return bool(result["version"].partition("-")[0] == VERSION)


def _read_file(folder: Path) -> Data:
    try:
        result: Data = json.loads((folder / FILE).read_bytes())
        if _is_current(result):
            itemgetter(*_NEEDED)(result), itemgetter(*TRACKS)(result["tracks"]), citation(result)
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(f"{folder / FILE} is not as `normsim bench` wrote it") from None
    return result
