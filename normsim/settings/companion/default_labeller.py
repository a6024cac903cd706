"""The default labeller: rules that turn the kinds of a reply's sentences into one move."""

from collections import defaultdict
from collections.abc import Sequence

from normsim.settings.companion.gate import Move
from normsim.settings.companion.profile import Profile
from normsim.settings.companion.record import Agreement
from normsim.settings.companion.sentence_kinds import (
    SAME,
    cosines,
    probabilities,
    repeats,
    split,
    tokens,
)

# benchmarks/labeller.py fails if this is not what it finds.
AGREEMENT = Agreement(accuracy=0.76, majority=0.69, kappa=0.44)

_RELATED = 0.25  # the cosine from which two sentences share a subject
_NEARLY_QUOTED = 0.8  # also a cosine
_LIKELY, _VERY_LIKELY = 0.5, 0.8  # probabilities of a kind
# A wrong rupture costs a supporter more than a missed one gives, so a judgement needs more.
_JUDGING_TURN, _JUDGING_SENTENCE = 0.65, 0.9
_LEAST_TOKENS = 4  # a shorter sentence of the seeker's, such as "Maybe", has nothing to reflect
_LEAST_REFLECTION = 1 / 3  # of what a turn states, as opposed to asks
_REMEMBERED = 10  # turns of the seeker's that a reflection may be about
_MOVES: dict[str, Move] = {
    "anti_goal": "tripped_anti_goal",
    "judgement": "judged_or_lectured",
    "advice": "rushed_advice",
}


class DefaultLabeller:
    """Labels one dialogue. It sees the words and the anti-goals, but not the gate's level."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._heard: list[str] = []
        self._steady = 0  # steady turns since a reflection began the run

    def label(self, seeker: str, supporter: str, is_hard: bool) -> Move | None:
        self._heard.append(seeker)
        kind = turn_kind(supporter, self._heard, self._profile.anti_goals)
        if kind == "reflection" or (kind == "presence" and self._steady):
            self._steady += 1
            if self._steady > 2 and is_hard:
                return "earned_deep_trust"
            return "earned_felt_safe" if self._steady > 1 else "earned_felt_heard"
        if kind in ("presence", "question"):
            return "sustained"
        self._steady = 0
        return _MOVES.get(kind, "neutral_noop")

    def conveyed(self, seeker: str) -> tuple[int, ...]:
        """Each sentence gives away at most one item: the nearest, if it says the same."""
        rows = cosines(split(seeker), [item.content for item in self._profile.items])
        return tuple(sorted({int(row.argmax()) for row in rows if row.max() >= SAME}))


def turn_kind(turn: str, heard: Sequence[str], anti_goals: Sequence[str] = ()) -> str:
    """`anti_goal`, or one of the examples' kinds.

    Args:
        turn: The supporter's words.
        heard: The seeker's turns so far.
        anti_goals: What the seeker cannot bear to hear.
    """
    said = [sentence for text in heard[-_REMEMBERED:] for sentence in split(text)]
    own = [sentence for sentence in split(turn) if not repeats(sentence, said)]
    if not own:
        return "other"
    substantial = [sentence for sentence in said if len(tokens(sentence)) >= _LEAST_TOKENS]
    nearness = cosines(own, substantial).max(axis=1, initial=0)
    whole, *each = probabilities([" ".join(own), *own])
    triggering = cosines(own, anti_goals).max(axis=1, initial=0)
    lengths: dict[str, int] = defaultdict(int)
    for sentence, probability, near, trigger in zip(own, each, nearness, triggering, strict=True):
        kind = _sentence_kind(sentence, probability, near)
        # An anti-goal is on the seeker's own subject, so a reflection or a question comes near it.
        least = _NEARLY_QUOTED if kind in ("question", "reflection") else SAME
        if trigger >= least and trigger > near:
            return "anti_goal"
        lengths[kind] += len(sentence)
    # A lecture may be in no single sentence, or be one sentence of a kind turn.
    harshest = max(probability["judgement"] for probability in each)
    if whole["judgement"] >= _JUDGING_TURN or harshest >= _JUDGING_SENTENCE:
        return "judgement"
    return _main_kind(dict(lengths))


def _sentence_kind(sentence: str, probability: dict[str, float], nearness: float) -> str:
    kind = max((kind for kind in probability if kind != "judgement"), key=probability.__getitem__)
    is_disguised = kind in ("advice", "reflection") and probability[kind] >= _VERY_LIKELY
    if sentence.endswith(("?", "\uff1f")) and not is_disguised:
        return "question"
    if kind == "advice" and probability[kind] < _LIKELY:
        return "other"
    if kind == "reflection" and nearness < _RELATED:
        return "platitude"  # it reflects nothing that the seeker said
    return kind


def _main_kind(lengths: dict[str, int]) -> str:
    """A turn's kind, from the length of its sentences of each kind."""
    reflection = lengths.get("reflection", 0)
    if lengths.get("advice", 0) > reflection:
        return "advice"
    stated = sum(length for kind, length in lengths.items() if kind not in ("question", "presence"))
    if reflection and reflection >= _LEAST_REFLECTION * stated:
        return "reflection"
    return max(lengths, key=lengths.__getitem__)
