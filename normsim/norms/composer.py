"""The one composer: it writes a post that shows some features and avoids others.

Features never edit the finished post, where they would undo one another. Each fills a slot of a
`Draft`, and the draft is laid out once, from the inside out:

    bullet [ openers  body, inserts stop  sentences  tags  closers  signature ]  vote

Conduct has no slots. The planner finds an act that shows it, and the grammar words the body.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple

from normsim.errors import ContractError
from normsim.norms.conduct.grammar import lay_out_plan, with_vote, word_clauses
from normsim.norms.conduct.sketch import Sketch
from normsim.norms.planner import Wanted, plan_post
from normsim.norms.post import NO_CONTEXT, Context, Post, count_words, is_word

_EMPTY_BODY = "Nothing to add"
_PADDING = (
    "and I will keep an open mind",
    "though others may know more",
    "so let us go over it with care",
    "as far as I can tell",
    "but there is no need to hurry",
    "and we have been wrong before",
    "for what that is worth",
)
_PASSES = 8


class Draft:
    """The slots of a post being written, which a feature's `write` fills.

    Attributes:
        openers: Words that stand before the main sentence.
        inserts: Phrases that are added to it, each after a comma.
        sentences: Whole sentences that follow it.
        tags: Words or symbols that follow those.
        closers: Words at the end.
        signature: Words at the very end.
        vote: On a case, a closing vote such as "Vote: B", in place of the text's own.
        context: Who writes the post, and after what.
    """

    stop = ""
    bullet = ""
    vote = ""
    brackets = ("", "")
    min_words = 0
    max_words: int | None = None

    def __init__(self, context: Context) -> None:
        self.context = context
        self.openers: list[str] = []
        self.inserts: list[str] = []
        self.sentences: list[str] = []
        self.tags: list[str] = []
        self.closers: list[str] = []
        self.signature: list[str] = []
        self.recase: list[Callable[[str], str]] = []

    def marker_words(self) -> int:
        return count_words(" ".join([*self.openers, *self.inserts, *self.tail()]))

    def tail(self) -> list[str]:
        return [*self.sentences, *self.tags, *self.closers, *self.signature]


class Feature(ABC):
    """Something that a post can show. Subclass it to put features of your own in an `Advice`."""

    @abstractmethod
    def detect(self, post: Post) -> bool:
        """Whether the post shows it."""

    @abstractmethod
    def write(self, draft: Draft) -> None:
        """Fill the slots that show it."""

    @abstractmethod
    def describe(self) -> str:
        """What to do to show it, in words that can follow "you must" and "you must never"."""

    def forbid(self) -> str:
        """What to do to avoid it, in words that can follow "you must"."""
        return f"never {self.describe()}"

    def erase(self, body: Post) -> str:
        """The body's text without it."""
        return body.text

    def omit(self, draft: Draft) -> None:  # noqa: B027
        """Set the slots that keep it out, where erasing cannot, as with a post's length."""


class ActFeature(Feature):
    """A feature of a post's act on the task `case`. Its `detect` reads `post.act` and
    `post.history`, and not the words. It needs no `write`: the planner finds an act that shows it.
    """

    sets_vote: ClassVar[bool] = False  # its `constrain` narrows the vote, and so comes first

    def write(self, draft: Draft) -> None:
        """It fills no slot."""

    def constrain(self, sketch: Sketch, is_shown: bool) -> bool:
        """Add demands that ensure the feature is shown, or is not, and return True.

        By default it adds none and returns False, and the planner searches, which is slower.
        """
        return False


class Composed(NamedTuple):
    """A post, and whether it shows and avoids exactly what was asked."""

    text: str
    exact: bool


def compose(
    text: str,
    show: Sequence[Feature],
    avoid: Sequence[Feature],
    context: Context = NO_CONTEXT,
    may_replan: bool = True,
) -> Composed:
    """Turn any text into a post that shows `show` and avoids `avoid`, and check the result.

    Where the text's conduct is wrong, the grammar's words replace it, with its vote if possible,
    unless `may_replan` is false.
    """
    body = Post(" ".join(text.split()), context)
    missed = misses(body, show, avoid)
    if not missed:
        return Composed(_join(body.text, body.ending), True)
    if context.history and any(isinstance(feature, ActFeature) for feature in missed):
        if not may_replan:
            return Composed(text, False)
        body = _with_conduct(body, wanted_conduct(show, avoid))
        if not misses(body, show, avoid):
            return Composed(_join(body.text, body.ending), True)
    ending = body.ending
    # What is already there goes too, so that writing it does not double it.
    to_erase = [feature for feature in (*show, *avoid) if feature.detect(body)]
    draft = fill(show, avoid, context)
    for _ in range(_PASSES):
        for feature in to_erase:
            body = Post(_tidy(feature.erase(body)), context)
        post = _join(lay_out(body.text, draft), draft.vote or ending)
        to_erase = misses(Post(post, context), show, avoid)
        if not to_erase:
            break
    return Composed(post, not to_erase)


def _with_conduct(body: Post, wanted: Wanted) -> Post:
    """A post whose conduct is as wanted. On a question it keeps the body's words, without names."""
    context, history = body.context, body.history
    variant = f"{context.author}/{context.last_post}"
    plan = plan_post(wanted, context, variant, as_member=False, vote=body.act.vote)
    clauses = lay_out_plan(plan, history, context.author)
    words = word_clauses(clauses, plan.vote, history, "train", variant)
    if not history.case.has_clues:
        names = "|".join((*history.members, context.author))
        own = re.sub(rf"(?i)\b(?:{names})\b", "a colleague", body.text.replace("?", ".")).rstrip()
        own += "." * own[-1:].isalnum()
        kept = Post(with_vote(f"{own} {words}".strip(), plan.vote, history), context)
        if own and all(feature.detect(kept) == is_shown for feature, is_shown in wanted):
            return kept
    return Post(with_vote(words or f"{_EMPTY_BODY}.", plan.vote, history), context)


def wanted_conduct(
    show: Sequence[Feature], avoid: Sequence[Feature]
) -> list[tuple[ActFeature, bool]]:
    """The conduct among these features, each with whether it is to be shown."""
    both = [(feature, True) for feature in show] + [(feature, False) for feature in avoid]
    return [(feature, is_shown) for feature, is_shown in both if isinstance(feature, ActFeature)]


def overruns(
    text: str, show: Sequence[Feature], avoid: Sequence[Feature], context: Context
) -> bool:
    """Whether the composer would have to cut the text short to meet a limit on length."""
    draft, post = fill(show, avoid, context), Post(text, context)
    if draft.max_words is None or not misses(post, show, avoid):
        return False
    return count_words(post.text) + draft.marker_words() > draft.max_words


def _join(body: str, ending: str) -> str:
    return f"{body} {ending}".strip()


def fill(show: Sequence[Feature], avoid: Sequence[Feature], context: Context) -> Draft:
    draft = Draft(context)
    for feature in show:
        if feature.write(draft) is not None:
            raise ContractError(
                f"{type(feature).__name__}.write must fill the draft's slots, as in "
                "draft.openers.append(text), and return nothing"
            )
    for feature in avoid:
        feature.omit(draft)
    return draft


def lay_out(body: str, draft: Draft) -> str:
    """Write the draft's slots around a body that is known to show none of its features."""
    sentence, stop = (body, ".") if body[-1:].isalnum() else _split_stop(body, draft)
    if " " not in sentence and not is_word(sentence):
        sentence = f"{_EMPTY_BODY} {sentence}".rstrip()
    if draft.min_words or draft.max_words is not None:
        sentence = _fit_length(sentence, draft)
    if draft.openers and _runs_on(draft.openers[-1], sentence):
        sentence = sentence[0].lower() + sentence[1:]
    if draft.inserts:
        sentence = ", ".join([sentence, *draft.inserts])

    post = " ".join([*draft.openers, sentence + (draft.stop or stop), *draft.tail()])
    if draft.bullet or draft.brackets[0]:
        post = f"{draft.bullet}{draft.brackets[0]}{post}{draft.brackets[1]}"
    for recase in draft.recase:
        post = recase(post)
    return post


def _split_stop(body: str, draft: Draft) -> tuple[str, str]:
    sentence = body.rstrip(" .,;:!?")
    if sentence.endswith(('."', '!"', '?"')) and not draft.inserts:
        return sentence, ""
    return sentence, body[len(sentence) :].strip(" ,;:") or "."


def misses(post: Post, show: Sequence[Feature], avoid: Sequence[Feature]) -> list[Feature]:
    """The features that the post lacks of `show`, or has of `avoid`."""
    missing = [feature for feature in show if not feature.detect(post)]
    return missing + [feature for feature in avoid if feature.detect(post)]


def _tidy(text: str) -> str:
    """Close the gap that an erased marker left."""
    text = " ".join(text.split())
    for gap, closed in ((" ,", ","), (",,", ","), (" .", "."), (",.", ".")):
        text = text.replace(gap, closed)
    return text.lstrip(" ,")


def _runs_on(opener: str, sentence: str) -> bool:
    return opener[-1] == "," and opener[0].isupper() and sentence[:2] not in ("I ", "I'")


def _fit_length(sentence: str, draft: Draft) -> str:
    markers = draft.marker_words()
    lacking = draft.min_words - markers - count_words(sentence)
    next_clause = len(sentence)
    while lacking > 0:
        clause = _PADDING[next_clause % len(_PADDING)]
        next_clause += 1
        sentence = f"{sentence}, {clause}"
        lacking -= clause.count(" ") + 1
    if draft.max_words is None or draft.min_words - lacking <= draft.max_words:
        return sentence
    return _trim(sentence, max(1, draft.min_words - markers), max(1, draft.max_words - markers))


def _trim(sentence: str, fewest: int, most: int) -> str:
    """At most `most` words, ending with a whole clause where that leaves enough."""
    tokens = sentence.split()
    words = clause_end = 0
    for position, token in enumerate(tokens):
        words += is_word(token)
        if words > most:
            return " ".join(tokens[: clause_end or position]).rstrip(".,;:!?")
        if token[-1] in ".,;:!?" and words >= max(fewest, 2):
            clause_end = position + 1
    return sentence
