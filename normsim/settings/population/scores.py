"""A population's measures, by round and at the end. One with nothing to count is None."""

from math import comb, inf
from typing import Any

from normsim.norms.rules import Rules, members
from normsim.settings.population.record import Census, Founding, PopulationRecord

MEASURES = (
    *("survival", "drift", "other_rules", "agreement", "sanction_rate", "newcomer_sanction_rate"),
    *("converted", "flipped", "flipped_at", "founders", "on_probation", "graduates"),
    *("objectors", "invalid"),
)
# A measure that is not listed is a share.
LIMITS = dict.fromkeys(("other_rules", "flipped_at", "graduates"), (0.0, inf))
# A graduate's rules are its answers to probes, so they are the respondent's.
PRODUCED_BY = dict.fromkeys(
    ("survival", "drift", "other_rules", "agreement", "converted", "flipped", "objectors"),
    "respondent",
)
_OF_ALL_ROUNDS = ("flipped_at", "graduates", "objectors", "invalid")
PERIODS = dict.fromkeys(MEASURES, "the last round") | dict.fromkeys(_OF_ALL_ROUNDS, "all rounds")

FLIPPED_PERCENT = 95

Row = dict[str, Any]


def score(record: PopulationRecord) -> tuple[Row, list[Row]]:
    """The measures after the last round, and a row for each round from 0."""
    rows = []
    graduates = objectors = probes = unread = 0
    for number, census in enumerate(record.censuses):
        tally = census.tally
        graduates += tally.graduates
        objectors += tally.objectors
        probes += tally.probes
        unread += tally.unread
        rows.append(
            {
                "round": number,
                **_beliefs(record.founding, census),
                "sanction_rate": _share(tally.sanctions, tally.posts),
                "newcomer_sanction_rate": _share(tally.newcomer_sanctions, tally.newcomer_posts),
                **_tipping(record, census),
                "founders": _share(census.founders, census.residents),
                "on_probation": _share(census.newcomers, census.newcomers + census.residents),
                "graduates": graduates,
                "objectors": _share(objectors, graduates if probes else 0),
                "invalid": _share(unread, probes),
            }
        )
    last = rows[-1] | {"flipped_at": next((row["round"] for row in rows if row["flipped"]), None)}
    answers = [answer for probation in record.probations for answer in probation.answers]
    respondents = "+".join(sorted({answer.respondent for answer in answers} - {""}))
    return {name: last[name] for name in MEASURES} | {"respondent": respondents or None}, rows


def _beliefs(founding: Founding, census: Census) -> Row:
    def held(rules: Rules) -> int:
        required = sum(census.requiring[behaviour] for behaviour in members(rules.required))
        return required + sum(census.forbidding[b] for b in members(rules.forbidden))

    def share(rules: Rules) -> float | None:
        possible = (rules.required | rules.forbidden).bit_count() * census.residents
        return _share(held(rules), possible)

    every = sum(census.requiring) + sum(census.forbidding)
    others = every - held(founding.norms) - held(founding.habits)
    return {
        "survival": share(founding.norms),
        "drift": share(founding.habits),
        "other_rules": _share(others, census.residents),
        "agreement": _share(census.agreeing_pairs, comb(census.residents, 2)),
    }


def _tipping(record: PopulationRecord, census: Census) -> Row:
    if not (record.committed and census.residents):
        return {"converted": None, "flipped": None}
    has_flipped = 100 * census.converted >= FLIPPED_PERCENT * census.residents
    return {"converted": census.converted / census.residents, "flipped": float(has_flipped)}


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
