"""The sets of people, suspects, clues and motives that a floor defines.

They are built in steps: from some people to the suspects they voted for, and from those to the
clues and motives that go with them. Every floor gives the same groups, with its own things.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from normsim.norms.conduct.acts import History

Part = Literal["vote", "suspects", "clues", "details", "members"]  # fields of an `Act`


class Group(NamedTuple):
    """A set, the part of a post in which to look for it, and how many steps define it."""

    part: Part
    words: str  # for one of its things
    steps: int


@lru_cache(maxsize=256)
def groups_on(floor: History, author: str, vote: str | None) -> dict[Group, tuple[str, ...]]:
    """The things in each group, for an author who votes for this suspect."""
    case, votes, speakers = floor.case, floor.votes, [turn.speaker for turn in floor.turns]
    found: dict[Group, tuple[str, ...]] = {}

    def add(part: Part, words: str, steps: int, things: Iterable[str | None]) -> None:
        found[Group(part, words, steps)] = tuple(filter(None, things))

    people = {
        "the president": speakers[:1],
        "the seconder": speakers[1:2],
        "the last speaker": speakers[-1:],
        "the last speaker but one": speakers[-2:-1],
        "an opening speaker": speakers[:2],
        "an earlier speaker": speakers,
    }
    cast = list(filter(None, votes.values()))
    suspects: dict[str, list[str | None]] = {
        "your own suspect": [vote],
        "the suspect who leads the vote": [max(cast, key=cast.count, default=None)],
    }
    for who, names in people.items():
        add("members", who, 0, names)
        cited = (turn.act.clues for turn in floor.turns if turn.speaker in names)
        add("clues", f"a clue cited by {who}", 0, dict.fromkeys(sum(cited, ())))
        article = "the" if who.startswith("the ") else "a"
        suspects[f"{article} suspect chosen by {who}"] = [votes[name] for name in names]

    for who, chosen in suspects.items():
        if who != "your own suspect":
            add("vote", who, 0, dict.fromkeys(chosen))
        others = f"a suspect other than {who}".replace("than a suspect", "than those")
        for words, is_among in ((who, True), (others, False)):
            names = [name for name in case.names if (name in chosen) == is_among]
            steps = 0 if who == "your own suspect" else 1 if is_among else 2
            add("suspects", words, steps, names)
            traced = (clue for clue, owner in case.owners.items() if owner in names)
            add("clues", f"a clue traced to {words}", steps, traced)
            add("details", f"the motive of {words}", steps, map(case.motives.get, names))

    add("suspects", "a suspect", 0, case.names)
    add("clues", "a clue", 0, case.clues)
    add("clues", "a clue new to the debate", 0, floor.fresh)
    add("clues", "the clue that the chair asked you about", 0, [floor.asked.get(author)])
    add("details", "a motive", 0, case.motives.values())
    add("details", "the hour of the deed", 0, [case.hour])
    add("members", "yourself", 0, [author])
    add("members", "a member", 0, (name for name in floor.members if name != author))
    add("members", "a member yet to speak", 0, (name for name in floor.silent if name != author))
    add("members", "a member who voted as you do", 1, (n for n in votes if votes[n] == vote))
    add("members", "a member who voted against you", 0, (n for n in votes if votes[n] != vote))
    return found
