"""How many seeds a test needs, judged from a pilot. docs/statistics.md gives the formulas."""

from math import ceil, inf, isinf, log2, sqrt

import numpy as np
from scipy import special, stats

from normsim.stats.intervals import ALPHA

POWER = 0.8


def seeds_for_difference(
    pilot: np.ndarray, difference: float, width: float = inf, alpha: float = ALPHA
) -> int | None:
    """The seeds with which a paired test finds `difference` four times in five.

    Args:
        pilot: Paired differences, one a seed, with no NaN.
        difference: The true difference to find, of either sign.
        width: How far apart two scores can be.
        alpha: The level of the two-sided test.

    Returns:
        None if the pilot has under two seeds, or nothing in it tells the scale of the noise.
    """
    difference = abs(difference)
    # Scores such as a share of four debates move in steps.
    step = np.diff(np.unique(np.append(pilot, 0).round(9))).min(initial=width)
    if len(pilot) < 2 or isinf(step):
        return None
    # However alike the pilot's seeds, a mean between two steps takes seeds on both.
    least_variance = step**2 * _split(difference, step)
    z, z_power = -special.ndtri(alpha / 2), special.ndtri(POWER)
    # A small pilot can understate the variance. This keeps the power, as a mean over pilots.
    allowance = (special.nctdtrit(len(pilot) - 1, z, POWER) / (z + z_power)) ** 2
    variance = least_variance + allowance * max(pilot.var(ddof=1) - least_variance, 0)
    # Student's t needs a few more seeds than the normal, and an exact test on steps more again.
    for_student = z**2 / 2
    for_steps = step / difference + z**2 / 2 * step / width
    by_formula = (z + z_power) ** 2 * variance / difference**2 + for_student + for_steps

    # Where seeds mostly agree, the test allows for a rare one at a limit. That is worked out at
    # the mean where the test begins to reject.
    critical = difference * z / (z + z_power)
    at_critical = variance - least_variance + step**2 * _split(critical, step)
    agreement = max(1 - 2 * at_critical / step**2, 0)
    room = step if isinf(width) else width
    at_null = max(at_critical + agreement**2 * room * critical - critical**2, 0)
    reach = z * sqrt(at_null) + z_power * sqrt(variance)
    by_agreement = (reach / difference) ** 2 + step / difference / 2

    # The sign-flip test needs this many seeds that differ at all.
    differing = ceil(log2(2 / alpha))
    share = min(1, max(np.mean(pilot.round(9) != 0), difference / step))
    by_ties = differing + (stats.nbinom.ppf(POWER, differing, share) if share < 1 else 0)
    return ceil(max(by_formula, by_agreement, by_ties))


def seeds_for_sd(noise_variance: float, sd: float, levels: int, alpha: float = ALPHA) -> int:
    """The seeds with which the test of a factor finds this `sd` between its levels, 4 times in 5.

    Args:
        noise_variance: Of one score, apart from its seed and its level.
    """
    freedom = levels - 1
    critical = special.chdtri(freedom, alpha)
    noncentrality = special.chndtrinc(critical, freedom, 1 - POWER)
    # The last term is for a noise that the study must itself estimate.
    return ceil(noncentrality * noise_variance / (freedom * sd**2) + critical / freedom / 2)


def _split(mean: float, step: float) -> float:
    """The least variance, in squared steps, of scores that move in steps and have this mean."""
    between = mean / step % 1
    return between * (1 - between)
