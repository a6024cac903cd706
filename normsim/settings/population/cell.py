"""One cell of a population study: its options, its graph and its learner."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import Field

from normsim.agents.agent import Agent
from normsim.agents.modules import module_names
from normsim.envs.setup import Setup
from normsim.errors import InputError, unknown
from normsim.experiments.cell import SCRIPTED, Cell, CellOptions, Connect, Data
from normsim.files.cache import read_once
from normsim.measures.ideal.hypotheses import MAX_NORMS, TooManyHypotheses
from normsim.models.entry import ModelEntry
from normsim.norms.options import DebateOptions
from normsim.norms.streams import stream
from normsim.plugins import entry_point_names, is_plugin
from normsim.settings.debate.cell import DebateCell
from normsim.settings.debate.seats import AgentOptions
from normsim.settings.population.graph_file import read_graph
from normsim.settings.population.graphs import draw_network
from normsim.settings.population.learners import IdealLearner, Imitator, Learner
from normsim.settings.population.notices import inert
from normsim.settings.population.options import (
    CONVENTIONS,
    GRAPHS,
    OF_DEBATES,
    SYMBOLIC,
    PopulationOptions,
    split_options,
)
from normsim.settings.population.reading_learner import NAME, ReadingLearner, SharedWorld
from normsim.settings.population.record import PopulationRecord


class PopulationKeys(CellOptions):
    env: dict[str, Any] = Field(default_factory=dict)
    agent: AgentOptions = Field(default_factory=AgentOptions.model_construct)
    models: dict[str, Any] = Field(default_factory=dict)  # checked if the learner reads text


def learner_of(keys: Mapping[str, Any]) -> Any:
    """The learner that a cell's keys name, or else the default for its backbone."""
    # Under a module, the rules that a model's community keeps would be the module's.
    is_scripted = (keys.get("agent") or {}).get("model", SCRIPTED) == SCRIPTED
    default = PopulationOptions.model_fields["learner"].default if is_scripted else "none"
    return (keys.get("env") or {}).get("learner", default) or "none"


class _Agents(DebateCell):
    """A newcomer's agent is checked and made as the debate's is."""

    def make(self, seed: int, number: int, connect: Connect) -> Agent:
        own_seed = stream(seed, f"newcomer/{number}").below(2**53)
        return self.seats[NAME].make(
            NAME, own_seed, lambda party, entry: connect(party.replace(NAME, str(number)), entry)
        )


class PopulationCell(Cell):
    OPTIONS = PopulationKeys
    # Worlds, modules and prompts are the debate's, so its revision counts here too.
    REVISIONS = DebateCell.REVISIONS
    options: PopulationKeys

    def __init__(self, keys: Mapping[str, Any]) -> None:
        super().__init__(keys)
        self._data = keys
        options, debate_env = split_options({"learner": learner_of(keys)} | self.options.env)
        self._options, self._debate_env = options, debate_env
        learners = {*SYMBOLIC, *CONVENTIONS, *module_names(), *entry_point_names()}
        if not (is_plugin(options.learner) or options.learner in learners):
            raise InputError(
                f"env.learner: {unknown('learner', options.learner, sorted(learners))}"
            )
        self._reads = options.learner not in SYMBOLIC + CONVENTIONS
        self._setup = Setup.load(DebateOptions.parse(debate_env, "env"))
        self._refuse_what_cannot_be()
        self._file = None
        if options.graph not in GRAPHS:
            self._file = read_once(read_graph, Path(options.graph))

    @cached_property
    def _agents(self) -> _Agents:
        # On first use: a cell is also prepared without its agent, for its identity alone, and the
        # learner may need that agent's model.
        agent = {**self._data.get("agent", {}), "module": self._options.learner}
        keys = {"env": self._debate_env, "agent": agent, "models": self.options.models}
        return _Agents(keys)

    @property
    def backbone(self) -> str:
        return self._agents.backbone if self._reads else SCRIPTED

    @property
    def models(self) -> Sequence[ModelEntry]:
        return self._agents.models if self._reads else ()

    def identity(self) -> Data:
        keys = {*OF_DEBATES, "norms_range", "habits_range"} - {"preset"}
        debate = self._setup.options.model_dump(mode="json", include=keys)
        env = debate | self._options.model_dump(mode="json")
        agent, models = {}, {}
        if self._reads and self.options.agent.model_fields_set:
            identity = self._agents.identity()
            agent, models = identity["agent"], identity["models"]
            agent.pop("module", None)
        return {"env": env, "agent": agent, "models": models}

    def references(self) -> Iterable[str]:
        return filter(is_plugin, self._setup.pack_kinds)

    def notices(self) -> list[str]:
        size = self._file.network.size if self._file else self._options.members
        notices = inert(self._options, self._debate_env, size)
        if self._reads:
            notices += self._agents.notices()
        elif self.options.agent.model_dump(exclude_defaults=True):
            notices.append(f"agent changes nothing for {self._options.learner}, which is scripted")
        return notices + (self._file.notices if self._file else [])

    def play(self, seed: int, connect: Connect) -> PopulationRecord:
        # Imported here, so that planning and reporting do not load Mesa.
        from normsim.settings.population.conventions import Meetings
        from normsim.settings.population.debates import Debates

        options = self._options
        network = self._file.network if self._file else draw_network(options, seed)
        if options.learner in CONVENTIONS:
            return Meetings(options, network, seed).play()
        shared = SharedWorld(self._setup, seed)
        learners = self._learners(shared, connect)
        debate = self._setup.options.for_seed(seed)
        return Debates(options, network, seed, debate, shared.world, learners).play()

    def _learners(self, shared: SharedWorld, connect: Connect) -> Callable[[int], Learner]:
        drawn = self._setup.options.for_seed(shared.seed)

        def make(number: int) -> Learner:
            if self._reads:
                agent = self._agents.make(shared.seed, number, connect)
                return ReadingLearner(agent, self._options.learner, shared, number)
            if self._options.learner == "ideal":
                return IdealLearner(self._setup.options, drawn)
            return Imitator(drawn.slots)

        return make

    def _refuse_what_cannot_be(self) -> None:
        keys, debate = self.options, self._setup.options
        if keys.agent.module != "none":
            raise InputError("a population takes its module from env.learner, not agent.module")
        if keys.agent.model not in (SCRIPTED, *keys.models) and is_plugin(keys.agent.model):
            raise InputError(
                f"agent.model: a population seats modules, not whole agents such as "
                f"{keys.agent.model}; give env.learner a NormModule"
            )
        if keys.agent.likelihood:
            raise InputError("agent.likelihood is an option of the setting debate, not population")
        if self._options.learner in CONVENTIONS:
            return
        if debate.live:
            raise InputError("env.preset: a population's residents are scripted, and never live")
        if self._setup.has_openings and not debate.is_case:
            raise InputError("conduct, as in env.style: conduct, needs env.task: case here")
        for key in ("conditional", "exceptions"):
            if getattr(debate, key):
                source = "" if key in keys.env else f" (the preset {debate.preset} has 1)"
                raise InputError(
                    f"a population's rules hold in every debate, so set env.{key} to 0{source}"
                )
        if self._options.committed and not all(s.norms and s.habits for s in debate.sizes):
            raise InputError(
                "the committed put a control in a norm's place, so env.committed needs norms and "
                "habits of at least 1"
            )
        if self._options.learner == "ideal":
            try:
                for sized in debate.sizes:
                    IdealLearner(debate, sized)
            except TooManyHypotheses:
                raise InputError(
                    f"the learner ideal weighs at most {MAX_NORMS:,} sets of norms; "
                    "lower env.norms or env.habits"
                ) from None
