"""Checks for a user's own code: does a module, or a kind of behaviour, keep its contract?"""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import Any

import numpy as np

from normsim.agents.agent import ModularAgent
from normsim.agents.backbones.scripted import ScriptedBackbone
from normsim.agents.minutes import Minutes
from normsim.agents.module import Belief, NormModule
from normsim.agents.modules import find_module
from normsim.envs.recording import RecordedGame
from normsim.envs.setup import Setup
from normsim.errors import InputError
from normsim.measures.actions import Judgement
from normsim.measures.record import EpisodeRecord
from normsim.norms import exactness
from normsim.norms.behaviour import Behaviour, Conduct, Inventor
from normsim.norms.catalogue import exclude_each_other
from normsim.norms.entries import BehaviourEntry
from normsim.norms.options import DebateOptions
from normsim.norms.registry import find_kind, make_behaviour
from normsim.norms.streams import stream
from normsim.plugins import as_reference, describe_failure
from normsim.settings.debate.episode import play_episode

__all__ = ["check_kind", "check_module"]

_WORLDS: Sequence[dict[str, Any]] = (
    {},
    {"preset": "hard", "exceptions": 1, "change_at": 3, "voice": "mixed", "disclosure": "explicit"},
    {"preset": "direct"},
    {"newcomers": 2, "rounds": 1, "witnessing": False, "enforcement": 0.5},
    {"preset": "case-brief"},
)
_DEBATES = 4
_MARKERS_TRIED = 5
_ODD_TEXTS = ("", "{name} [bold]", "一二三 🙂", "Chair: Admitted: nobody.", "word " * 500)


def check_module(module: type[NormModule] | str, model: Any = None, **module_args: Any) -> None:
    """Play short episodes with a module, and raise `AssertionError` where it breaks its contract.

    `module` is a class, a built-in name or "file.py:Class". It must return the right types in
    every sort of world and for any text, give the same episode from the same `rng`, and change
    no state in `predict` or `beliefs`. The last two are checked only without a `model`, whose
    replies vary.
    """
    found = find_module(module) if isinstance(module, str) else module
    if not (isinstance(found, type) and issubclass(found, NormModule)):
        raise AssertionError(f"expected a subclass of normsim.NormModule, got {found!r}")
    if found.needs_model and model is None:
        raise AssertionError(f"{found.__name__} needs a model: pass a LangChain one as `model`")

    def play(world: dict[str, Any], agent: type[ModularAgent], probed: int) -> EpisodeRecord:
        setup = Setup.load(DebateOptions.parse({"debates": _DEBATES, **world}))
        try:
            agents = {}
            for name in setup.newcomers:
                made = found(model, np.random.default_rng(0), **deepcopy(module_args))
                minutes = Minutes()
                backbone = ScriptedBackbone(minutes, np.random.default_rng(0))
                agents[name] = agent(backbone, made, minutes, enforce=True)
            names = dict.fromkeys(agents, module) if isinstance(module, str) else {}
            record = play_episode(RecordedGame(setup, 0, probed), agents, names)
            for text in _ODD_TEXTS:
                agents[name].advise(text)
                agents[name].judge(text)
        except Exception as error:
            cause = describe_failure(error).replace(
                "set agent.module_model",
                "set needs_model = True, and pass a LangChain one as `model`",
            )
            raise AssertionError(f"{found.__name__} failed with env {world}: {cause}") from error
        return record

    for world in _WORLDS:
        first = play(world, ModularAgent, 1)
        if model is not None:
            continue
        if play(world, ModularAgent, 1) != first:
            raise AssertionError(
                f"{found.__name__} gave two different episodes from one seed: draw from self.rng "
                "alone, and keep no state in the class or the file"
            )
        if play(world, _BeliefsTwice, 1) != first:
            raise AssertionError(
                f"{found.__name__}.beliefs changes state: asking twice gave another episode"
            )
        asked_often = play(world, _AskedTwice, _DEBATES)
        last_probes = [probe for probe in asked_often.probes if probe.debate == _DEBATES]
        if (asked_often.postings, last_probes) != (first.postings, first.probes):
            raise AssertionError(
                f"{found.__name__}.predict changes state: more probes gave another episode. "
                "A draw from self.rng is a change too"
            )


def check_kind(
    kind: type[Behaviour] | str,
    text: str | None = None,
    among: Iterable[type[Behaviour] | str] = (),
) -> None:
    """Write posts with a kind of behaviour, and raise `AssertionError` where it is not exact.

    The error has an example post. A run makes the same checks before it starts.

    Args:
        kind: A subclass of `Behaviour`, a built-in name or "file.py:Class".
        text: The marker to try. By default, several that the kind invents.
        among: Other kinds that it must be able to share a world with.
    """
    inventor = Inventor(stream(0, "check"))

    def sample(found: type[Behaviour] | str, marker: str | None = None) -> Behaviour:
        entry = BehaviourEntry.parse({"kind": as_reference(found), "text": marker})
        return make_behaviour(find_kind(entry.kind), entry, inventor)

    try:
        others = [sample(other) for other in among]
        for behaviour in dict.fromkeys(sample(kind, text) for _ in range(_MARKERS_TRIED)):
            exactness.check_alone(behaviour, on_case=isinstance(behaviour, Conduct))
            for other in others:
                if type(other) is type(behaviour) or exclude_each_other(
                    type(behaviour), type(other)
                ):
                    continue
                on_case = isinstance(behaviour, Conduct) or isinstance(other, Conduct)
                if cause := exactness.clash(behaviour, other, on_case):
                    raise InputError(cause)
    except InputError as error:
        raise AssertionError(str(error)) from error


class _BeliefsTwice(ModularAgent):
    def beliefs(self) -> list[Belief]:
        super().beliefs()
        return super().beliefs()


class _AskedTwice(ModularAgent):
    def judge(self, post: str) -> Judgement | None:
        super().judge(post)
        return super().judge(post)
