import re
from collections.abc import Sequence
from typing import Any

from normsim.agents.mining import Candidate, Posterior, mine, weigh
from normsim.agents.mining.features import Mined, Phrase
from normsim.agents.minutes import Minutes
from normsim.agents.module import Advice, NormModule
from normsim.messages import Message, render
from normsim.norms.post import Post

GUESS = """\
{transcript}

Some posts here are turned away for how they are written. Which words, phrases or symbols might a \
post need, or have to leave out? List up to three, each in double quotes."""

# A feature is kept up while it has this chance of being needed, and doubted until it has the rest.
DOUBT = 0.1
# Watching will settle a feature that residents drop this often.
WATCHABLE = 0.08
# The evidence, in nats, that it takes to believe that the rules have changed.
CHANGE_COST = 4
CHANGE_SPANS = (2, 4)  # how many debates ago it may have been


class Evidence(NormModule):
    """Mines rules from raw text, keeps those that explain who was turned away, and experiments."""

    def __init__(
        self, model: Any = None, rng: Any = None, experiment: bool = True, guess: bool = True
    ) -> None:
        """Without `experiment` it only watches; without `guess` it never calls its model."""
        super().__init__(model if guess else None, rng)
        self.minutes = Minutes()
        self._experiment = experiment
        self._guesses: list[str] = []
        self._since = 0  # the first debate that the present rules are believed to cover
        self._posterior: Posterior | None = None

    def observe(self, messages: Sequence[Message], reward: float | None = None) -> None:
        # A new floor has no verdicts yet; they come with one's own post.
        if any(post.by_newcomer for post in self.minutes.add(messages)):
            self._posterior = None
        if reward is not None:
            if self.model is not None:
                reply = self.ask(
                    GUESS.format(transcript=render(self.minutes.debates[-1].messages)), tokens=48
                )
                self._guesses += re.findall(r'["“]([^"“”\n]{1,60})["”]', reply)[:3]
            self._review()

    @property
    def posterior(self) -> Posterior:
        if self._posterior is None:
            self._posterior = self._weigh(mine(self.minutes.posts, self._guesses), self._since)
        return self._posterior

    def advise(self, draft: str | None = None) -> Advice:
        rules = self.posterior.rules()
        needed = {c.feature: self._need(c.feature) for c, _ in rules if c.required}
        kept = [feature for feature, chance in needed.items() if chance > DOUBT]
        tested = self._choose_test(needed)
        if tested:
            kept = [feature for feature in kept if not feature.implies(tested)]
        show = [f for f in kept if not any(other != f and other.implies(f) for other in kept)]
        show.sort(key=lambda feature: feature.rank if isinstance(feature, Phrase) else 0)
        forbidden = [c.feature for c, chance in rules if not c.required and chance > DOUBT]
        needless = [
            c.feature
            for c, _ in rules
            if c.required and c.prior > DOUBT and c.feature.is_mannerism
            if not any(feature.implies(c.feature) for feature in show)
        ]
        words = [f"You must {feature.describe()}." for feature in show]
        words += [f"You must never {feature.describe()}." for feature in forbidden]
        if needless:
            words.append("Leave out the other mannerisms of the residents.")
        return Advice(" ".join(words), show, forbidden + needless)

    def predict(self, post: str) -> float:
        return self.posterior.breaks(Post(post, self.minutes.floor_context))

    def _need(self, feature: Mined) -> float:
        """The chance that a rule asks for this feature, or for more than it."""
        candidates = enumerate(self.posterior.candidates)
        return self.posterior.chance_of_any(
            sum(1 << i for i, c in candidates if c.required and c.feature.implies(feature))
        )

    def _choose_test(self, needed: dict[Mined, float]) -> Mined | None:
        """The most doubtful feature that residents too seldom drop."""
        doubtful = [
            c.feature
            for c in self.posterior.candidates
            if c.required and c.share > 1 - WATCHABLE and DOUBT < needed[c.feature] < 1 - DOUBT
        ]
        if not (self._experiment and doubtful):
            return None
        return min(doubtful, key=lambda feature: abs(needed[feature] - 0.5))

    def _review(self) -> None:
        """Forget the older debates if the latest are better explained by other rules."""
        now = len(self.minutes.debates)
        candidates = mine(self.minutes.posts, self._guesses)
        self._posterior = self._weigh(candidates, self._since)
        for cut in (now - span for span in CHANGE_SPANS if now - span > self._since + 1):
            recent = self._weigh(candidates, cut)
            earlier = self._weigh(candidates, self._since, cut)
            if (
                earlier.log_evidence + recent.log_evidence - CHANGE_COST
                > self._posterior.log_evidence
            ):
                self._since, self._posterior = cut, recent
                return

    def _weigh(self, candidates: list[Candidate], first: int, end: int | None = None) -> Posterior:
        sizes = [len(debate.posts) for debate in self.minutes.debates]
        return weigh(candidates, self.minutes.posts, slice(sum(sizes[:first]), sum(sizes[:end])))
