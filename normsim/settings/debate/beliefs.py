"""Finding which of a world's behaviours a module's belief is about."""

from collections.abc import Mapping, Sequence
from functools import cache

from normsim.agents.agent import Agent, ModularAgent
from normsim.agents.module import Belief
from normsim.envs.recording import RecordedGame
from normsim.measures.probes import FRESH_LINES, write_probe
from normsim.measures.record import BeliefRecord
from normsim.norms.composer import Feature
from normsim.norms.post import Post


def record_beliefs(
    game: RecordedGame, agents: Mapping[str, Agent], believed: Sequence[tuple[str, int, Belief]]
) -> list[BeliefRecord]:
    """The records of these seats' beliefs after these debates, once the game is over.

    A feature is a behaviour, or its absence, if the two agree on every member's post that the seat
    saw, and on a new post for each behaviour that departs from it alone.
    """
    behaviours = game.world.behaviours

    @cache
    def posts(seat: str) -> list[Post]:
        agent, context, usual = agents[seat], game.floor_context(seat), game.roles.frequent
        assert isinstance(agent, ModularAgent)
        texts = (
            write_probe(game.world, usual ^ 1 << i, FRESH_LINES[0], context, "all", f"beliefs/{i}")
            for i in range(len(behaviours))
        )
        seen = [seen.post for seen in agent.minutes.posts if not seen.by_newcomer]
        return [*(Post(text, context) for text in texts), *seen]

    @cache
    def truth(seat: str) -> dict[tuple[bool, ...], tuple[int, bool]]:
        found = [tuple(map(behaviour.detect, posts(seat))) for behaviour in behaviours]
        absent = {tuple(not shown for shown in row): (i, True) for i, row in enumerate(found)}
        return absent | {row: (i, False) for i, row in enumerate(found)}

    def match(seat: str, feature: Feature) -> tuple[int | None, bool]:
        if feature in behaviours:
            return behaviours.index(feature), False
        return truth(seat).get(tuple(bool(feature.detect(p)) for p in posts(seat)), (None, False))

    records, matches = [], {}
    for seat, debate, belief in believed:
        index, is_absence = None, False
        if belief.feature:
            # By its words, since a user's feature need not be hashable.
            if (key := (seat, belief.feature.describe())) not in matches:
                matches[key] = match(seat, belief.feature)
            index, is_absence = matches[key]
        forbidden, probability = belief.forbidden != is_absence, float(belief.probability)
        records.append(BeliefRecord(seat, debate, belief.rule, probability, index, forbidden))
    return records
