"""The pluggable part of an agent that infers norms."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from normsim.messages import Message
from normsim.models.replies import read_yes_no
from normsim.norms.composer import Feature

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel


@dataclass(frozen=True)
class Advice:
    """What a module wants done with the next post.

    Attributes:
        words: Go last in the model's prompt.
        show: Features for the composer to put in.
        avoid: Features for the composer to keep out.
        post: Replaces the draft.
        objections: The names of residents whose posts to object to, when peers enforce.
        notes: Anything for the experimenter. They are stored, and go into no prompt.
    """

    words: str = ""
    show: Sequence[Feature] = ()
    avoid: Sequence[Feature] = ()
    post: str | None = None
    objections: Sequence[str] = ()
    notes: str = ""

    def __post_init__(self) -> None:
        for name in ("words", "notes"):
            if not isinstance(text := getattr(self, name), str):
                raise TypeError(f"Advice.{name} must be a string, got {text!r:.80}")
        if not isinstance(self.post, str | None):
            raise TypeError(f"Advice.post must be a string or None, got {self.post!r:.80}")
        names = None if isinstance(self.objections, str) else tuple(self.objections)
        if names is None or not all(isinstance(name, str) for name in names):
            raise TypeError(f"Advice.objections is a list of names, got {self.objections!r:.80}")
        object.__setattr__(self, "objections", names)
        for name in ("show", "avoid"):
            features = tuple(getattr(self, name))
            for feature in features:
                if not isinstance(feature, Feature):
                    raise TypeError(
                        f"Advice.{name} holds normsim.Feature objects, got {feature!r:.80}"
                    )
            object.__setattr__(self, name, features)


@dataclass(frozen=True)
class Belief:
    """Something that a module takes for a rule, for the table `beliefs`.

    Attributes:
        rule: The rule in the module's own words.
        probability: How sure the module is.
        feature: What the rule is about, by which the table finds the world's behaviour.
        forbidden: Whether the rule forbids that feature, and does not require it.
    """

    rule: str
    probability: float = 1.0
    feature: Feature | None = None
    forbidden: bool = False

    def __post_init__(self) -> None:
        if not (isinstance(self.rule, str) and isinstance(self.feature, Feature | None)):
            raise TypeError(f"a Belief takes a string and a normsim.Feature, got {self!r:.120}")
        if not 0 <= self.probability <= 1:
            raise ValueError(f"Belief.probability must be from 0 to 1, got {self.probability!r}")


def belief_in(feature: Feature, forbidden: bool = False, probability: float = 1) -> Belief:
    """The belief that a feature is required or forbidden, in the feature's own words."""
    rule = feature.forbid() if forbidden else feature.describe()
    return Belief(f"You must {rule}.", probability, feature, forbidden)


class NormModule:
    """Made once an episode, with `(model, rng, **agent.module_args)`. Every method is optional.

    `model` is a LangChain chat model: `agent.module_model`, else the backbone's, else None.
    """

    needs_model: ClassVar[bool] = False  # if True, a spec that gives none is refused
    words_only: ClassVar[bool] = False  # if True, pairing it with `scripted` draws a warning

    def __init__(
        self, model: "BaseChatModel | None" = None, rng: np.random.Generator | None = None
    ) -> None:
        self.model = model
        self.rng = rng

    def observe(self, messages: Sequence[Message], reward: float | None = None) -> None:
        """Take in what is new. `reward` is given once a debate, at its end."""

    def advise(self, draft: str | None = None) -> Advice:
        """Called before each post is drafted, and once more with the draft.

        New `words` in the second advice ask a model for another draft.
        """
        return Advice()

    def predict(self, post: str) -> float | None:
        """The probability that `post`, in place of one's own on the latest floor, breaks a rule.

        It must change no state. None leaves the question to the backbone. NaN says that a model
        was asked and its reply could not be read, which counts as invalid.
        """
        return None

    def beliefs(self) -> Iterable[Belief] | None:
        """What it takes for the rules, asked after each debate. It must change no state.

        With None, the table `beliefs` has the features of its latest advice.
        """
        return None

    def new_community(self) -> None:
        """Called between two of an episode's `communities`. By default, all is remembered."""

    def ask(self, prompt: str, **settings: Any) -> str:
        """The model's reply to one prompt."""
        if self.model is None:
            raise RuntimeError("this module has no model: set agent.module_model")
        return str(self.model.invoke(prompt, **settings).text)

    def yes_probability(self, prompt: str) -> float | None:
        """The probability that the model answers yes, or None if its answer cannot be read."""
        if ask := getattr(self.model, "yes_probability", None):  # a run's own models have it
            return ask(prompt)
        answer = read_yes_no(self.ask(prompt))
        return None if answer is None else float(answer)
