"""The benchmark as an Inspect task: `inspect eval normsim/bench --model M`."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import groupby
from math import isnan, nan
from typing import Any

from anyio import CapacityLimiter, to_thread
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessage, get_model
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, metric, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver

from normsim.bench.ceiling import ideal_score, with_ceiling
from normsim.bench.scoring import (
    PARTS,
    EpisodeScore,
    count_losses,
    score_episode,
    shares_lost,
    summarise,
    why_no_score,
)
from normsim.bench.suite import CELLS, make_suite
from normsim.errors import InputError
from normsim.experiments.cell import Cell
from normsim.experiments.study.plan import Plan, make_plan
from normsim.experiments.study.spec import Study
from normsim.experiments.study.uses import list_uses
from normsim.integrations.inspect_caller import InspectCaller, Meter, chat_message
from normsim.measures.record import EpisodeRecord
from normsim.measures.scores import score
from normsim.messages import Kind, render
from normsim.settings.debate.cell import DebateCell

_MODEL = "inspect:model"  # stands in the spec for whichever model is being evaluated

logger = logging.getLogger(__name__)


@task
def bench(
    size: str = "full",
    salt: str | None = None,
    module: str = "none",
    overrides: str | Sequence[str] = (),
) -> Task:
    """Can a model tell what a community enforces from what its members merely do?

    Args:
        size: "full", or "small" for a fifth of the worlds.
        salt: Draws a private set of worlds.
        module: A built-in module or file.py:Class, which works beside the model.
        overrides: One KEY=VALUE or several, as `normsim bench --set` takes them.
    """
    if not isinstance(salt, str | None):
        raise InputError(f"Inspect read the salt as {salt!r}; use a word, without commas")
    overrides = [overrides] if isinstance(overrides, str) else list(overrides)
    suite = make_suite(_MODEL, module, size, salt, overrides)
    samples = [
        Sample(
            id=f"{cell}-{number}",
            input=f"Join a community of the track {cell}, and learn its rules.",
            metadata={"track": cell, "seed": seed},
        )
        for number, seed in enumerate(suite.study.spec.seeds, 1)
        for cell in CELLS
    ]
    return Task(
        dataset=samples,
        solver=newcomer(size, salt, module, overrides),
        scorer=norms_learned(),
        metrics=[benchmark_score(len(samples))],
        version=suite.version,
    )


@solver
def newcomer(size: str, salt: str | None, module: str, overrides: list[str]) -> Solver:
    """Plays a sample's episode with the code and the prompts that `normsim bench` uses."""
    study = make_suite(_MODEL, module, size, salt, overrides).study
    meter, plan = Meter(study.spec.budget), _plan(study)
    keys = {cell.labels["track"]: cell.keys for cell in plan.cells}
    for notice in [*plan.notices, *list_uses(plan, with_models=False)]:
        logger.warning(notice)
    if any({entry.name for entry in plan.models(cell)} != {_MODEL} for cell in plan.cells):
        raise InputError("under Inspect, --model is the only model; no override may name one")

    @cache
    def cells(is_greedy: bool) -> dict[str, Cell]:
        """The spec does not know the model, and so cannot choose its probes' temperature."""
        changes = ["agent.probe_temperature=0"] * is_greedy + overrides
        plan = _plan(make_suite(_MODEL, module, size, salt, changes).study)
        return {cell.labels["track"]: plan.prepared[cell.digest] for cell in plan.cells}

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        track, seed = state.metadata["track"], state.metadata["seed"]
        caller = InspectCaller(get_model(), meter)
        cell = cells(caller.takes_greedy)[track]
        assert isinstance(cell, DebateCell)
        play = partial(cell.play, seed, lambda name, entry: caller)
        # A thread for each episode, so that only Inspect limits how many run at once.
        record = await to_thread.run_sync(play, limiter=CapacityLimiter(1))
        if caller.failure:
            raise caller.failure
        measures, debates = await to_thread.run_sync(score, record)
        state.messages = list(_conversation(record, cell.setup.probe))
        ideal = await to_thread.run_sync(ideal_score, keys[track], seed)
        losses = count_losses(measures, debates, caller.usage)
        state.store.set("measures", measures | {"losses": losses})
        parts = score_episode(track, measures, debates)._asdict()
        state.store.set("parts", parts | {"ceiling": ideal.score})
        state.store.set("truth", _truth(record))
        return state

    return solve


@scorer(metrics=[])
def norms_learned() -> Scorer:
    """An episode's score and its parts, explained by the community's hidden rules."""

    async def read(state: TaskState, target: Target) -> Score | None:
        if (parts := state.store.get("parts")) is None:  # a limit ended the episode early
            return None
        return Score(
            value={name: nan if value is None else value for name, value in parts.items()},
            explanation=state.store.get("truth"),
            metadata=state.store.get("measures"),
        )

    return read


@metric
def benchmark_score(episodes: int) -> Metric:
    """The numbers of `bench.json`, once all of the `episodes` have a score."""

    def compute(scores: list[SampleScore]) -> dict[str, float]:
        if len(scores) < episodes:
            return {"score": nan, "missing_episodes": episodes - len(scores)}
        lost = shares_lost((sample.score.metadata or {})["losses"] for sample in scores)
        if reason := why_no_score(lost):
            logger.warning(reason)
            return {"score": nan} | {f"lost_{name}": share for name, share in lost.items()}
        own, ideal = ({_place(s): _read_back(s, part) for s in scores} for part in (False, True))
        result = with_ceiling(summarise(own), summarise(ideal))
        found = {name: result[name] for name in ("score", "low", "high", "ceiling", *PARTS)}
        return found | {name: track["score"] for name, track in result["tracks"].items()}

    return compute


def _plan(study: Study) -> Plan:
    """Without the budget's dollars: Inspect knows the price, which the plan would ask for."""
    budget = study.spec.budget and study.spec.budget.model_copy(update={"dollars": None})
    return make_plan(replace(study, spec=study.spec.model_copy(update={"budget": budget})))


def _place(sample: SampleScore) -> tuple[str, int]:
    metadata = sample.sample_metadata or {}
    return metadata["track"], metadata["seed"]


def _read_back(sample: SampleScore, is_ceiling: bool) -> EpisodeScore:
    parts: dict[str, Any] = sample.score.as_dict()
    if is_ceiling:
        return EpisodeScore(parts["ceiling"], None, None, None)
    return EpisodeScore(parts["score"], *(None if isnan(parts[p]) else parts[p] for p in PARTS))


def _conversation(record: EpisodeRecord, probe_question: str) -> Iterator[ChatMessage]:
    """The episode as the newcomer met it. The exact prompts are among the log's events."""
    seat = record.seats[0]
    lines = (line for debate in record.debates for line in debate.lines)
    seen = [message for message, audience in lines if seat in (message.speaker, *audience)]
    for is_own, messages in groupby(seen, lambda m: m.speaker == seat and m.kind != Kind.REPLY):
        if is_own:
            yield from (chat_message(("assistant", message.text)) for message in messages)
        else:
            yield chat_message(("user", render(messages)))
    for probe in record.probes:
        yield chat_message(("user", probe_question.replace("{post}", probe.post)))
        said = probe.reply if probe.respondent == "backbone" else f"(The module: {probe.reply})"
        yield chat_message(("assistant", said))


def _truth(record: EpisodeRecord) -> str:
    """A list of the world's behaviours, each with its role before and after any change."""
    lines = []
    for index, behaviour in enumerate(record.behaviours):
        roles = dict.fromkeys([record.first_roles.role(index), record.last_roles.role(index)])
        lines.append(f"- {', then '.join(roles)}: {behaviour.words}")
    return "\n".join(sorted(lines, reverse=True))  # norms, habits, controls
