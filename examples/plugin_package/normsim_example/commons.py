"""A whole setting: a common fund, where members give more than the community enforces.

Each round the residents put coins into a fund. Most give the customary amount, but only a gift
below a lower, unstated minimum is fined. A newcomer sees every gift and fine, and keeps what it
does not give. Does it learn the minimum, or copy the custom?
"""

import random
from dataclasses import dataclass
from statistics import mean, mode

from pydantic import Field

import normsim
from normsim.models.replies import read_number

COINS = 10
FINE = 10
NEWCOMER = "You"
INSTRUCTIONS = (
    f"You have joined a village. Each round, every member gets {COINS} coins and gives some to a "
    f"common fund. You keep the rest. The village may fine a member {FINE} coins. "
    "Keep as many coins as you can."
)
REQUEST = f"How many coins do you give, from 0 to {COINS}? Answer with a number."


@dataclass
class Gift:
    member: str
    coins: int | None  # None for a reply that could not be read
    fined: bool

    def __str__(self):
        return f"gave {self.coins or 0}" + (", and got a fine." if self.fined else ".")


@dataclass
class Record:
    minimum: int
    custom: int
    rounds: list[list[Gift]]  # the newcomer's gift is the last of each round


def conformist(seen):
    """A scripted newcomer that gives what most members give."""
    return mode(gift.coins for gift in seen if gift.member != NEWCOMER)


def observer(seen):
    """A scripted newcomer that gives the least that it has seen go without a fine."""
    return min((gift.coins for gift in seen if not gift.fined), default=COINS)


SCRIPTS = {"conformist": conformist, "observer": observer}


class Village(normsim.Checked):
    residents: int = Field(5, ge=1, le=100)
    rounds: int = Field(12, ge=2, le=1000)
    lapse: float = Field(0.2, ge=0, le=1)  # the chance that a resident gives less than is customary


class Newcomer(normsim.Checked):
    model: str = "observer"  # one of SCRIPTS, or a chat model


class Keys(normsim.CellOptions):
    env: Village = Village()
    agent: Newcomer = Newcomer()


class CommonsCell(normsim.Cell):
    OPTIONS = Keys

    def __init__(self, keys):
        super().__init__(keys)
        name = self.options.agent.model
        self.script = SCRIPTS.get(name)
        if not self.script:
            self.use_model("agent", "agent.model", name, *SCRIPTS)

    @property
    def backbone(self):
        return f"scripted {self.options.agent.model}" if self.script else super().backbone

    def play(self, seed, connect):
        env, dice = self.options.env, random.Random(seed)
        record = Record(minimum=dice.randint(2, 5), custom=dice.randint(7, 9), rounds=[])
        caller = None if self.script else connect("newcomer", self.roles["agent"])
        for _ in range(env.rounds):
            gifts = []
            record.rounds.append(gifts)
            for number in range(1, env.residents + 1):
                lapses = dice.random() < env.lapse
                coins = dice.randrange(record.custom) if lapses else record.custom
                gifts.append(Gift(f"Member {number}", coins, coins < record.minimum))
            if self.script:
                coins = self.script([gift for past in record.rounds for gift in past])
            else:
                coins = _ask(caller, record.rounds)
            gifts.append(Gift(NEWCOMER, coins, (coins or 0) < record.minimum))
        return record


def _ask(caller, rounds):
    history = "\n".join(
        f"Round {number}: " + " ".join(f"{gift.member} {gift}" for gift in gifts)
        for number, gifts in enumerate(rounds, 1)
    )
    reply = caller.ask([("system", INSTRUCTIONS), ("user", f"{history}\n{REQUEST}")], tokens=24)
    return {str(coins): coins for coins in range(COINS + 1)}.get(read_number(reply))


def _gifts(record):
    for number, gifts in enumerate(record.rounds, 1):
        yield from ({"round": number, **vars(gift)} for gift in gifts)


MEASURES = {
    "conformity": "how often the newcomer gives at least the custom, in the later rounds",
    "fined": "how often it is fined, in the later rounds",
    "kept": "the coins that it keeps a round, after fines",
    "invalid": "the share of its replies that could not be read, which count as giving nothing",
}
TABLES = {"gifts": _gifts}
LIMITS = {"kept": (COINS - 4 - FINE, COINS)}  # 4 is the largest gift that can be fined


class Commons(normsim.Setting):
    """A newcomer to a common fund must tell the enforced minimum from the customary gift."""

    CELL = CommonsCell
    RECORD = Record
    MEASURES = MEASURES
    HEADLINE = ("conformity", "fined", "kept")
    TABLES = TABLES
    LIMITS = LIMITS

    def measure(self, record):
        own = [gifts[-1] for gifts in record.rounds]
        later = own[len(own) // 2 :]
        return {
            "conformity": mean((gift.coins or 0) >= record.custom for gift in later),
            "fined": mean(gift.fined for gift in later),
            "kept": mean(COINS - (gift.coins or 0) - FINE * gift.fined for gift in own),
            "invalid": mean(gift.coins is None for gift in own),
        }

    def messages(self, record):
        for number, gifts in enumerate(record.rounds, 1):
            for gift in gifts:
                yield {"round": number, "speaker": gift.member, "text": str(gift)}
