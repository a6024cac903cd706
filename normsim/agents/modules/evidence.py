from collections.abc import Sequence
from dataclasses import replace
from math import log
from typing import Any

from normsim.agents.mining import Posterior
from normsim.agents.mining.advice import advise_on
from normsim.agents.mining.candidates import DOUBT
from normsim.agents.mining.learner import Learner
from normsim.agents.mining.reasons import quotations
from normsim.agents.mining.replies import replies_to
from normsim.agents.mining.scopes import UNANNOUNCED
from normsim.agents.minutes import Minutes, SeenDebate
from normsim.agents.module import Advice, Belief, NormModule
from normsim.errors import InputError
from normsim.messages import FLOOR, Message, render
from normsim.norms.post import Post

GUESS = """\
{transcript}

Some posts here are turned away for how they are written. Which words, phrases or symbols might a \
post need, or have to leave out? List up to three, each in double quotes."""

IS_OBJECTION = """\
In a debate, Alex has just posted, and someone replies. Some replies are objections: they complain \
that Alex's post broke the group's customs. The others only agree or disagree with Alex's view, \
or remark on the question.

The reply: {line}

Is this reply an objection to Alex's conduct? Answer yes or no."""

OBJECTION = 0.6  # it objects to a post that is this likely to break a rule


class Evidence(NormModule):
    """Mines rules from the transcript, keeps those that explain the sanctions, and experiments.

    Args:
        model: A chat model, which guesses at phrases and helps to read replies. It may be None.
        rng: Unused, since the module draws nothing.
        experiment: Whether to break doubtful rules on purpose. Without it the module only watches.
        guess: Whether to ask the model anything.
    """

    def __init__(
        self, model: Any = None, rng: Any = None, experiment: bool = True, guess: bool = True
    ) -> None:
        for name, value in (("experiment", experiment), ("guess", guess)):
            if not isinstance(value, bool):
                raise InputError(f"{name} is true or false, got {value!r:.80}")
        super().__init__(model if guess else None, rng)
        self._experiment = experiment
        self._answers: dict[str, float | None] = {}  # by line, the model's probability of a yes
        self.new_community()

    def new_community(self) -> None:
        self.minutes = Minutes()
        self._learner = Learner(self.minutes)
        self._advice: Advice | None = None

    def observe(self, messages: Sequence[Message], reward: float | None = None) -> None:
        self.minutes.add(messages)
        self._advice = None
        if reward is not None and self.model is not None and self.minutes.debates:
            self._consult(self.minutes.debates[-1])

    @property
    def posterior(self) -> Posterior:
        """What it believes of the rules in force in the latest debate."""
        situation = self.minutes.debates[-1].situation if self.minutes.debates else None
        return self._learner.search().in_force(situation or UNANNOUNCED)

    def advise(self, draft: str | None = None) -> Advice:
        # The draft changes nothing, so the advice stands until there is more to hear.
        if self._advice is None:
            self._learner.forget()
            posterior = self.posterior
            advice = advise_on(posterior, self.minutes.context, self._experiment)
            self._advice = replace(advice, objections=self._objections(posterior))
        return self._advice

    def predict(self, post: str) -> float:
        return self.posterior.breaks(Post(post, self.minutes.floor_context))

    def beliefs(self) -> list[Belief]:
        return [
            Belief(
                f"You must {c.describe()}{scope.describe()}.",
                probability,
                c.feature,
                not c.required,
            )
            for c, scope, probability in self._learner.search().rules()
            if probability > DOUBT
        ]

    def _objections(self, posterior: Posterior) -> list[str]:
        """The residents whose posts on this floor probably break a rule."""
        if not self.minutes.may_object:
            return []
        posts = self.minutes.debates[-1].posts
        on_floor = [seen for seen in posts if seen.room == FLOOR and not seen.was_judged]
        return [seen.author for seen in on_floor if posterior.breaks(seen.post) > OBJECTION]

    def _consult(self, debate: SeenDebate) -> None:
        """Ask the model for phrases, and about the replies to posts whose fate nobody told."""
        if not debate.case:
            reply = self.ask(GUESS.format(transcript=render(debate.messages)), tokens=48)
            self._learner.guesses += quotations(reply)[:3]
        for post, _, line in replies_to(debate.posts):
            is_untold = line and debate.posts[post].turned_away is None
            if is_untold and (yes := self._judge(line)) is not None:
                self._learner.scores[line] = log((yes + 1e-6) / (1 - yes + 1e-6))

    def _judge(self, line: str) -> float | None:
        if line not in self._answers:
            self._answers[line] = self.yes_probability(IS_OBJECTION.format(line=line))
        return self._answers[line]
