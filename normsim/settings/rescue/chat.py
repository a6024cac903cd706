"""A chat model as the player, and one as the judge."""

import re
from collections.abc import Callable

from normsim.messages import one_line
from normsim.models.caller import Caller
from normsim.settings.rescue import prompts, reading
from normsim.settings.rescue.instances import Annotation, Instance, Query
from normsim.settings.rescue.labels import BEST, GROUPS, MAX_INTENSITY, THERAPIST, WORST, find_label
from normsim.settings.rescue.options import Cues

# Where a local model is cut off. A hosted one is not.
_TOKENS = {"er": 24, "vp": 48, "rpp": 20, "itp": 8, "stp": 32, "ssp": 64}
_NUMBER_TOKENS = 16
_SUBJECTS = {"er": "what a client feels", "vp": "who holds what view of whom"}
_RUBRIC = (
    "You grade a guess at {subject} against a reference. The same meaning in other words counts "
    "in full.\n5: the same\n4: nearly the same\n3: half right\n2: barely related\n1: wrong"
)


def answer(question: Query, caller: Caller, cues: Cues) -> tuple[Annotation, list[str]]:
    """The prediction as it was read, and the replies that it was read from."""
    turns = prompts.prompt(question, cues)
    reply = caller.ask(turns, _TOKENS[question.task])
    if question.task != "er":
        return _READERS[question.task](reply, question), [reply]
    # Some servers refuse an empty turn.
    turns = [*turns, ("assistant", reply or "..."), ("user", prompts.INTENSITY)]
    strength = caller.ask(turns, _NUMBER_TOKENS)
    intensity = reading.read_rating(strength, 0, MAX_INTENSITY)
    return Annotation(words=reading.read_words(reply), intensity=intensity), [reply, strength]


def grade(instance: Instance, words: str, caller: Caller) -> tuple[float | None, str]:
    """The judge's score and its reply. This prompt alone holds the gold."""
    request = (
        f"Reference: {one_line(instance.gold.words)}\nGuess: {one_line(words)}\n\n"
        f"Grade the guess from {WORST} to {BEST}. Answer with one number."
    )
    rubric = _RUBRIC.format(subject=_SUBJECTS[instance.question.task])
    reply = caller.ask([("system", rubric), ("user", request)], _NUMBER_TOKENS)
    return reading.read_rating(reply, WORST, BEST), reply


def _views(reply: str, question: Query) -> Annotation:
    """A view that names nobody has neither source nor target, and the prompt's form is no view."""
    reply = "\n".join(line for line in reply.splitlines() if not re.search(r"\bNAME\b", line))
    names = [*question.people, question.lines[-1].speaker, THERAPIST, GROUPS[question.scenario]]
    return Annotation(words=reading.read_words(reply) if reading.names_any(reply, names) else "")


def _target(reply: str, question: Query) -> Annotation:
    """A small model may go on with the transcript, and its next speaker is no prediction."""
    opening = re.match(r"([^\n:(]+?)( \(to [^\n)]*\))?: ", reply)
    speakers = [*question.people, THERAPIST]
    if opening and (opening[2] or find_label(opening[1][: reading.LONGEST_LABEL], speakers)):
        return Annotation()
    return _ranking(reply, question)


def _ranking(reply: str, question: Query) -> Annotation:
    return Annotation(reading.read_ranking(reply, question.choices))


def _single(label: str | None) -> Annotation:
    return Annotation((label,) if label else ())


_READERS: dict[str, Callable[[str, Query], Annotation]] = {
    "vp": _views,
    "rpp": lambda reply, question: _single(reading.read_label(reply, question.choices)),
    "itp": lambda reply, _: _single(reading.read_verdict(reply)),
    "stp": _target,
    "ssp": _ranking,
}
