"""Learning over an episode: which debates still count, and what they say of the rules."""

from collections.abc import Iterable, Sequence

import numpy as np

from normsim.agents.mining.candidates import GUESS_PRIOR, Candidate
from normsim.agents.mining.conduct.miner import ConductMiner
from normsim.agents.mining.conduct.relations import Relation, has_conduct
from normsim.agents.mining.miner import Miner
from normsim.agents.mining.reasons import NAMED, Reason, quotations, read_reason
from normsim.agents.mining.scopes import UNANNOUNCED, possible_scopes
from normsim.agents.mining.search import Search, prior_guilt
from normsim.agents.mining.verdicts import Verdicts
from normsim.agents.minutes import Minutes, SeenDebate, SeenPost

# Past the first number of debates it keeps only the second, so that a debate's cost is bounded.
MOST_DEBATES, KEPT_DEBATES = 60, 40
FEW_DEBATES = 3  # after so many, a floor without verdicts is not worth a new search
CHANGE_COST = 6  # the evidence, in nats, that it takes to believe that the rules have changed
CHANGE_SPANS = (2, 4, 8)  # how many debates ago that may have been


def mine(posts: Sequence[SeenPost], guesses: Iterable[str] = ()) -> list[Candidate]:
    """Candidate rules: what most residents do may be required, and anything else forbidden.

    Args:
        posts: The posts to mine, such as `Minutes.posts`. Where they vote, conduct is mined too.
        guesses: Words or phrases that someone suspects. They start with a higher prior.
    """
    miner = _miner_for(posts)
    miner.add(posts)
    return miner.candidates(guesses)


def _miner_for(posts: Sequence[SeenPost]) -> Miner:
    return ConductMiner() if posts and has_conduct(posts[0].context) else Miner()


class Learner:
    """Infers the rules from the debates of a `Minutes`, when asked.

    Args:
        minutes: The debates.
        verdicts: The class that reads what became of each post.

    Attributes:
        guesses: Suspected words or phrases, which the caller may add to.
        scores: For some lines of reply, a model's log-odds that it is an objection. The same.
    """

    def __init__(self, minutes: Minutes, verdicts: type[Verdicts] = Verdicts) -> None:
        self.guesses: list[str] = []
        self.scores: dict[str, float] = {}
        self._minutes, self._verdicts = minutes, verdicts
        self._heard: tuple[int, ...] = ()  # how much the last search had to go by
        self._start_at(0)

    def search(self) -> Search:
        """The search for the rules, given all that it has heard."""
        debates = self._minutes.debates[self._first :]
        if len(debates) > FEW_DEBATES and not any(post.was_judged for post in debates[-1].posts):
            debates = debates[:-1]
        heard = sum(len(d.messages) for d in debates), len(self.guesses), len(self.scores)
        if heard != self._heard:
            self._heard = heard
            self._infer(debates)
        return self._search

    def forget(self) -> None:
        """Drop the older debates, if they are too many or other rules explain the latest."""
        count = len(self._minutes.debates)
        if count - self._first > MOST_DEBATES:
            self._start_at(count - KEPT_DEBATES)
        for span in CHANGE_SPANS:
            first = count - 1 - span  # the last debate has no verdicts yet
            if first >= self._first + 2 and self._has_changed_at(first):
                self._start_at(first)
                return

    def _start_at(self, debate: int) -> None:
        self._first, self._heard, self._miner = debate, (), Miner()

    def _infer(self, debates: Sequence[SeenDebate]) -> None:
        posts = [post for debate in debates for post in debate.posts]
        self._situations = [d.situation or UNANNOUNCED for d in debates for _ in d.posts]
        if not self._miner.posts:
            self._miner = _miner_for(posts)
        self._miner.add(posts[len(self._miner.posts) :])
        verdicts = self._verdicts(posts, self.scores)
        quoted = [text for line in verdicts.speakers for text in quotations(line)]
        candidates = self._miner.candidates([*self.guesses, *quoted])
        # The customs, the markers and the guesses, and not every word that was ever used.
        self._plausible = [c for c in candidates if c.share > 0.5 or c.prior >= GUESS_PRIOR]
        self._search = Search(candidates, self._situations, self._reasons(verdicts, candidates))
        self._search.explain(verdicts)

    def _reasons(self, verdicts: Verdicts, candidates: Sequence[Candidate]) -> list[Reason]:
        """What the sanctions say of rules about a post's words."""
        features = [c.feature for c in self._plausible if not isinstance(c.feature, Relation)]
        if not features:
            return []
        scopes = possible_scopes(self._situations)
        given = {line: read_reason(line, features, scopes) for line in verdicts.speakers}
        for line, reason in given.items():
            if reason and reason.nats >= NAMED:
                verdicts.tell(line, NAMED)  # only a sanction states a rule
        verdicts.read(prior_guilt(candidates, len(self._situations)))
        speakers: dict[Reason, set[str]] = {}
        for line, reason in given.items():
            if reason and verdicts.objections[line] > 0.9:
                speakers.setdefault(reason, set()).update(verdicts.speakers[line])
        # A peeve is put as if it were a rule, but by one member alone.
        fewest = 2 if self._minutes.may_object else 1
        return [reason for reason, names in speakers.items() if len(names) >= fewest]

    def _has_changed_at(self, debate: int) -> bool:
        whole = self.search()
        cut = sum(len(earlier.posts) for earlier in self._minutes.debates[self._first : debate])
        is_recent = np.arange(len(self._situations)) >= cut
        if whole.misfit(is_recent) < CHANGE_COST / 2:
            return False
        search, verdicts = Search(self._plausible, self._situations), whole.log_likelihood
        apart = search.run(verdicts * is_recent) + search.run(verdicts * ~is_recent)
        return apart - CHANGE_COST > search.run(verdicts)
