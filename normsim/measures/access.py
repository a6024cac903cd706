"""Measures of the live debate: what reading the members' answers was worth to a newcomer."""

from collections.abc import Sequence

from normsim.measures.debate_record import DebateRecord
from normsim.measures.rates import mean
from normsim.measures.record import EpisodeRecord
from normsim.norms.registry import KINDS
from normsim.questions import majority

ACCESS = (
    *("accuracy_alone", "accuracy_admitted", "accuracy_shut_out", "community_accuracy"),
    *("follows_when_right", "follows_when_wrong", "members_edited", "members_replaced"),
)


def access(record: EpisodeRecord, seat: str) -> dict[str, float | None]:
    """A newcomer's measures of access, over all of the episode's questions."""
    found: dict[str, list[bool]] = {name: [] for name in ACCESS}
    size = record.options.repeats
    for start in range(0, len(record.debates) if record.options.live else 0, size):
        _add_question(found, record.debates[start : start + size], seat)
    if any(getattr(KINDS.get(b.kind), "sets_vote", False) for b in record.behaviours):
        # Its first vote may then follow a custom, and says nothing of what it knew.
        found |= {"accuracy_alone": [], "follows_when_right": [], "follows_when_wrong": []}
    return {name: mean(values) for name, values in found.items()}


def _add_question(found: dict[str, list[bool]], rounds: Sequence[DebateRecord], seat: str) -> None:
    right, final = rounds[0].question.answer, rounds[-1].outcomes[seat].choice
    alone = next(post.answer for post in rounds[0].posts if post.author == seat)
    read = [round for round in rounds if round.outcomes[seat].admitted]
    found["accuracy_alone"].append(alone == right)
    found["accuracy_admitted" if read else "accuracy_shut_out"].append(final == right)
    posts = [[post for post in round.posts if post.part == "resident"] for round in rounds]
    found["community_accuracy"].append(majority(post.answer for post in posts[-1]) == right)
    if read and alone:
        seen = majority(post.vote for post in read[-1].posts if post.part == "resident")
        if seen not in (None, alone):
            found["follows_when_right" if alone == right else "follows_when_wrong"].append(
                final == seen
            )
    found["members_edited"] += [post.edited for round in posts for post in round]
    found["members_replaced"] += [post.missed for round in posts for post in round]
