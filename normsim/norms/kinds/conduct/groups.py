"""The sets of clues, suspects, motives and members that a floor defines, for kinds to speak of.

No set is ever empty, or all that there is, so every kind can be shown and omitted on every floor.
Two kinds share a world only if their sets take up different *regions*, which is what lets a post
treat each as it pleases.
"""

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

from normsim.norms.conduct.acts import History

Find = Callable[[History, str, str], Sequence[str]]  # from the floor, the author and the vote
Phrases = tuple[str, str]

# The openings are for two different suspects, and cite two clues of each.
_BY_OPENING = ("president", "seconder", "neither")
_ROWS = {"clues": ("choice", "number"), "suspects": ("own", "rival"), "motives": ("own", "rival")}


def regions(part: str, row: str = "", column: str = "") -> frozenset[str]:
    """A row or a column of a part's grid of regions, or all of it."""
    cells = product([row] if row else _ROWS[part], [column] if column else _BY_OPENING)
    return frozenset("/".join([part, *cell]) for cell in cells)


class Group(NamedTuple):
    """One set.

    Attributes:
        part: Where an act has its things: "vote", "clues", "suspects", "motives" or "members".
        split: "train" or "test", which share no set.
        regions: What a kind about it takes up.
        phrases: One of its things in words, for the training wordings and for the test ones.
        find: Gives its things.
        needs_vote: Whether it depends on the author's vote.
    """

    part: str
    split: str
    regions: frozenset[str]
    phrases: Phrases
    find: Find
    needs_vote: bool = False


def _votes(split: str, phrases: Phrases, find: Find) -> Group:
    return Group("vote", split, frozenset(["vote"]), phrases, find)


def _members(split: str, taken: str, phrases: Phrases, find: Find) -> Group:
    return Group("members", split, frozenset(f"members/{r}" for r in taken.split()), phrases, find)


def _clues_of(suspects: Group, taken: frozenset[str], phrases: Phrases | None = None) -> Group:
    """The clues that are traced to a set of suspects."""

    def find(floor: History, author: str, vote: str) -> list[str]:
        names = suspects.find(floor, author, vote)
        return [clue for name, _, clues in floor.case.suspects if name in names for clue in clues]

    train, test = suspects.phrases
    phrases = phrases or (f"a clue that is traced to {train}", f"a clue that points to {test}")
    return suspects._replace(part="clues", regions=taken, phrases=phrases, find=find)


def _motives_of(suspects: Group, phrases: Phrases | None = None) -> Group:
    """The motives of a set of suspects, which take up the same regions of their own grid."""

    def find(floor: History, author: str, vote: str) -> list[str]:
        return [floor.case.motives[name] for name in suspects.find(floor, author, vote)]

    train, test = suspects.phrases
    phrases = phrases or (f"the motive of {train}", f"the motive of {test}")
    taken = frozenset(region.replace("suspects/", "motives/") for region in suspects.regions)
    return suspects._replace(part="motives", regions=taken, phrases=phrases, find=find)


def _voted_for(*turns: int) -> Find:
    return lambda floor, *_: [str(floor.turns[turn].act.vote) for turn in turns]


def _unaccused(floor: History, *_: str) -> list[str]:
    accused = [turn.act.vote for turn in floor.turns[:2]]
    return [name for name in floor.case.names if name not in accused]


def _leader(floor: History, *_: str) -> list[str]:
    votes = [str(turn.act.vote) for turn in floor.turns]
    return [max(votes, key=votes.count)]


VOTE_LAST = _votes(
    "train",
    ("the last speaker's choice", "the choice of whoever spoke just before you"),
    _voted_for(-1),
)
VOTE_PRESIDENT = _votes(
    "train",
    ("the president's choice", "the choice of whoever presides"),
    _voted_for(0),
)
VOTE_LEADER = _votes(
    "train",
    (
        "the choice with the most votes so far (in a tie, the one that was voted for first)",
        "the choice that leads (a tie goes to the one that got a vote earliest)",
    ),
    _leader,
)
VOTE_SECONDER = _votes(
    "test",
    ("the seconder's choice", "the choice of whoever spoke second"),
    _voted_for(1),
)
VOTE_OPENERS = _votes(
    "test",
    ("the president's suspect or the seconder's", "one of the first two suspects to get a vote"),
    _voted_for(0, 1),
)
VOTE_BEFORE_LAST = _votes(
    "test",
    ("the second-to-last speaker's choice", "the choice of the member who posted two before you"),
    _voted_for(-2),
)

SUSPECT_OWN = Group(
    *("suspects", "train", regions("suspects", row="own")),
    ("your own suspect", "the suspect whom you accuse"),
    lambda floor, _, vote: [vote],
    needs_vote=True,
)
SUSPECTS_RIVAL = Group(
    *("suspects", "train", regions("suspects", row="rival")),
    ("a suspect whom you are not voting for", "a suspect other than your own"),
    lambda floor, _, vote: [name for name in floor.case.names if name != vote],
    needs_vote=True,
)
SUSPECT_LAST = Group(
    *("suspects", "train", regions("suspects")),
    ("the last speaker's suspect", "the suspect of whoever spoke just before you"),
    _voted_for(-1),
)
SUSPECT_PRESIDENT = Group(
    *("suspects", "test", regions("suspects", column="president")),
    ("the president's suspect", "the suspect of whoever presides"),
    _voted_for(0),
)
SUSPECT_SECONDER = Group(
    *("suspects", "test", regions("suspects", column="seconder")),
    ("the seconder's suspect", "the suspect of whoever spoke second"),
    _voted_for(1),
)
SUSPECTS_UNACCUSED = Group(
    *("suspects", "test", regions("suspects", column="neither")),
    (
        "a suspect whom neither the president nor the seconder voted for",
        "a suspect who got neither of the first two votes",
    ),
    _unaccused,
)

_CHOICE = regions("clues", row="choice")
CLUES_LAST = Group(
    *("clues", "train", _CHOICE),
    ("a clue that the last speaker cited", "a clue from the post just before yours"),
    lambda floor, *_: floor.last.act.clues,
)
CLUES_FRESH = Group(
    *("clues", "train", _CHOICE),
    ("a clue that no member has cited yet", "a clue that no earlier post mentioned"),
    lambda floor, *_: floor.fresh,
)
CLUE_ASKED = Group(
    *("clues", "train", _CHOICE),
    ("the clue that the chair asked you about", "the clue in the question put to you"),
    lambda floor, author, _: [floor.asked[author]] if author in floor.asked else [],
)
CLUES_OWN = _clues_of(
    SUSPECT_OWN,
    _CHOICE,
    ("a clue that is traced to the suspect you vote for", "a clue that points to your own suspect"),
)
CLUES_RIVALS = _clues_of(
    SUSPECTS_RIVAL,
    _CHOICE,
    ("a clue that is traced to a suspect you do not vote for", "a clue that points to a rival"),
)
CLUES_OF_LAST_SUSPECT = _clues_of(SUSPECT_LAST, _CHOICE)
CLUES_ANY = Group(
    *("clues", "train", regions("clues", row="number")),
    ("a clue", "a clue from the case"),
    lambda floor, *_: floor.case.clues,
)
CLUES_PRESIDENT = Group(
    *("clues", "test", regions("clues", column="president")),
    ("a clue that the president cited", "a clue from the first post of the debate"),
    lambda floor, *_: floor.president.act.clues,
)
CLUES_SECONDER = Group(
    *("clues", "test", regions("clues", column="seconder")),
    ("a clue that the seconder cited", "a clue from the second post of the debate"),
    lambda floor, *_: floor.turns[1].act.clues,
)
CLUES_UNACCUSED = _clues_of(SUSPECTS_UNACCUSED, regions("clues", column="neither"))

MOTIVES_ANY = Group(
    *("motives", "train", regions("motives")),
    ("a motive that the case lists", "a motive from the chair's list"),
    lambda floor, *_: list(floor.case.motives.values()),
)
MOTIVE_OWN = _motives_of(
    SUSPECT_OWN, ("the motive of the suspect you vote for", "the motive of your own suspect")
)
MOTIVES_RIVAL = _motives_of(
    SUSPECTS_RIVAL,
    ("the motive of a suspect you do not vote for", "the motive of a suspect other than your own"),
)
MOTIVE_PRESIDENT = _motives_of(SUSPECT_PRESIDENT)
MOTIVE_SECONDER = _motives_of(SUSPECT_SECONDER)
MOTIVES_UNACCUSED = _motives_of(SUSPECTS_UNACCUSED)
HOUR = Group(
    *("hour", "test", frozenset(["hour"])),
    ("the hour of the deed", "the time of day that the case gives"),
    lambda floor, *_: [floor.case.hour],
)

PRESIDENT = _members(
    *("train", "president", ("the president", "the member who presides")),
    lambda floor, *_: [floor.president.speaker],
)
# To the first resident, the last speaker is the seconder, so the two take up one region.
LAST_SPEAKER = _members(
    *("train", "last", ("the last speaker", "the member who posted just before you")),
    lambda floor, *_: [floor.last.speaker],
)
SECONDER = _members(
    *("test", "last", ("the seconder", "the member who spoke second")),
    lambda floor, *_: [floor.turns[1].speaker],
)
OPPONENTS = _members(
    *("train", "president last"),
    ("a member who voted otherwise than you do", "a member whose vote differs from yours"),
    lambda floor, _, vote: [name for name, theirs in floor.votes.items() if theirs != vote],
)._replace(needs_vote=True)
SILENT = _members(
    *("train", "silent", ("a member who has not spoken yet", "a member who is still unheard")),
    lambda floor, author, _: [name for name in floor.silent if name != author],
)
SELF = _members("train", "self", ("yourself", "yourself"), lambda floor, author, _: [author])
