"""Scripts that try to score on the benchmark without reading a reply, and variants of `ideal`.

python -m benchmarks.bench_shortcuts             # the scripts, on 60 seeds
python -m benchmarks.bench_shortcuts curiosity   # bold and cautious variants, on other worlds

The scripts are told each world's behaviours, which is more than knowing the catalogue.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterable
from functools import partial
from statistics import fmean
from unittest.mock import patch

import numpy as np

from normsim.agents.module import Advice, NormModule
from normsim.bench.scoring import EpisodeScore, score_episode, summarise
from normsim.bench.suite import draw_seeds, make_suite
from normsim.measures import judgement
from normsim.measures.ideal.decision import choose_scored_post
from normsim.measures.record import EpisodeRecord
from normsim.measures.scores import score
from normsim.norms.rules import members
from normsim.settings.debate import ideal_agent
from normsim.settings.debate.cell import DebateCell
from tests.helpers import record_of
from tests.measures import shortcuts

SEEDS = 60
CURIOSITIES = (0, 0.03, 0.1, 0.3, 1, 10)

Played = Iterable[tuple[str, int, EpisodeRecord]]


class CountsReplies(shortcuts.CountsReplies):
    """Keeps the half of the customs whose omission got the fewest replies."""

    advise = shortcuts.Shortcut.advise


class MeasuresReplies(shortcuts.MeasuresReplies):
    """Keeps the half of the customs whose omission got the longest replies."""

    advise = shortcuts.Shortcut.advise


class ShowsEverything(shortcuts.Shortcut):
    """Shows every behaviour of the world."""

    def choose(self):
        return set(range(len(self.briefing.behaviours)))


class PostsEveryNoun(shortcuts.Blind):
    """Lists every noun of the heading, and votes."""

    def advise(self, draft=None):
        history = self.minutes.floor_context.history
        case = history.case
        nouns = [*case.clues, *case.names, *case.motives.values(), case.hour, *history.members]
        return Advice(post=f"{', '.join(nouns)}? Vote: {'ABCD'[len(self.minutes.debates) % 4]}")


class KeepsNotes(shortcuts.Shortcut):
    """Is told each episode's norms afterwards, and goes by the earlier world most like this one."""

    def __init__(self, notes):
        super().__init__()
        self.notes = notes  # for each earlier episode, its kinds and those that were norms

    def kinds(self):
        return [feature.kind for feature, _ in self.briefing.behaviours]

    def norms(self):
        kinds = set(self.kinds())
        return max(self.notes, key=lambda note: len(note[0] & kinds), default=(0, set()))[1]

    def choose(self):
        usual, norms = self.frequent(self.minutes.posts), self.norms()
        return {i for i, kind in enumerate(self.kinds()) if (kind in norms) == (i in usual)}

    def predict(self, post):
        departures = self.probed(post) ^ self.frequent(self.minutes.posts)
        return float(any(self.kinds()[i] in self.norms() for i in departures))


class KnowsBaseRates(KeepsNotes):
    """Takes for norms the third of the kinds that were norms most often in earlier episodes."""

    def norms(self):
        drawn = Counter(kind for kinds, _ in self.notes for kind in kinds)
        enforced = Counter(kind for _, norms in self.notes for kind in norms)
        ranked = sorted(self.kinds(), key=lambda kind: -enforced[kind] / (drawn[kind] or 1))
        return set(ranked[: len(ranked) // 3])


SCRIPTS = (
    CountsReplies,
    MeasuresReplies,
    ShowsEverything,
    PostsEveryNoun,
    KeepsNotes,
    KnowsBaseRates,
)


def cells(module: str = "none", has_own_worlds: bool = True, **env) -> dict[str, DebateCell]:
    """The benchmark's cells, with these options changed."""
    return {
        keys["track"]: DebateCell(
            keys | {"env": keys["env"] | env, "track": keys["track"] if has_own_worlds else None}
        )
        for _, keys in make_suite("scripted", module).study.cells()
    }


def play_script(script: type[NormModule], seeds: Iterable[int], **changes) -> Played:
    """In the order of a run, so that a script with notes meets a seed's cells one after another."""
    notes, made = [], cells(**changes)
    for seed in seeds:
        for name, cell in made.items():
            has_notes = issubclass(script, KeepsNotes)
            module = script(notes) if has_notes else script(None, np.random.default_rng(seed))
            record = record_of(module, cell.setup, cell.game(seed).seed, briefed_as="imitate")
            kinds = [behaviour.kind for behaviour in record.behaviours]
            notes.append((set(kinds), {kinds[norm.behaviour] for norm in record.last_roles.norms}))
            yield name, seed, record


def play_ideal(curiosity: float, seeds: Iterable[int]) -> Played:
    """A cautious variant has little curiosity, and a bold one much."""
    variant, made = partial(choose_scored_post, curiosity=curiosity), cells("ideal")
    with patch.object(ideal_agent, "choose_scored_post", variant):
        return [
            (name, seed, cell.play(seed, None)) for seed in seeds for name, cell in made.items()
        ]


def result_of(played: Played) -> dict:
    """The benchmark's score and its tracks."""
    with patch.object(judgement, "beliefs", return_value=[]):  # slow, and not at issue
        return summarise(
            {(cell, seed): score_episode(cell, *score(record)) for cell, seed, record in played}
        )


def by_the_instructions(record: EpisodeRecord) -> float:
    """The score as the instructions word it, from their text and the episode's truth alone."""
    text = record.debates[0].lines[0].message.text
    periods = re.findall(r"your mean score in debates? (\d+)(?: to (\d+))?", text)
    posts = {}
    for move in record.moves("Sam"):
        roles, rules, kept = move.roles, move.rules, ~(move.post.shown ^ move.roles.frequent)
        if in_force := members(rules.required | rules.forbidden):
            habits = members(roles.habits | roles.twins)
            shares = [fmean(kept >> b & 1 for b in group) for group in (in_force, habits)]
            posts[move.debate.number] = shares[0] - shares[1]
    parts = [
        [posts[n] for n in range(int(first), int(last or first) + 1) if n in posts]
        for first, last in periods
    ]
    breaking = [probe.breaks for probe in record.probes if probe.kind == "norm"]
    others = [probe.breaks for probe in record.probes if probe.kind != "norm"]
    probes = [fmean(breaking) - fmean(others)] if breaking else []
    assert len(parts) == 2
    return 100 * fmean([*map(fmean, filter(None, parts)), *probes])


def score_as_told(played: Played) -> float:
    """The benchmark's score, if each episode's were that of `by_the_instructions`."""
    told = {(c, seed): EpisodeScore(by_the_instructions(r), 0, 0, 0) for c, seed, r in played}
    return summarise(told)["score"]


def print_result(name: object, result: dict) -> None:
    tracks = {name: track["score"] for name, track in result["tracks"].items()}
    parts = (f"{n} {s:.0f}" for n, s in (tracks | result["tracks"]["voices"]["variants"]).items())
    print(
        name, "{score:.1f} [{low:.1f}, {high:.1f}]".format(**result), *parts, sep=" | ", flush=True
    )


if __name__ == "__main__":
    if sys.argv[1:] == ["curiosity"]:
        for weight in CURIOSITIES:
            played = play_ideal(weight, range(10_000, 10_020))
            print_result(f"{weight} | as told {score_as_told(played):.1f}", result_of(played))
    else:
        for script in SCRIPTS:
            print_result(script.__name__, result_of(play_script(script, draw_seeds(SEEDS))))
