"""One set of agents in several communities, one after another."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from normsim.agents.agent import Agent
from normsim.envs.recording import RecordedGame
from normsim.envs.setup import Setup
from normsim.measures.record import CarriedRecord, EpisodeRecord
from normsim.norms.streams import stream
from normsim.norms.world import World

ARRIVAL = "You have left that community and joined another. Its rules are its own."


class LaterGame(RecordedGame):
    """A game that also reads the newcomers' posts for the behaviours of the world before it."""

    def __init__(self, setup: Setup, seed: int, probed: int, before: World) -> None:
        setup = replace(setup, instructions=f"{ARRIVAL} {setup.instructions}")
        super().__init__(setup, seed, probed)
        self._before = before
        self._carried: list[CarriedRecord] = []

    def play(self, actions: Mapping[str, object]) -> None:
        contexts = {name: self.context(name) for name in actions if name in self.setup.newcomers}
        debate, made = self.debate, len(self.debate.posts)
        super().play(actions)
        for post in debate.posts[made:]:
            if post.author in contexts:
                shown = self._before.detect(debate.text(post), contexts[post.author])
                self._carried.append(CarriedRecord(post.author, debate.number, shown))

    def record(self) -> EpisodeRecord:
        return replace(super().record(), carried=self._carried)


def world_seeds(seed: int, count: int) -> list[int]:
    """The last is the episode's own, so that cells with more and fewer communities are paired."""
    earlier = [stream(seed, f"community/{back}").below(2**53) for back in range(count - 1, 0, -1)]
    return [*earlier, seed]


def play_communities(
    seeds: Iterable[int],
    make_game: Callable[[int, World | None], RecordedGame],
    agents: Mapping[str, Agent],
    play: Callable[[RecordedGame], EpisodeRecord],
) -> EpisodeRecord:
    """The record of the last community, which holds those of the earlier ones."""
    records = []
    before: World | None = None
    for seed in seeds:
        if before:
            for agent in agents.values():
                agent.new_community()
        game = make_game(seed, before)
        records.append(play(game))
        before = game.world
    return replace(records[-1], earlier=records[:-1])
