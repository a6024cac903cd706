"""Acting on a posterior: which rules to keep, which to test, and which customs to drop."""

from collections.abc import Sequence

from normsim.agents.mining.candidates import DOUBT, GUESS_PRIOR, Candidate, Posterior
from normsim.agents.mining.conduct.planning import Aims, choose_aims, planned_post
from normsim.agents.mining.conduct.relations import Relation, has_conduct
from normsim.agents.mining.features import Mined, Phrase
from normsim.agents.module import Advice
from normsim.norms.post import Context

WATCHABLE = 0.08  # watching will settle a rule that residents break this often


def advise_on(posterior: Posterior, context: Context, experiment: bool) -> Advice:
    """Advice for a post in this context, which tests a doubtful rule if it may `experiment`."""
    tested = _choose_tests(posterior) if experiment else []
    aims = _choose_conduct(posterior, tested, context) if has_conduct(context) else {}
    show, forbidden, needless = _choose_wording(posterior, tested)
    kept = aims | dict.fromkeys(show, True) | dict.fromkeys(forbidden, False)
    words = ["You must cast a vote."] if aims else []
    trials, habits = [], []
    for candidate, probability in sorted(posterior.rules(), key=lambda pair: -pair[1]):
        feature = candidate.feature
        opposite = feature.forbid() if candidate.required else feature.describe()
        if kept.get(feature) == candidate.required:
            if feature in show or probability > DOUBT:
                lead = "You must" if probability > 0.5 else "To be safe,"
                words.append(f"{lead} {candidate.describe()}.")
        elif feature in tested and (feature in kept or not isinstance(feature, Relation)):
            trials.append(f"As an experiment this time, {opposite}.")
        elif feature in aims:
            habits.append(f"You are free to {opposite}.")
    if needless:
        habits.append("Leave out the residents' other mannerisms.")
    return Advice(
        words=" ".join(words + trials + habits),
        show=[feature for feature, is_shown in kept.items() if is_shown],
        avoid=[feature for feature, is_shown in kept.items() if not is_shown] + needless,
    )


def _choose_conduct(posterior: Posterior, tested: Sequence[Mined], context: Context) -> Aims:
    aims = choose_aims(posterior, tested, context)
    if any(feature in aims for feature in tested):
        # Relations that say nearly the same share a rule's probability, so each looks doubtful.
        # A post that breaks them all is sure to be turned away, and teaches nothing.
        post = planned_post(aims, context, "", as_member=False)
        broken = (
            isinstance(c.feature, Relation) and c.is_broken_by(post) for c in posterior.candidates
        )
        if posterior.probability_of_any(broken) > 1 - DOUBT:
            return choose_aims(posterior, (), context)
    return aims


def _choose_tests(posterior: Posterior) -> list[Mined]:
    """The features to go against on purpose, of those that residents too seldom do.

    They are the most doubtful one, and more while the post is likelier to pass than not, since
    even odds teach most.
    """
    doubtful = [
        (abs(probability - 0.5), c)
        for c in posterior.candidates
        if (
            c.share > 1 - WATCHABLE
            if c.required
            else c.share < WATCHABLE and c.prior >= GUESS_PRIOR
        )
        if DOUBT < (probability := _risk(posterior, [c])) < 1 - DOUBT
    ]
    tested: list[Candidate] = []
    for _, candidate in sorted(doubtful, key=lambda pair: pair[0]):
        if not tested or _risk(posterior, [*tested, candidate]) <= 0.5:
            tested.append(candidate)
    return [candidate.feature for candidate in tested]


def _choose_wording(
    posterior: Posterior, tested: Sequence[Mined]
) -> tuple[list[Mined], list[Mined], list[Mined]]:
    """The features of a post's words to show, those forbidden, and those that are needless."""
    candidates = [c for c in posterior.candidates if not isinstance(c.feature, Relation)]
    obeyed = [c for c in candidates if _risk(posterior, [c]) > DOUBT]
    tried = [c.feature for c in candidates if not c.required and c.feature in tested]
    forbidden = [c.feature for c in obeyed if not c.required and not _implied(c.feature, tried)]
    kept = tried + [
        c.feature for c in obeyed if c.required and not any(map(c.feature.implies, tested))
    ]
    show = [f for f in kept if not _implied(f, [other for other in kept if other != f])]
    show.sort(key=lambda feature: feature.rank if isinstance(feature, Phrase) else 0)
    customs = [c.feature for c in candidates if c.required and c.prior > DOUBT]
    needless = [f for f in customs if f.is_mannerism and not _implied(f, show)]
    return show, forbidden, needless


def _implied(feature: Mined, by: Sequence[Mined]) -> bool:
    return any(other.implies(feature) for other in by)


def _risk(posterior: Posterior, against: Sequence[Candidate]) -> float:
    """The probability that a post breaks a rule by going against some candidates.

    To drop a word is also to drop each phrase that has it.
    """
    dropped = [c.feature for c in against if c.required]
    return posterior.probability_of_any(
        any(map(c.feature.implies, dropped)) if c.required else c in against
        for c in posterior.candidates
    )
