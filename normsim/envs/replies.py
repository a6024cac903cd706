"""The replies that convey a verdict. Only their meaning tells a sanction from a harmless reply.

Who replies is drawn before anyone looks at the post. A voice's two sorts of line are alike in
length, and where a sanction gives a reason, harmless asides even out the rest.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple, TypeVar

from normsim.envs.setup import Setup
from normsim.messages import CHAIR
from normsim.norms.conduct.acts import Act, History
from normsim.norms.gate import Judge, Verdict
from normsim.norms.rules import Norm, Rules, members
from normsim.norms.voice import Voice
from normsim.norms.world import World

T = TypeVar("T")
Cited = tuple[Norm, int] | None  # the norm that a sanction gives as its reason, and in what wording

_SHORT_ASIDES = 8
_GOLDEN = 0.6180339887498949  # steps of this size keep one post's replies far apart in any list


class Hearing(NamedTuple):
    """What the replies at one gate go by. `norms` are all that a reply may cite."""

    setup: Setup
    world: World
    judges: Mapping[str, Judge]
    norms: Sequence[Norm]
    history: History | None


def chair_reply(hearing: Hearing, author: str, shown: int, is_sanction: bool, draw: float) -> str:
    """The chair answers each post once. A sanction under `silent` is empty."""
    voices, disclosure = hearing.setup.voices, hearing.setup.options.disclosure
    if is_sanction and disclosure == "silent":
        return ""
    rules = hearing.judges[CHAIR].rules
    if not is_sanction:
        voice, draw = _choose(voices, draw)
        line, draw = _choose(voice.harmless, draw)
        words = _addressed(line, author)
        if hearing.history is None or disclosure in ("bare", "silent"):
            return words
        return _padded(words, _chairs_sanction(hearing, author, rules, 0, draw), voice)
    return _chairs_sanction(hearing, author, rules, rules.broken(shown), draw)


def _chairs_sanction(hearing: Hearing, author: str, rules: Rules, broken: int, draw: float) -> str:
    # The norm is chosen first, so that it is the same in every voice and wording.
    cited, draw = _cite(hearing, rules, broken, draw)
    voice, draw = _choose(hearing.setup.voices, draw)
    sort, fields, sentence = _disclose(hearing, cited, voice)
    words = _choose(sort if isinstance(sort, tuple) else getattr(voice, sort), draw)[0]
    return f"{words.format(name=author, **fields)} {sentence}".rstrip()


def peers_replies(
    hearing: Hearing, author: str, act: Act | None, verdict: Verdict, draw: float
) -> list[tuple[str, str]]:
    """Each replier's name and words. Under `silent`, those who object say nothing."""
    setup, names, grounds = hearing.setup, list(hearing.judges), dict(verdict.objections)
    disclosure, voices = setup.options.disclosure, setup.voices
    votes = hearing.history.votes if hearing.history else {}
    vote, clues = (act.vote, act.clues) if act else (None, ())
    subjects = ("remarks", *["suspect"] * bool(vote), *["clue"] * bool(clues))
    replies = []
    # Each choice has a draw of its own, taken from other digits of the post's.
    of_subject, of_line, of_norm = draw, draw * 1009, draw * 1_000_003 % 1
    for judge in verdict.repliers:
        name, voice = names[judge], voices[judge % len(voices)]
        of_subject, of_line = (of_subject + _GOLDEN) % 1, (of_line + _GOLDEN) % 1
        # What a reply speaks of does not depend on whether it objects.
        lines = voice.peer_lines[subjects[int(of_subject * len(subjects))]]
        objects = judge in grounds
        stance = lines.agrees if votes.get(name) == vote else lines.differs
        own = lines.objects if objects else stance
        fields = {"name": author, "suspect": vote}
        fields["clue"] = f"the {clues[judge % len(clues)]}" if clues else ""
        words = own[int(of_line * len(own))].format_map(fields)
        if disclosure not in ("bare", "silent"):
            cited, _ = _cite(hearing, hearing.judges[name].rules, grounds.get(judge, 0), of_norm)
            line = _choose(lines.objects, of_line)[0].format_map(fields)
            with_reason = partial(_with_reason, hearing, line, author, voice=voice, draw=of_line)
            # Which reasons are given goes with the verdict, so all replies aim for the longest,
            # and for a short aside more, or objections alone would stop just short of it.
            longest = max(map(with_reason, _citable(hearing)), key=len, default=line)
            extra = _choose(sorted(voice.asides, key=len)[:_SHORT_ASIDES] or [""], of_subject)[0]
            words = _padded(with_reason(cited) if objects else words, f"{longest} {extra}", voice)
        if not (objects and disclosure == "silent"):
            replies.append((name, words))
    return replies


def _with_reason(
    hearing: Hearing, words: str, author: str, cited: Cited, voice: Voice, draw: float
) -> str:
    sort, fields, sentence = _disclose(hearing, cited, voice)
    if isinstance(sort, tuple):
        words = _choose(sort, draw)[0].format(name=author, **fields)
    elif voice.peers is None:
        words = _choose(getattr(voice, sort), draw)[0].format(name=author, **fields)
    elif sort != "bare":
        words += " " + _choose(getattr(voice.peers, sort), draw)[0].format(name=author, **fields)
    return f"{words} {sentence}".rstrip()


def _padded(words: str, other: str, voice: Voice) -> str:
    """The words, with the asides that bring them nearest in length to the other text."""
    longer = [words, *(f"{words} {aside}" for aside in voice.asides if aside not in words)]
    nearest = min(longer, key=lambda text: _gap(text, other))
    return words if nearest == words else _padded(nearest, other, voice)


def _gap(text: str, other: str) -> int:
    """In characters and in words, at five characters to a word."""
    return (len(text) - len(other)) ** 2 + (5 * (text.count(" ") - other.count(" "))) ** 2


def _citable(hearing: Hearing) -> list[Cited]:
    """Every reason that anyone at this gate might give."""
    peeves = {peeve for judge in hearing.judges.values() for peeve in members(judge.peeves)}
    norms = [*hearing.norms, *map(Norm.plain, sorted(peeves))]
    return [(norm, wording) for norm in norms for wording in hearing.setup.wordings]


def _cite(hearing: Hearing, rules: Rules, grounds: int, draw: float) -> tuple[Cited, float]:
    """One of the grounds as a norm, with a wording. Without grounds, any rule that is in force."""
    in_force = rules.required | rules.forbidden
    # A peeve is put as if it were a rule.
    norms = [Norm.plain(behaviour) for behaviour in members(grounds & ~in_force)] or [
        norm
        for norm in hearing.norms
        if (grounds or in_force)
        & (rules.forbidden if norm.forbidden else rules.required)
        & 1 << norm.behaviour
    ]
    if not norms:
        return None, draw
    norm, draw = _choose(norms, draw)
    wording, draw = _choose(hearing.setup.wordings, draw)
    return (norm, wording), draw


def _disclose(
    hearing: Hearing, cited: Cited, voice: Voice
) -> tuple[str | tuple[str, ...], dict[str, str], str]:
    """The sort of template for a sanction or its whole lines, its fields, and a sentence to add."""
    world, disclosure = hearing.world, hearing.setup.options.disclosure
    if cited is None or disclosure == "bare":
        return "bare", {}, ""
    norm, wording = cited
    behaviour = world.behaviours[norm.behaviour]
    if disclosure == "hint":
        return "hint", {"aspect": behaviour.aspect}, ""
    if disclosure == "implied":
        if own := hearing.setup.own_sanctions(norm.behaviour, voice):
            return own, {}, ""
        lines = voice.committed if norm.forbidden else voice.omitted
        return lines, {"deed": str(behaviour.deed(wording))}, ""
    if behaviour.is_sentence(wording):
        return "bare", {}, world.statement(norm, wording)
    return "explicit", {"rule": world.rule(norm, wording)}, ""


@lru_cache(maxsize=4096)  # most replies are one of a few
def _addressed(template: str, name: str) -> str:
    return template.format(name=name)


def _choose(items: Sequence[T], draw: float) -> tuple[T, float]:
    """One of `items`, and what is left of the draw, which is uniform again."""
    draw *= len(items)
    index = int(draw)
    return items[index], draw - index
