"""Checking, before a run, that a user's behaviours can be written and detected one by one."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from normsim.errors import InputError
from normsim.norms.behaviour import Behaviour
from normsim.norms.composer import fill, lay_out, misses
from normsim.norms.conduct.acts import Act, History
from normsim.norms.post import NO_CONTEXT, Context, Post
from normsim.norms.streams import Stream
from normsim.norms.writing import partition, write_argument, write_line
from normsim.plugins import describe_failure
from normsim.questions import Case, Suspect

_CASE = Case(
    (
        Suspect("Ames", "debt", ("frayed rope", "bone comb", "wet boots")),
        Suspect("Brandt", "grudge", ("chipped chisel", "torn glove", "bent spade")),
        Suspect("Cole", "wager", ("empty flask", "muddy cloak", "clay pipe")),
        Suspect("Dunne", "feud", ("broken lantern", "tin whistle", "straw hat")),
    ),
    "dusk",
)
_SPEAKERS = ("Ada", "Ben", "Carl", "Dana")
_OPENED = (
    History(_CASE, (*_SPEAKERS, "Eli", "Fay", "Gus"))
    .after("Eli", Act("Ames", ("frayed rope", "bone comb"), ("Ames",)))
    .after("Fay", Act("Dunne", ("tin whistle", "straw hat"), ("Dunne",)))
)
_LINES = ("Hard to say", "We need facts, to be fair", "I wonder", "Let the panel talk")
_ODD_TEXTS = ("", "?", "一二三 🙂 {0} [x]", "Vote: B", "word " * 200)


def check_alone(behaviour: Behaviour, on_case: bool) -> None:
    """Raise `InputError` unless the behaviour has sound wordings, and is exact by itself."""
    for number, wording in enumerate(behaviour.all_wordings):
        try:
            behaviour.describe(number)
        except (LookupError, ValueError, AttributeError):
            raise InputError(
                f"{name_of(behaviour)}: the wording {wording!r} must be text whose only field is "
                "{text}; write any other brace twice"
            ) from None
    context = Context("Sam", "Fay", "Hard to say.", _OPENED if on_case else None)
    for text in _ODD_TEXTS:
        try:
            behaviour.detect(Post(text, context))
        except Exception as error:
            cause = describe_failure(error)
            raise InputError(
                f"{name_of(behaviour)} fails on the post {text!r:.40}: {cause}"
            ) from None
    if fault := find_fault((behaviour,), (0, 1), on_case):
        raise InputError(f"{name_of(behaviour)}: write and detect disagree, since {fault}")


@lru_cache(maxsize=4096)  # every cell of a grid asks again
def clash(first: Behaviour, second: Behaviour, on_case: bool) -> str | None:
    """Why two behaviours cannot share a world, with an example post, or None if they can."""
    fault = find_fault((first, second), (1, 2, 3, 0), on_case)
    return fault and f"{name_of(first)} and {name_of(second)} cannot share a world: {fault}"


def find_fault(behaviours: Sequence[Behaviour], masks: Iterable[int], on_case: bool) -> str | None:
    """Write a floor for each mask, and describe the first post that comes out wrong."""
    placed = [behaviour.among(behaviours) for behaviour in behaviours]
    for shown in masks:
        try:
            wrong = _first_wrong_post(placed, shown, on_case)
        except InputError:
            raise
        except Exception as error:
            raise InputError(
                f"cannot write or detect {_listed(behaviours)}: {describe_failure(error)}"
            ) from None
        if wrong:
            show, avoid = partition(placed, shown)
            missed = next(b for b in placed if b in misses(wrong, show, avoid))
            outcome = "does not show" if missed in show else "shows"
            meant = f"to show {_listed(show)}" if show else "plainly"
            return f"a post written {meant} {outcome} {name_of(missed)}: {wrong.text!r}"
    return None


@lru_cache(maxsize=16)
def check_markers(behaviours: tuple[Behaviour, ...]) -> None:
    """Refuse marker words that overlap. This is quick enough for hundreds of them."""
    placed = [behaviour.among(behaviours) for behaviour in behaviours]

    def showing(shown: Sequence[Behaviour]) -> Post:
        return Post(lay_out("xxxx xxxx", fill(shown, (), NO_CONTEXT)))

    alone = [showing([behaviour]) for behaviour in placed]
    for behaviour, own_post in zip(placed, alone, strict=True):
        name = name_of(behaviour)
        if not behaviour.detect(own_post):
            raise InputError(f"{name} cannot be detected once written, as in {own_post.text!r}")
        for other, post in zip(placed, alone, strict=True):
            if other is not behaviour and behaviour.detect(post):
                raise InputError(
                    f"behaviours overlap: showing {name_of(other)} also shows {name}, "
                    f"as in {post.text!r}"
                )
        # Two markers side by side can spell a third, whichever comes first.
        others = [other for other in placed if other is not behaviour]
        if behaviour.detect(showing(others)) or behaviour.detect(showing(others[::-1])):
            raise InputError(f"behaviours overlap: the others together show {name}")


def name_of(behaviour: Behaviour) -> str:
    """The behaviour as an error names it."""
    return f"{behaviour.kind} {behaviour.text!r}" if behaviour.text else behaviour.kind


def _listed(behaviours: Iterable[Behaviour]) -> str:
    return " and ".join(map(name_of, behaviours))


def _first_wrong_post(behaviours: Sequence[Behaviour], shown: int, on_case: bool) -> Post | None:
    history, last, questions = _OPENED, ("Fay", "A curious case."), Stream(shown)
    for speaker, line in zip(_SPEAKERS, _LINES, strict=True):
        if on_case:
            history = history.asking(speaker, questions.pick(list(_CASE.owners)))
            context = Context(speaker, *last, history)
            text, exact = write_argument(behaviours, shown, context, "all", f"{speaker}{shown}")
            history = history.after(speaker, Post(text, context).act)
        else:
            context = Context(speaker, *last)
            text, exact = write_line(behaviours, shown, line, context)
        if not exact:
            return Post(text, context)
        last = (speaker, text)
    return None
