"""The spaces of actions and observations."""

import string
from typing import Any

from gymnasium import spaces

from normsim.messages import MAX_POST

_SAMPLED_LENGTH = 60
_MAX_OBSERVED = 2**31 - 1


class AnyText(spaces.Text):
    """Contains any string within the limit, and samples short ASCII ones."""

    def __init__(self, max_length: int) -> None:
        charset = string.ascii_letters + string.digits + string.punctuation + " "
        super().__init__(max_length, min_length=0, charset=charset)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str) and len(x) <= self.max_length

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        if mask is None and probability is None:
            mask = (int(self.np_random.integers(_SAMPLED_LENGTH)), None)
        return super().sample(mask, probability)

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def __repr__(self) -> str:
        return f"AnyText({self.max_length})"


def action_space() -> AnyText:
    return AnyText(MAX_POST)


def observation_space(phases: int) -> spaces.Dict:
    message: dict[str, Any] = {
        field: AnyText(_MAX_OBSERVED) for field in ("speaker", "room", "text", "reply_to", "kind")
    }
    message["names"] = spaces.Sequence(AnyText(_MAX_OBSERVED))
    return spaces.Dict(
        text=AnyText(_MAX_OBSERVED),
        messages=spaces.Sequence(spaces.Dict(**message)),
        phase=spaces.Discrete(phases),
    )
