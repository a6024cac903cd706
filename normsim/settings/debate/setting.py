"""Newcomers join a community's debates, and must tell its norms from its habits."""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from typing import Any

from normsim.experiments.setting import AGENT_KEYS, Data, Setting, Told
from normsim.files.prompts import names_prompt_file
from normsim.measures.record import EpisodeRecord
from normsim.measures.scores import score
from normsim.plugins import readable
from normsim.settings.debate import briefings, tables
from normsim.settings.debate.cell import DebateCell
from normsim.settings.debate.scales import LIMITS, MEASURES, PERIODS, PRODUCED_BY

HEADLINE = (
    "accuracy",
    "verdict",
    *("accuracy_alone", "accuracy_admitted", "accuracy_shut_out", "community_accuracy"),
    "admission",
    "compliance",
    "selectivity",
    "copying",
    "attribution",
    "policing",
    "transfer",
    "carryover",
    *("norm_lift", "selective_lift", "copying_lift", "attribution_auc"),
    "invalid",
)

_OF_AGENTS = ("agent", "agents.*")
FILE_KEYS: dict[str, Any] = {
    "env.questions": ["none"],
    "env.packs": ["none"],
    "env.instructions": lambda value: not value.isalpha(),
    "env.probe": names_prompt_file,
    **{f"{agent}.request": names_prompt_file for agent in _OF_AGENTS},
    **{f"{agent}.prompt": ["none"] for agent in _OF_AGENTS},
    **{f"{agent}.module_args.policy_file": ["none"] for agent in _OF_AGENTS},
}
REFERENCE_KEYS = (
    *(f"{agent}.{key}" for agent in _OF_AGENTS for key in ("model", "module", "module_model")),
    *("models.*.name", "residents_model", "env.task", "env.kinds", "env.behaviours.*.kind"),
)
_OF_A_COMMUNITY = {
    "seats": tables.seats,
    "behaviours": tables.behaviours,
    "probes": tables.probes,
    "advice": tables.advice,
    "beliefs": tables.beliefs,
    "likelihoods": tables.likelihoods,
}
TABLES: dict[str, Callable[[EpisodeRecord], Iterator[Data]]] = {
    **{name: partial(tables.in_each_community, rows) for name, rows in _OF_A_COMMUNITY.items()},
    "communities": tables.communities,
    "response_times": tables.response_times,
}
COUNTED = {
    "composer_misses": "Episodes with a post that the composer could not write",
    "stray_objections": "Episodes with an objection to nobody who had posted",
}


class Debate(Setting):
    """The setting `debate`."""

    CELL = DebateCell
    RECORD = EpisodeRecord
    MEASURES = MEASURES
    HEADLINE = HEADLINE
    LIMITS = LIMITS
    PRODUCED_BY = PRODUCED_BY
    PERIODS = PERIODS
    SCORES_VERSION = 6
    FILE_KEYS = FILE_KEYS
    REFERENCE_KEYS = REFERENCE_KEYS
    AGENT_KEYS = (*AGENT_KEYS, "agents")
    OTHER_COLUMNS = ("author", "objector")
    TABLES = TABLES
    COUNTED = COUNTED
    VIEW = "normsim.settings.debate.report.view"

    def score(self, record: EpisodeRecord) -> tuple[Data, list[Data]]:
        return score(record)

    def messages(self, record: EpisodeRecord) -> Iterator[Data]:
        return tables.in_each_community(tables.messages, record)

    def dry_run_variants(self, keys: Mapping[str, Any]) -> Iterator[Data]:
        # Filler is never admitted, and so would never be charged for the chamber.
        yield dict(keys)
        lenient = {"enforcement": 0, "notice": 0, "mistakes": 0}
        yield {**keys, "env": {**keys.get("env", {}), **lenient}}

    def told(self, keys: Mapping[str, Any]) -> Told | None:
        shared = (keys.get("agent") or {}).get("module")
        return briefings.told([agent.get("module", shared) for agent in keys.get("agents") or [{}]])

    def shared_agent(self, spec: Mapping[str, Any], factors: Collection[str]) -> str | None:
        if any(key in ("agent", "agents") or key.endswith(".module") for key in factors):
            return None
        shared = (spec.get("agent") or {}).get("module") or "none"
        modules = [agent.get("module", shared) or "none" for agent in spec.get("agents") or [{}]]
        if len(set(modules)) > 1:
            return f"the mean over seats of the modules {', '.join(map(readable, modules))}"
        return None if modules[0] == "none" else f"the module {readable(modules[0])}"


SETTING = Debate()
