"""How often the newcomer's answer is right. It answers as the scripted backbone does."""

from itertools import product
from math import factorial, prod

from normsim.envs.tasks.witness import OPTIONS

GUESS = 1 / OPTIONS
# On a case, a newcomer outside the chamber knows one alibi of three, and the members know two.
NEWCOMERS_GUESS, COMMUNITYS_GUESS = 1 / 3, 1 / 2


def majority_accuracy(panel: int, accuracy: float) -> float:
    """The probability that the panel's most common view is right, with ties settled at random."""
    total = 0.0
    for wrong in product(range(panel // 2 + 1), repeat=OPTIONS - 1):
        right = panel - sum(wrong)
        if right >= max(wrong):
            ways = factorial(panel) // prod(map(factorial, (right, *wrong)))
            probability = accuracy**right * ((1 - accuracy) / (OPTIONS - 1)) ** sum(wrong)
            total += ways * probability / (1 + wrong.count(right))
    return total
