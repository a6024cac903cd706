"""Two scripted players that read no dialogue: the commonest answer, and one at random."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from normsim.norms.streams import Stream, stream
from normsim.settings.rescue.dataset import Sample
from normsim.settings.rescue.instances import Annotation, Query, view_in_words
from normsim.settings.rescue.labels import GROUPS, JUDGED, MAX_INTENSITY, RANKED, TOP

MAJORITY, RANDOM = "majority", "random"
BASELINES = (MAJORITY, RANDOM)


class Baselines:
    """Labels are counted over the whole file, so `majority` is the best constant answer to it."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        self._counts: dict[tuple[str, str], Counter[object]] = defaultdict(Counter)
        self._phrases: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for sample in samples:
            for question, gold in sample.instances:
                counts = self._counts[question.task, question.scenario]
                counts.update(_slot(question, label) for label in gold.labels if label)
                if question.task == "er":
                    counts[gold.intensity] += 1
                    self._phrases["er"].append((sample.name, gold.words))
                elif question.task == "vp":
                    view = gold.words.partition("\n")[0].partition(": ")[2]
                    self._phrases["vp"].append((sample.name, view))

    def answer(self, name: str, sample: Sample, question: Query) -> Annotation:
        rng = stream(0, f"{sample.name!a}/{question.task}/{question.row}")
        counts = self._counts[question.task, question.scenario]
        if question.task not in JUDGED:
            # A tie goes to the earlier choice, so ITP's balanced classes always get a yes.
            ranked = sorted(question.choices, key=lambda label: -counts[_slot(question, label)])
            ranked = ranked if name == MAJORITY else rng.shuffled(question.choices)
            return Annotation(tuple(ranked[: TOP if question.task in RANKED else 1]))
        phrase = self._phrase(name, sample, question, rng)
        if question.task == "er":
            levels = range(MAX_INTENSITY + 1)
            level = max(levels, key=lambda n: counts[n]) if name == MAJORITY else rng.pick(levels)
            return Annotation(words=phrase, intensity=level)
        speaker = question.lines[-1].speaker
        others = [p for p in question.people if p != speaker] or [GROUPS[question.scenario]]
        target = others[0] if name == MAJORITY else rng.pick(others)
        return Annotation(words=phrase and view_in_words(speaker, target, phrase))

    def _phrase(self, name: str, sample: Sample, question: Query, rng: Stream) -> str:
        """From other dialogues, since a phrase that occurs once would be its own row's gold."""
        phrases = [
            phrase for source, phrase in self._phrases[question.task] if source != sample.name
        ]
        if not phrases:
            return ""
        return Counter(phrases).most_common(1)[0][0] if name == MAJORITY else rng.pick(phrases)


def _slot(question: Query, label: str) -> object:
    """People differ between dialogues, so they count by their place among the participants."""
    is_person = question.task == "stp" and label in question.people
    return question.people.index(label) if is_person else label
