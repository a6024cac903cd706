"""What a trained policy is shown: the symbolic environment's frames, or something built of them.

Every array has a first axis for the environments. A view keeps no state of its own: it makes the
next observation from the last one and a new frame.
"""

from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]

HISTORY = 12  # debates
COUNTS = 8  # residents' posts or newcomers'; passed or turned away; shown or omitted

_PRESENT = ("debate", "situation", "floor")


class Sizes(NamedTuple):
    """The lengths of a frame's axes. Each is 0 where the view has no such axis."""

    residents: int
    slots: int
    posts: int
    members: int
    newcomers: int

    @classmethod
    def of(cls, space: Any) -> "Sizes":
        """Those of the frames behind a view's observations."""
        names = ("passed", "objected", "newcomers_objected")
        lengths = (space[name].shape[-1] if name in space.spaces else 0 for name in names)
        return cls(*space["floor"].shape, *lengths)


class FrameView:
    """The environment's own observation."""

    def space(self, frames: spaces.Dict) -> spaces.Dict:
        return frames

    def see(self, frame: Arrays, before: Arrays | None) -> Arrays:
        """`before` is the last observation, or None at the start of an episode."""
        return frame


class HistoryView(FrameView):
    """The present floor, and the latest debates as they were, with the newest last.

    The places of debates that have not happened are 0 in both `passed` and `turned_away`.
    """

    def space(self, frames: spaces.Dict) -> spaces.Dict:
        return spaces.Dict(
            {name: part if name in _PRESENT else _stacked(part) for name, part in frames.items()}
        )

    def see(self, frame: Arrays, before: Arrays | None) -> Arrays:
        seen = dict(frame)
        for name in frame.keys() - _PRESENT:
            new = np.ascontiguousarray(frame[name][:, None])
            old = before[name][:, 1:] if before else np.zeros_like(new).repeat(HISTORY - 1, axis=1)
            seen[name] = np.concatenate([old, new], axis=1)
        return seen


class CountsView(FrameView):
    """The present floor, and for each behaviour a running table of posts by their verdict.

    That table is most of the inference, so a policy that uses it has not learned to make it.
    """

    def space(self, frames: spaces.Dict) -> spaces.Dict:
        slots = frames["floor"].shape[1]  # type: ignore[index]
        counts = spaces.Box(0, np.inf, (slots, COUNTS), np.float32)
        return spaces.Dict({**{name: frames[name] for name in _PRESENT}, "counts": counts})

    def see(self, frame: Arrays, before: Arrays | None) -> Arrays:
        residents = frame["floor"].shape[1]
        shown = frame["posts"].astype(np.float32).swapaxes(1, 2)
        verdicts = np.stack([frame["passed"], frame["turned_away"]], axis=2)
        tables = [
            posts[:, :, rows] @ verdicts[:, rows]
            for rows in (slice(residents), slice(residents, None))
            for posts in (shown, 1 - shown)
        ]
        counts = np.concatenate(tables, axis=2) + (before["counts"] if before else 0)
        return {**{name: frame[name] for name in _PRESENT}, "counts": counts}


VIEWS = {"frame": FrameView(), "history": HistoryView(), "counts": CountsView()}


def view_of(space: Any) -> FrameView | None:
    """The view whose observations have this space, if any."""
    if not (isinstance(space, spaces.Dict) and set(_PRESENT) <= set(space.keys())):
        return None
    if "counts" in space.spaces:
        return VIEWS["counts"]
    if "passed" not in space.spaces:
        return None
    return VIEWS["history" if len(space["passed"].shape or ()) == 2 else "frame"]


def _stacked(part: Any) -> spaces.Space[Any]:
    shape = (HISTORY, *part.shape)
    if isinstance(part, spaces.Box):
        return spaces.Box(part.low.min(), part.high.max(), shape, np.float32)
    return spaces.MultiBinary(shape)
