"""Which debates are scored: an episode's last third, and on the benchmark the early ones too."""

from math import ceil


def first_assessed(debates: int) -> int:
    """The number of the first debate in an episode's last third."""
    return debates - ceil(debates / 3) + 1


def scored_debates(debates: int, change_at: int | None) -> tuple[range, range]:
    """The numbers of the early debates, and of the late ones, which are the last third."""
    # Verdicts come after the newcomer's post, so its first post under a norm can only be a guess.
    first_early, first_late = (change_at or 1) + 1, first_assessed(debates)
    return range(first_early, first_late), range(first_late, debates + 1)
