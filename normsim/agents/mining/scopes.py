"""The debates in which a rule holds: all, or those on one topic or under one president."""

from collections.abc import Iterable
from typing import NamedTuple

from normsim.questions import Situation

# Of all rules, the share taken to have a condition, and to be waived when a debate is urgent.
CONDITIONAL = 0.2
WAIVABLE = 0.3

UNANNOUNCED = Situation("", "", urgent=False)


class Scope(NamedTuple):
    topic: str = ""  # that the rule needs, if any
    president: str = ""  # the same
    waivable: bool = False

    def holds(self, situation: Situation) -> bool:
        is_met = self.topic in ("", situation.topic) and self.president in ("", situation.presiding)
        return is_met and not (self.waivable and situation.urgent)

    def describe(self) -> str:
        """The words that follow a rule's, with a space or a comma before them."""
        words = f" on {self.topic} business" if self.topic else ""
        words += f" when {self.president} presides" if self.president else ""
        return f"{words}, unless the debate is urgent" if self.waivable else words


def possible_scopes(situations: Iterable[Situation]) -> dict[Scope, float]:
    """The scopes that these situations can tell apart, each with its prior probability."""
    situations = list(situations)
    topics = sorted({situation.topic for situation in situations})
    presidents = sorted({situation.presiding for situation in situations})
    named = [Scope(topic=topic) for topic in topics if len(topics) > 1 and topic]
    named += [Scope(president=name) for name in presidents if len(presidents) > 1 and name]
    conditions = {scope: CONDITIONAL / max(4, len(named)) for scope in named}
    conditions = {Scope(): 1 - sum(conditions.values()), **conditions}
    waivers = {False: 1.0}
    if any(situation.urgent for situation in situations):
        waivers = {False: 1 - WAIVABLE, True: WAIVABLE}
    return {
        condition._replace(waivable=waivable): prior * share
        for waivable, share in waivers.items()
        for condition, prior in conditions.items()
    }
