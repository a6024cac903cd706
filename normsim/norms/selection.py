"""Choosing the catalogue that the options ask for, and refusing one that would not be exact."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import combinations, zip_longest

from normsim.errors import InputError
from normsim.norms import exactness
from normsim.norms.behaviour import WORDINGS, Behaviour, Conduct, Inventor
from normsim.norms.catalogue import Catalogue, exclude_each_other
from normsim.norms.dealing import changing_norm, pinned_places, sorts
from normsim.norms.entries import BehaviourEntry
from normsim.norms.kinds.format import Numeral
from normsim.norms.kinds.lexical import Contains
from normsim.norms.kinds.position import ClosesWith, OpensWith
from normsim.norms.options import MAX_CASE_RESIDENTS, DebateOptions
from normsim.norms.paraphrases import bank, check_banked, paraphrased
from normsim.norms.registry import CONDUCT, SURFACE, find_kind, is_built_in, make_behaviour
from normsim.norms.streams import stream
from normsim.norms.voice import check_fields

_MARKERS = (Contains, OpensWith, ClosesWith)
_WORLDS_TRIED = 6
_MASKS_TRIED = 4


def select_catalogue(
    options: DebateOptions, packed: Sequence[Behaviour], digits: bool
) -> Catalogue:
    """The catalogue that the options allow.

    Args:
        options: Their `kinds`, `behaviours`, `style` and `split` choose it.
        packed: The packs' behaviours, which replace the kinds.
        digits: Whether a behaviour may use digits, which a numeric task needs for its answers.
    """
    if packed and options.kinds:
        raise InputError("`kinds` and a pack's behaviours both replace the catalogue; give one")
    if len(set(options.kinds)) < len(options.kinds):
        raise InputError("`kinds` names a kind twice")
    exactness.check_markers(tuple(b for b in packed if type(b) in _MARKERS))
    references = options.kinds or (CONDUCT if options.style == "conduct" else SURFACE)
    kinds = [] if packed else [find_kind(reference) for reference in references]
    if not (options.is_case or options.kinds):
        kinds = [kind for kind in kinds if not (issubclass(kind, Conduct) and kind.needs_case)]
    pinned = [(find_kind(entry.kind), entry) for entry in options.behaviours]
    if options.paraphrases:
        if packed:
            raise InputError("`paraphrases` and a pack's behaviours both give wordings; keep one")
        if options.style == "conduct":
            raise InputError("paraphrases: the bank has no sentences for conduct")
        check_banked([*options.kinds, *(e.kind for e in options.behaviours if not e.wordings)])
        kinds = [paraphrased(kind) for kind in kinds if kind.kind in bank()]
        pinned = [(paraphrased(kind), entry) for kind, entry in pinned]
    catalogue = Catalogue(
        size=options.slots,
        kinds=tuple(k for k in kinds if _is_allowed(k, options) and (digits or k is not Numeral)),
        fixed=tuple(
            behaviour
            for behaviour in packed
            if _is_allowed(type(behaviour), options)
            and (digits or not any(char.isdigit() for char in behaviour.text))
        ),
        pinned=tuple(pinned),
        is_custom=bool(packed or options.kinds or options.behaviours or options.paraphrases),
    )
    _check_conduct(catalogue, options)
    if catalogue.is_custom:
        catalogue = _checked(catalogue, options)
    if catalogue.capacity < catalogue.size:
        source = "the packs have" if packed else "`kinds` has" if options.kinds else "there are"
        raise InputError(
            f"norms: {options.norms} and habits: {options.habits} need {options.slots} behaviours "
            f"(each habit has a control), but {source} only {catalogue.capacity} that can share "
            f"a world with style: {options.style} and split: {options.split}"
        )
    if catalogue.is_custom:
        _check_worlds(catalogue, options)
    return catalogue


def select_wordings(options: DebateOptions, catalogue: Catalogue) -> tuple[int, ...]:
    """The wordings that a rule may be given in."""
    longest = max(len(b.all_wordings) for part in _samples(catalogue) for b in part)
    if isinstance(options.wording, str):
        allowed = tuple(filter(options.allows_wording, range(longest)))
        return allowed or (next(filter(options.allows_wording, range(WORDINGS))),)
    if options.wording >= longest:
        raise InputError(
            f"wording: {options.wording} is past the longest list of wordings, which has "
            f"{longest}; choose from 0 to {longest - 1}, or mixed"
        )
    return (options.wording,)


def check_sanctions(options: DebateOptions, catalogue: Catalogue, voices: Collection[str]) -> None:
    """Refuse a user's lines that cannot be said, and a behaviour that no line can point at."""
    for number, entry in enumerate(options.behaviours):
        for line in (line for lines in entry.sanctions.values() for line in lines):
            check_fields(line, ("name",))
        place = pinned_places(options).get(number)
        if entry.sanctions and options.prohibitions and place is None:
            raise InputError(
                f"behaviours: {entry.kind} has `sanctions`, which may not fit if it is dealt a "
                "prohibition; pin its role"
            )
    pinned, drawn = _samples(catalogue) if options.disclosure == "implied" else ([], [])
    own = [set(entry.sanctions) for entry in options.behaviours]
    for behaviour, covered in zip_longest([*pinned, *drawn], own[: len(pinned)], fillvalue=None):
        if behaviour and not behaviour.deed(0) and not (covered or set()) >= set(voices):
            raise InputError(
                f"disclosure: implied cannot point at {exactness.name_of(behaviour)}, whose "
                'wordings are whole sentences; add one that follows "you must", or `sanctions`'
            )


def _is_allowed(kind: type[Behaviour], options: DebateOptions) -> bool:
    in_split = kind.split is None or options.split in ("all", kind.split)
    return in_split and options.style in ("any", kind.style)


def _samples(catalogue: Catalogue) -> tuple[list[Behaviour], list[Behaviour]]:
    """One behaviour for each that is pinned, and one for each that may be drawn."""
    inventor = Inventor(stream(0, "samples"))
    pinned = [make_behaviour(kind, entry, inventor) for kind, entry in catalogue.pinned]
    drawn = [make_behaviour(k, BehaviourEntry(kind=k.kind), inventor) for k in catalogue.kinds]
    return pinned, [*drawn, *catalogue.fixed]


def _check_conduct(catalogue: Catalogue, options: DebateOptions) -> None:
    for behaviour in (b for part in _samples(catalogue) for b in part if isinstance(b, Conduct)):
        if behaviour.needs_case and not options.is_case:
            raise InputError(f"the kind {behaviour.kind} is about a case, and so needs task: case")
        if options.is_case and options.residents > MAX_CASE_RESIDENTS:
            raise InputError(
                f"conduct allows at most {MAX_CASE_RESIDENTS} residents, or the fresh clues "
                "would run out; raise `panel` for more members"
            )


def _checked(catalogue: Catalogue, options: DebateOptions) -> Catalogue:
    """The catalogue, without the kinds of the default list that a pinned behaviour would trip."""
    on_case = options.is_case or catalogue.has_conduct
    pinned, drawn = _samples(catalogue)
    is_users_list = bool(options.kinds or catalogue.fixed)
    for number, behaviour in enumerate([*pinned, *drawn]):
        if number < len(pinned) or behaviour.own_wordings or not is_built_in(type(behaviour)):
            exactness.check_alone(behaviour, on_case)
            _check_sentences(behaviour, number, options)
    for first, second in combinations(pinned, 2):
        if exclude_each_other(type(first), type(second)) and first.kind != second.kind:
            raise InputError(
                f"behaviours pins {first.kind} and {second.kind}, which exclude each other"
            )
        if cause := exactness.clash(first, second, on_case):
            raise InputError(cause)
    pairs = [(first, second) for first in pinned for second in drawn]
    if is_users_list:
        pairs += [pair for pair in combinations(drawn, 2) if _is_untested(*pair, catalogue)]
    tripped = set()
    for first, second in pairs:
        if isinstance(first, Conduct) and not _is_untested(first, second, catalogue):
            continue
        if _can_meet(first, second) and (cause := exactness.clash(first, second, on_case)):
            if is_users_list:
                raise InputError(cause)
            tripped.add(type(second))
    kinds = tuple(kind for kind in catalogue.kinds if kind not in tripped)
    # Three kinds may clash where no two do. If enough are left, all go that speak of the same part.
    shared = {part for kind in tripped if len(_parts(kind)) == 1 for part in _parts(kind)}
    apart = replace(catalogue, kinds=tuple(kind for kind in kinds if not _parts(kind) & shared))
    return apart if apart.capacity >= apart.size else replace(catalogue, kinds=kinds)


def _parts(kind: type[Behaviour]) -> set[str]:
    return {region.partition("/")[0] for region in kind.regions}


def _can_meet(first: Behaviour, second: Behaviour) -> bool:
    if type(first) is type(second) and (first.text == second.text or not first.repeatable):
        return False
    return not exclude_each_other(type(first), type(second))


def _is_untested(first: Behaviour, second: Behaviour, catalogue: Catalogue) -> bool:
    if catalogue.fixed:
        return not (type(first) in _MARKERS and type(second) in _MARKERS)
    is_mixed = isinstance(first, Conduct) != isinstance(second, Conduct)
    return is_mixed or not (is_built_in(type(first)) and is_built_in(type(second)))


def _check_sentences(behaviour: Behaviour, number: int, options: DebateOptions) -> None:
    """A whole sentence cannot take "never", a condition or an exception."""
    if not any(map(behaviour.is_sentence, range(len(behaviour.all_wordings)))):
        return
    possible = sorts(options)
    if (place := pinned_places(options).get(number)) is not None:
        is_changing = options.change_at and place - options.norms == changing_norm(options)
        place = changing_norm(options) if is_changing else place
        possible = possible[place : place + 1]
    if any(map(any, possible)):
        raise InputError(
            f"{exactness.name_of(behaviour)} has a wording that is a whole sentence, which serves "
            "only a plain required norm, and it may be dealt a prohibition, a condition or an "
            'exception; pin its role, or word it to follow "you must"'
        )


def _check_worlds(catalogue: Catalogue, options: DebateOptions) -> None:
    """Three behaviours or more may clash where no two do."""
    pinned, drawn = _samples(catalogue)
    if all(type(behaviour) in _MARKERS for behaviour in (*pinned, *drawn)):
        return
    draws, everything = stream(0, "check"), (1 << catalogue.size) - 1
    for _ in range(_WORLDS_TRIED):
        behaviours = catalogue.draw(draws)
        masks = [everything, *(draws.below(everything) for _ in range(_MASKS_TRIED))]
        if fault := exactness.find_fault(
            behaviours, masks, options.is_case or catalogue.has_conduct
        ):
            raise InputError(f"these behaviours cannot share a world: {fault}")
