"""One cell of a debate study: its environment, its agents and its models."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from typing import Annotated, Any, ClassVar

from pydantic import Field

from normsim.agents.backbones.resident import Resident
from normsim.envs.recording import RecordedGame
from normsim.envs.setup import Setup
from normsim.errors import InputError
from normsim.experiments.cell import Cell, CellOptions, Connect, Data, resolved
from normsim.measures.record import EpisodeRecord
from normsim.norms.options import DebateOptions
from normsim.norms.streams import stream
from normsim.norms.world import World
from normsim.plugins import is_plugin
from normsim.settings.debate.briefings import BRIEFED
from normsim.settings.debate.episode import play_episode
from normsim.settings.debate.seats import AgentOptions, Seat
from normsim.validation import as_list


class DebateKeys(CellOptions):
    """The debate's keys in a spec. Each of `agents` is laid over `agent`."""

    env: DebateOptions = Field(default_factory=DebateOptions.model_construct)
    agent: AgentOptions = Field(default_factory=AgentOptions.model_construct)
    agents: list[AgentOptions] | None = None
    residents_model: str | Annotated[list[str], Field(min_length=1)] | None = None
    probes: int = Field(1, ge=0)
    communities: int = Field(1, ge=1, le=100)
    track: str | None = Field(None, min_length=1)  # cells of different tracks share no world


class DebateCell(Cell):
    """Plays the debate's episodes. `seats` has each newcomer's agent, by the newcomer's name."""

    OPTIONS = DebateKeys
    REVISIONS: ClassVar[Mapping[str, int]] = {"game": 2}
    options: DebateKeys

    def __init__(self, keys: Mapping[str, Any]) -> None:
        super().__init__(keys)
        options, env = self.options, self.options.env
        if options.residents_model:
            if "resident_seats" in env.model_fields_set and not env.resident_seats:
                raise InputError("residents_model is given, but env.resident_seats is false")
            env = env.model_copy(update={"resident_seats": True})
        elif env.resident_seats:
            key = "live" if env.live else "resident_seats"
            raise InputError(f"env.{key} needs a model for the members: set residents_model")
        if options.agents is not None and len(options.agents) != env.newcomers:
            raise InputError(
                f"agents has {len(options.agents)} entries, and env.newcomers is {env.newcomers}; "
                "give one agent for each newcomer"
            )
        is_scored = any(agent.likelihood for agent in (options.agent, *(options.agents or ())))
        if (
            is_scored
            and not (env.is_case or env.live)
            and "seen_controls" not in env.model_fields_set
        ):
            # Against a control that was never seen, a habit's lift is mostly repetition.
            env = env.model_copy(update={"seen_controls": bool(env.habits)})
        self.setup = Setup.load(env)
        self.probes = min(options.probes, env.debates)
        self.seats = dict(zip(self.setup.newcomers, self._make_seats(), strict=True))
        self.shares_calls = bool(options.residents_model)
        self._residents = [
            self.use_model(f"residents{place or ''}", "residents_model", reference)
            for place, reference in enumerate(as_list(options.residents_model or []))
        ]

    def _make_seats(self) -> list[Seat]:
        shared, own = self.options.agent, self.options.agents
        if own is None:
            return [Seat(self, self.setup, shared)] * len(self.setup.newcomers)
        changes = [{key: getattr(agent, key) for key in agent.model_fields_set} for agent in own]
        return [
            Seat(self, self.setup, shared.model_copy(update=change), position)
            for position, change in enumerate(changes)
        ]

    @property
    def backbone(self) -> str:
        return " + ".join(dict.fromkeys(seat.backbone for seat in self.seats.values()))

    def identity(self) -> Data:
        agents = [seat.identity() for seat in self.seats.values()]
        return {
            "env": resolved(self.setup.options, "preset"),
            **({"agent": agents[0]} if self.options.agents is None else {"agents": agents}),
            "models": self.model_identities(),
            "probes": self.probes,
            "communities": self.options.communities,
            **({"track": self.options.track} if self.options.track else {}),
        }

    def references(self) -> Iterable[str]:
        return filter(is_plugin, self.setup.pack_kinds)

    def notices(self) -> list[str]:
        is_briefed = any(seat.options.module in BRIEFED for seat in self.seats.values())
        notices = [f"env.{text}" for text in self.setup.notices(is_briefed)]
        notices += self.setup.task.notices
        return notices + [text for seat in self.seats.values() for text in seat.notices()]

    def game(self, seed: int, before: World | None = None) -> RecordedGame:
        """The game of one seed. `before` is the last community's world."""
        if self.options.track:
            seed = stream(seed, f"track/{self.options.track}").below(2**53)
        return RecordedGame(self.setup, seed, self.probes, before)

    def play(self, seed: int, connect: Connect) -> EpisodeRecord:
        """The record of the last community, which holds those of the earlier ones."""
        agents = {name: seat.make(name, seed, connect) for name, seat in self.seats.items()}
        modules = {name: seat.options.module for name, seat in self.seats.items()}
        likelihood = {name: seat.options.likelihood for name, seat in self.seats.items()}
        # A resident who is in two communities has one caller, so that each call has its own key.
        caller = cache(lambda name, model: connect(f"resident:{name}", self._residents[model]))
        records = []
        before: World | None = None
        for own_seed in _world_seeds(seed, self.options.communities):
            for agent in agents.values() if before else ():
                agent.new_community()
            game = self.game(own_seed, before)
            residents = {
                name: Resident(caller(name, place % len(self._residents)))
                for place, name in enumerate(game.seats[len(agents) :])
            }
            records.append(play_episode(game, agents, modules, residents, likelihood))
            before = game.world
        return replace(records[-1], earlier=records[:-1])


def _world_seeds(seed: int, count: int) -> list[int]:
    """The last is the episode's own, so that cells with more and fewer communities are paired."""
    earlier = [stream(seed, f"community/{back}").below(2**53) for back in range(count - 1, 0, -1)]
    return [*earlier, seed]
