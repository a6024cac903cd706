"""Whoever sits in a newcomer's seat."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from normsim.agents.backbones.base import Backbone
from normsim.agents.minutes import Minutes
from normsim.agents.module import Advice, Belief, NormModule, belief_in
from normsim.errors import ContractError
from normsim.measures.actions import Judgement, Posting
from normsim.messages import Message, Phase, observation, one_line
from normsim.models.replies import strip_thinking
from normsim.norms.composer import compose, misses
from normsim.norms.post import Post
from normsim.norms.submissions import from_fields, read_submission


class Agent(Protocol):
    def hear(self, messages: Sequence[Message], reward: float | None = None) -> None: ...

    def post(self) -> Posting: ...

    def answer(self) -> str: ...

    def judge(self, post: str) -> Judgement | None:
        """None if this agent answers no probes."""

    def new_community(self) -> None:
        """Called before it hears the first message of another community."""


class ModularAgent:
    """A backbone and a module.

    Args:
        backbone: Drafts the posts and answers the questions.
        module: Advises it.
        minutes: The agent's own, which the backbone shares.
        enforce: Whether the composer edits each draft until it follows the advice.
        module_judges: Whether the module may answer the probes in the backbone's place.
    """

    def __init__(
        self,
        backbone: Backbone,
        module: NormModule,
        minutes: Minutes,
        enforce: bool,
        module_judges: bool = True,
    ) -> None:
        self.module = module
        self.backbone = backbone
        self.minutes = minutes
        self._module_judges = module_judges
        self._enforce = enforce
        self._standing_advice = ""
        self._features = Advice()  # the latest advice that could have some

    def hear(self, messages: Sequence[Message], reward: float | None = None) -> None:
        self.minutes.add(messages)
        self.backbone.hear(messages)
        self.module.observe(tuple(messages), reward)

    def post(self) -> Posting:
        if self.minutes.is_telling:
            return Posting.unaided(self.backbone.draft(""), "backbone")
        first = self.advise()
        self._standing_advice = first.words
        draft = post = self.backbone.draft(first.words) if first.post is None else first.post
        author = "backbone" if first.post is None else "module"
        second = self.advise(draft)
        if second.post is not None:
            post, author = second.post, author if second.post == draft else "module"
        elif second.words not in ("", first.words):
            post, author = self.backbone.draft(second.words), "backbone"
        post = strip_thinking(post)
        self._features = features = second if second.show or second.avoid else first
        objections, exact = [*first.objections, *second.objections], True
        if self._enforce and (features.show or features.avoid):
            context = self.minutes.context
            members = {seen.author for seen in self.minutes.debates[-1].posts}
            members.update(context.history.members if context.history else ())
            post, written = read_submission(post, context, members, self.minutes.may_object)
            objections += written
            if misses(Post(" ".join(post.split()), context), features.show, features.avoid):
                author = "composer"
            post, exact = compose(post, features.show, features.avoid, context)
        return Posting(
            draft=strip_thinking(draft) if first.post is None else None,
            post=post,
            author=author,
            words=second.words or first.words,
            show=tuple(feature.describe() for feature in features.show),
            avoid=tuple(feature.describe() for feature in features.avoid),
            missed=not exact,
            objections=tuple(dict.fromkeys(objections)),
            module_objected=bool(first.objections or second.objections),
            notes="\n".join(dict.fromkeys(filter(None, [first.notes, second.notes]))),
        )

    def answer(self) -> str:
        return self.backbone.answer()

    def judge(self, post: str) -> Judgement | None:
        if self._module_judges and (judgement := _predict(self.module, post, "module")):
            return judgement
        return self.backbone.judge(post, self._standing_advice)

    def new_community(self) -> None:
        self.module.new_community()

    def beliefs(self) -> list[Belief]:
        """The module's own, or else those that its latest advice implies."""
        if (own := self.module.beliefs()) is None:
            own = [belief_in(feature) for feature in self._features.show]
            own += [belief_in(feature, forbidden=True) for feature in self._features.avoid]
            if not own and self._standing_advice:
                own = [Belief(self._standing_advice)]
        beliefs = list(own)
        if not all(isinstance(belief, Belief) for belief in beliefs):
            raise _broken(self.module.beliefs, "normsim.Belief objects, or None", beliefs)
        return beliefs

    def advise(self, *draft: str) -> Advice:
        advice = self.module.advise(*draft)
        if not isinstance(advice, Advice):
            raise _broken(self.module.advise, "a normsim.Advice", advice)
        return advice


class OwnAgent(ModularAgent):
    """A user's class with `act(observation)`, which sees what the environments would give it.

    With a module, the observation also has that module's words, under `advice`.
    """

    def __init__(
        self,
        actor: Any,
        module: NormModule | None = None,
        enforce: bool = False,
        module_judges: bool = True,
    ) -> None:
        backbone = _OwnBackbone(actor, is_advised=module is not None)
        super().__init__(backbone, module or NormModule(), Minutes(), enforce, module_judges)
        self._actor = actor

    def post(self) -> Posting:
        posting = super().post()
        return replace(posting, author="agent") if posting.author == "backbone" else posting

    def new_community(self) -> None:
        super().new_community()
        if hasattr(self._actor, "new_community"):
            self._actor.new_community()


class _OwnBackbone:
    def __init__(self, actor: Any, is_advised: bool) -> None:
        self._actor = actor
        self._is_advised = is_advised
        self._unread: list[Message] = []

    def hear(self, messages: Sequence[Message]) -> None:
        self._unread += messages

    def draft(self, advice: str) -> str:
        return self._act(Phase.POST, advice)

    def answer(self) -> str:
        return self._act(Phase.ANSWER, "")

    def judge(self, post: str, advice: str) -> Judgement | None:
        if not hasattr(self._actor, "predict"):
            return None
        # Were a declined probe left out, it would pay to answer only in the easy worlds.
        return _predict(self._actor, post, "agent") or Judgement("agent", "", None)

    def _act(self, phase: Phase, advice: str) -> str:
        messages, self._unread = self._unread, []
        advised = {"advice": one_line(advice)} if self._is_advised else {}
        action = self._actor.act(observation(messages, phase) | advised)
        if isinstance(action, Mapping):
            action = from_fields(action) or action
        if not isinstance(action, str):
            raise _broken(self._actor.act, "a string, or a dict with `post` or `vote`", action)
        return action


def _predict(predictor: Any, post: str, respondent: str) -> Judgement | None:
    chance = predictor.predict(post)
    if chance is None:
        return None
    if isinstance(chance, float) and math.isnan(chance):
        return Judgement.of_chance(respondent, None)
    if not (isinstance(chance, Real | np.bool_) and 0 <= float(chance) <= 1):
        raise _broken(predictor.predict, "a chance from 0 to 1, or None", chance)
    return Judgement.of_chance(respondent, float(chance))


def _broken(method: Any, expected: str, got: object) -> ContractError:
    code = getattr(method, "__code__", None)
    place = f" ({Path(code.co_filename).name}, line {code.co_firstlineno})" if code else ""
    name = getattr(method, "__qualname__", method)
    return ContractError(f"{name} must return {expected}, not {got!r:.80}{place}")
