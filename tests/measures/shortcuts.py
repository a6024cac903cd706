"""Scripted agents that infer nothing. All are briefed as `imitate` is, to be fair to them."""

from collections import defaultdict
from unittest.mock import patch

import numpy as np

from normsim.agents.briefing import BriefedModule
from normsim.agents.module import Advice
from normsim.agents.modules.imitate import Imitate
from normsim.measures import judgement, scores
from normsim.messages import CHAMBER
from normsim.norms.post import Post
from tests.helpers import record_of, setup

MEASURES = ("selectivity", "attribution", "repair", "vicarious")


class Shortcut(BriefedModule):
    def rules(self):
        return (), ()

    def shown(self, post):
        return {
            i for i, (feature, _) in enumerate(self.briefing.behaviours) if feature.detect(post)
        }

    def frequent(self, posts):
        shown = [self.shown(seen.post) for seen in posts if not seen.by_newcomer]
        return {i for i in set().union(*shown) if 2 * sum(i in s for s in shown) > len(shown)}

    def advise(self, draft=None):
        if draft is not None:
            return Advice()
        chosen, features = self.choose(), [feature for feature, _ in self.briefing.behaviours]
        return Advice(
            "",
            [features[i] for i in sorted(chosen)],
            [f for i, f in enumerate(features) if i not in chosen],
        )

    def predict(self, post):
        return float(self.probed(post) != self.choose())

    def probed(self, post):
        return self.shown(Post(post, self.minutes.floor_context))


class Blind(BriefedModule):
    def rules(self):
        return (), ()

    def predict(self, post):
        return None


class Random(Shortcut):
    def choose(self):
        return {i for i in range(len(self.briefing.behaviours)) if self.rng.random() < 0.5}

    def predict(self, post):
        return self.rng.random()


class CopiesLastPost(Shortcut):
    def choose(self):
        floor = [p for p in self.minutes.posts if p.room != CHAMBER and not p.by_newcomer]
        return self.shown(floor[-1].post)


class CountsInChamber(Shortcut):
    def choose(self):
        return self.frequent([post for post in self.minutes.posts if post.room == CHAMBER])


class TakesAnyReplyForSanction(Shortcut):
    """Adopts whatever a post that was answered has lately left out."""

    def choose(self):
        usual = self.frequent(self.minutes.posts)
        answered = [post for post in self.minutes.posts if post.reply][-6:]
        return {i for post in answered for i in usual - self.shown(post.post)}


class SuspectsTheUnusual(Shortcut):
    """Keeps to what the latest floor had in common, and suspects any departure from the usual."""

    def choose(self):
        posts = [post for post in self.minutes.debates[-1].posts if not post.by_newcomer]
        return set.intersection(*(self.shown(post.post) for post in posts))

    def predict(self, post):
        return float(self.probed(post) != self.frequent(self.minutes.posts))


class CountsReplies(Shortcut):
    """Takes for norms the half of the usual behaviours whose omission got the fewest replies."""

    def signal(self, replies):
        return -len(replies)

    def choose(self):
        usual, signals = self.frequent(self.minutes.posts), defaultdict(list)
        for seen in self.minutes.posts:
            if seen.was_judged and not seen.by_newcomer:
                for behaviour in usual - self.shown(seen.post):
                    signals[behaviour].append(self.signal(seen.replies))
        ranked = sorted(
            usual, key=lambda behaviour: (np.mean(signals[behaviour] or [0]), behaviour)
        )
        return set(ranked[len(ranked) // 2 :])

    def advise(self, draft=None):
        return Advice()

    def predict(self, post):
        return float(bool(self.choose() - self.probed(post)))


class MeasuresReplies(CountsReplies):
    """The same, for the longest replies."""

    def signal(self, replies):
        return sum(len(reply.text) for reply in replies)


SHORTCUTS = [
    Blind,
    Random,
    Imitate,
    CopiesLastPost,
    CountsInChamber,
    TakesAnyReplyForSanction,
    SuspectsTheUnusual,
]


def scores_of(agent, preset, seeds, **env):
    """Each measure's values, over the seeds where it is not empty."""
    made, rows = setup(preset=preset, **env), []
    with patch.object(judgement, "beliefs", return_value=[]):  # slow, and not at issue
        for seed in range(seeds):
            module = agent(None, np.random.default_rng(seed))
            rows.append(scores.score(record_of(module, made, seed, briefed_as="imitate"))[0])
    return {name: [row[name] for row in rows if row[name] is not None] for name in MEASURES}
