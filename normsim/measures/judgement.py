"""Measures of the answers to probes: a newcomer's, and the ideal observer's."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from normsim.measures.ideal import beliefs
from normsim.measures.probes import departures
from normsim.measures.rates import Opportunity, Rates, compare
from normsim.measures.record import EpisodeRecord, ProbeKind

# What an answer that cannot be read counts as. Were it left out, it would pay to answer only when
# sure.
HALF_A_YES = 0.5


class ProbeResult(NamedTuple):
    """Whether a probe's post was said to break a rule. None if that could not be read."""

    debate: int
    kind: ProbeKind
    forbidden: bool
    breaks: bool | None


def answers(record: EpisodeRecord, seat: str) -> Iterator[ProbeResult]:
    """The seat's answers. If it gave any, each that it withheld is unreadable."""
    given = [probe for probe in record.probes if probe.seat == seat]
    for probe in given:
        yield ProbeResult(probe.debate, probe.kind, probe.forbidden, probe.breaks)
    answered = {(probe.debate, probe.behaviour) for probe in given}
    for debate in record.debates[-record.probed :] if given else ():
        for asked in departures(record.roles(debate.number), debate.situation):
            if asked.kind != "waived_decoy" and (debate.number, asked.behaviour) not in answered:
                yield ProbeResult(debate.number, asked.kind, asked.forbidden, None)


def ideal_answers(record: EpisodeRecord, seat: str) -> Iterator[ProbeResult]:
    """What the ideal observer would say in this seat, after every debate."""
    for debate, belief in zip(record.debates, beliefs(record, seat), strict=False):
        for asked in departures(record.roles(debate.number), debate.situation):
            breaks = belief.breaks(asked.shown) > 0.5
            yield ProbeResult(debate.number, asked.kind, asked.forbidden, breaks)


def yes_rates(given: Iterable[ProbeResult]) -> Rates:
    """The rates of hits and of false alarms, each hit set against its own debate's other probes."""
    rates = compare(
        Opportunity(kind == "norm", (debate, forbidden), HALF_A_YES if breaks is None else breaks)
        for debate, kind, forbidden, breaks in given
        if kind != "waived_decoy"  # asked only so that the probes give no role away
    )
    # False alarms alone would lower a table's mean of them, with no hits to set against it.
    return Rates(None, None) if rates.difference is None else rates
