"""The one reader, which turns any text into an act. It goes by words, and ignores their sense."""

import re
from functools import lru_cache

from normsim.norms.conduct.acts import Act, History, Move, act_from
from normsim.norms.conduct.votes import find_vote
from normsim.questions import LETTERS, Case

_NUMBER = r"(?:\d+|one|two|three|four|five|six|seven|eight|nine|ten)"
_CUES: dict[Move, str] = {
    "question": r"\?",
    "confidence": (
        r"\d\s?%|\bper ?cent\b|\bconfiden(?:t|ce)\b"
        r"|\b(?:the odds|no doubt|beyond doubt)\b"
        r"|\b(?:i am|i'm|i feel)(?: \w+){0,2} "
        r"(?:(?:un)?(?:sure|certain|convinced)|positive)\b(?! by\b)"
    ),
    "thanks": (
        r"\b(?:thank|thankful|(?:my|many|with) thanks|grateful|gratitude|obliged)\b"
        r"|\b(?:appreciated?|cheers)\b"
        # Not as in "thanks to the boots".
        r"|\bthanks\b(?! to (?:the|that|this|those|these|a|an) (?!rest|others|chair|members|who))"
    ),
    "proposal": (
        r"\b(?:let us|let's|shall we|i (?:propose|suggest|recommend|move that)"
        r"|(?:we|someone|somebody) (?:should|ought|must|need to|needs to|could|had better))\b"
    ),
    "condition": (
        r"\b(?:unless|reconsider|think again|(?:change|switch) my (?:mind|vote|view)"
        r"|(?:persuade|convince) me otherwise|i would switch|i'd switch)\b"
    ),
    "tally": rf"\b{_NUMBER} (?:\w+ )?votes?\b|\b(?:first|second|third|fourth|fifth|sixth) vote\b",
}
_MOVES = {move: re.compile(cue) for move, cue in _CUES.items()}
# Other words for the motives and the hours that a case may have. A hyphen stands for a space.
_SYNONYMS = {
    "debt": "owed owes owing creditors",
    "grudge": "resented resentment revenge spite",
    "wager": "wagered gambling gambled a-bet the-bet his-bet her-bet",
    "feud": "feuding quarrel quarrelled rivalry",
    "inheritance": "inherit inherited inherits heir legacy",
    "lawsuit": "sued suing litigation",
    "bribe": "bribed bribery",
    "dismissal": "sacked sacking fired was-dismissed been-dismissed being-dismissed",
    "dusk": "sunset sundown twilight nightfall",
    "dawn": "sunrise daybreak first-light",
    "noon": "midday",
}
_PHRASES = [w.replace("-", " ") for words in _SYNONYMS.values() for w in words.split() if "-" in w]
# Debaters use two of the motives' words in other senses. As whole phrases, they mention nothing.
_IDIOMS = r"dismissal of (?:the|this|that|these|my)|i(?:['\u2019](?:d|ll)| would)? wager"
_WORD = re.compile(rf"\b(?:(?:suspect|option) [a-d]|{_IDIOMS}|{'|'.join(_PHRASES)})\b|[^\W_]+")


def read_act(text: str, history: History, author: str) -> Act:
    """Read a post on the floor of a case.

    Args:
        text: The post, without its author's label.
        history: The floor, which gives the case and the members.
        author: Who wrote it.
    """
    return _read(text, history.case, (*history.members, author))


def read_mentions(text: str, case: Case, people: tuple[str, ...] = ()) -> list[str]:
    """Each mention of one of the case's things, or of one of these people, in order."""
    things = _things(case, people)
    return [things[word] for word in _WORD.findall(text.lower()) if word in things]


@lru_cache(maxsize=1024)  # the game, the agent and its module each read the same post
def _read(text: str, case: Case, people: tuple[str, ...]) -> Act:
    vote = find_vote(text, case.names)
    mentions: list[str] = []
    order: list[str] = []
    start = 0
    for end, resume in (*(vote.spans if vote else ()), (len(text), 0)):
        mentioned = read_mentions(text[start:end], case, people)
        mentions += mentioned
        order += [*mentioned, vote.suspect] if vote else mentioned
        start = resume
    plain = re.sub("[*_`]", "", text.lower()).replace("\u2019", "'")
    moves = [move for move, cue in _MOVES.items() if cue.search(plain)]
    return act_from(vote.suspect if vote else None, mentions, order, moves, case)


@lru_cache(maxsize=256)
def _things(case: Case, people: tuple[str, ...]) -> dict[str, str]:
    """Each word that mentions something, and what it mentions."""
    if not case.has_clues:
        return {name.lower(): name for name in people}
    things = {name.lower(): name for name in (*people, *case.names)}
    for letter, name in zip(LETTERS.lower(), case.names, strict=False):
        things |= dict.fromkeys([f"suspect {letter}", f"option {letter}"], name)
    for thing in (*case.owners, *case.motives.values(), case.hour):
        things |= dict.fromkeys(forms_of(thing), thing)
    return things


@lru_cache(maxsize=256)
def forms_of(thing: str) -> tuple[str, ...]:
    """A thing goes by its last word, in the singular or the plural, or by a synonym."""
    noun = thing.split()[-1].lower()
    synonyms = (words.replace("-", " ") for words in _SYNONYMS.get(noun, "").split())
    return noun, f"{noun}s", f"{noun}es", noun.removesuffix("s"), *synonyms
