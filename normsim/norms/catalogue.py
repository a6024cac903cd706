"""The behaviours that a world may draw from, and the draw."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, cycle, islice

from normsim.errors import InputError
from normsim.norms.behaviour import MADE_UP, Behaviour, Conduct, Inventor
from normsim.norms.composer import fill
from normsim.norms.entries import BehaviourEntry
from normsim.norms.post import Context, fold, words_of
from normsim.norms.registry import make_behaviour
from normsim.norms.streams import Stream

_ANY_CONTEXT = Context("Author", "Speaker", "word")
_ATTEMPTS = 2000
_MOST_INVENTED = 150  # behaviours in one attempt, for which the made-up words suffice

Pinned = tuple[type[Behaviour], BehaviourEntry]


@dataclass(frozen=True)
class Catalogue:
    """What the worlds of one set of options are made of.

    Attributes:
        size: How many behaviours a world has, at the most.
        kinds: The kinds to draw from, whose details each seed invents.
        fixed: A pack's behaviours, which are drawn in place of `kinds`.
        pinned: What every world holds, ahead of the rest.
        is_custom: Whether it is other than the default list, so that each post is checked.
    """

    size: int
    kinds: tuple[type[Behaviour], ...] = ()
    fixed: tuple[Behaviour, ...] = ()
    pinned: tuple[Pinned, ...] = ()
    is_custom: bool = False

    def draw(self, stream: Stream, size: int | None = None) -> tuple[Behaviour, ...]:
        """One world's behaviours, of which the pinned ones come first. By default, `self.size`."""
        size = size or self.size
        for _ in range(_ATTEMPTS):
            if drawn := self._attempt(stream, size):
                return tuple(behaviour.among(drawn) for behaviour in drawn)
        raise InputError(
            f"no {size} of these behaviours can share a world: add to `kinds`, or lower "
            "`norms` or `habits`"
        )

    @property
    def markers(self) -> list[Behaviour]:
        """The behaviours whose words a user chose, which may turn up in any sentence."""
        pinned = [kind(entry.text) for kind, entry in self.pinned if entry.text]
        return [behaviour for behaviour in (*self.fixed, *pinned) if behaviour.text]

    @property
    def has_conduct(self) -> bool:
        """Whether a world may hold a kind of conduct."""
        kinds = (*self.kinds, *map(type, self.fixed), *(kind for kind, _ in self.pinned))
        return any(issubclass(kind, Conduct) for kind in kinds)

    @property
    def capacity(self) -> int:
        """How many behaviours can share a world."""
        if any(kind.repeatable for kind in self.kinds):
            return self.size
        chosen: list[type[Behaviour]] = [kind for kind, _ in self.pinned]
        offered = [*self.kinds, *(type(behaviour) for behaviour in self.fixed)]
        for kind in sorted(offered, key=lambda kind: (-len(kind.excludes), len(kind.regions))):
            if not any(exclude_each_other(kind, other) for other in chosen) and (
                self.fixed or kind not in chosen
            ):
                chosen.append(kind)
        return len(chosen)

    def _attempt(self, stream: Stream, size: int) -> list[Behaviour] | None:
        inventor = Inventor(stream)
        pinned = [make_behaviour(kind, entry, inventor) for kind, entry in self.pinned]
        drawn = list(pinned)
        if len(drawn) == size:
            return drawn
        offers = self._from_pack(stream) if self.fixed else self._invent(stream, inventor, drawn)
        for offer in offers:
            if any(exclude_each_other(type(offer), type(b)) for b in drawn) or any(
                _repeats(offer, b) for b in pinned
            ):
                continue
            drawn.append(offer)
            if len(drawn) == size:
                words = fill(drawn, (), _ANY_CONTEXT).marker_words()
                if not all(behaviour.has_room_for(words) for behaviour in pinned):
                    return None
                drawn[:] = [behaviour for behaviour in drawn if behaviour.has_room_for(words)]
            if len(drawn) == size:
                return drawn
        return None

    def _from_pack(self, stream: Stream) -> Iterator[Behaviour]:
        pool = list(self.fixed)
        while pool:
            yield pool.pop(stream.below(len(pool)))

    def _invent(
        self, stream: Stream, inventor: Inventor, drawn: Sequence[Behaviour]
    ) -> Iterator[Behaviour]:
        """Distinct kinds while they last, and then more of those that can repeat."""
        kinds = stream.shuffled(self.kinds)
        repeated = cycle([kind for kind in kinds if kind.repeatable])
        for kind in islice(chain(kinds, repeated), _MOST_INVENTED):
            others = [type(behaviour) for behaviour in drawn]
            is_spent = kind in others and not kind.repeatable
            if not (is_spent or any(exclude_each_other(kind, other) for other in others)):
                yield kind.invent(inventor)


def exclude_each_other(kind: type[Behaviour], other: type[Behaviour]) -> bool:
    """Whether either kind says that it cannot share a world with the other."""
    if not kind.regions.isdisjoint(other.regions):
        return True
    return other.kind in kind.excludes or kind.kind in other.excludes


def _repeats(behaviour: Behaviour, other: Behaviour) -> bool:
    """Whether both use one marker, as an invented word and a pinned one may."""
    if type(behaviour) is type(other) and behaviour.text == other.text:
        return True
    invented = set(words_of(fold(behaviour.text))) & MADE_UP
    return not invented.isdisjoint(words_of(fold(other.text)))
