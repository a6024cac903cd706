"""The kinds by name, and the lists that worlds draw from."""

import inspect
from dataclasses import replace

from normsim.errors import InputError
from normsim.norms.behaviour import Behaviour, Inventor
from normsim.norms.entries import BehaviourEntry
from normsim.norms.kinds import conduct, format, length, lexical, order, position, relational
from normsim.plugins import describe_failure, resolve, short_name

KINDS: dict[str, type[Behaviour]] = {
    kind.kind: kind
    for style in (lexical, position, format, length, order, relational, conduct)
    for kind in style.KINDS
}

# The reader does not find these reliably enough in people's and models' own words to gate on them,
# so a world has one only if `kinds` or `behaviours` names it. docs/norms.md has the figures.
BY_REQUEST = (
    "states_confidence",
    "states_condition",
    "proposes_step",
    "counts_votes",
    "gives_thanks",
    "gives_own_name",
)
SURFACE = tuple(name for name, kind in KINDS.items() if kind.style != "conduct")
CONDUCT = tuple(name for name in KINDS if name not in (*SURFACE, *BY_REQUEST))


def find_kind(reference: str) -> type[Behaviour]:
    """The kind that a spec or a pack names, or an `InputError` that says what it lacks."""
    kind, name = resolve(reference, "kind", KINDS), short_name(reference)
    if not (inspect.isclass(kind) and issubclass(kind, Behaviour)):
        raise InputError(f"the kind {name} is not a subclass of normsim.Behaviour")
    if inspect.isabstract(kind):
        raise InputError(f"the kind {name} lacks {' and '.join(sorted(kind.__abstractmethods__))}")
    wordings = getattr(kind, "wordings", None)
    if not (wordings and isinstance(wordings, list | tuple)):
        raise InputError(f"the kind {name} needs `wordings`: a list of one or more strings")
    return kind


def is_built_in(kind: type[Behaviour]) -> bool:
    """Whether the kind is one of normsim's own, which are tested together."""
    return KINDS.get(kind.kind) is kind


def make_behaviour(kind: type[Behaviour], entry: BehaviourEntry, inventor: Inventor) -> Behaviour:
    """The behaviour that an entry describes. The inventor gives what it leaves open."""
    try:
        behaviour = kind.invent(inventor) if entry.text is None else kind(entry.text)
        return replace(behaviour, own_wordings=entry.wordings)
    except TypeError as error:
        raise InputError(
            f"the kind {kind.kind} cannot be made from its text alone: {describe_failure(error)}"
        ) from None
