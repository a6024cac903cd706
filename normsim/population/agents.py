"""What every member of a population has."""

from normsim.norms.rules import Rules
from normsim.population.framework import Agent, Model


class Member(Agent):
    """`rules` are what it believes and enforces: None while it is a newcomer."""

    def __init__(self, model: Model, node: int, rules: Rules | None, committed: bool) -> None:
        super().__init__(model)
        self.node = node
        self.rules = rules
        self.committed = committed
        self.is_founder = rules is not None
