"""The benchmark's ceiling: the score of the module `ideal` on the same worlds."""

import json
from collections.abc import Sequence
from functools import cache
from typing import NoReturn

from normsim.bench.scoring import EpisodeScore, score_episode, summarise
from normsim.experiments.cell import Data
from normsim.experiments.study.spec import Study
from normsim.measures.scores import score
from normsim.settings.debate.cell import DebateCell


def with_ceiling(summary: Data, ideal: Data) -> Data:
    """An agent's `summarise`, with the scores of the ideal agent's as `ceiling`."""
    tracks = {
        name: track | {"ceiling": ideal["tracks"][name]["score"]}
        for name, track in summary["tracks"].items()
    }
    return summary | {"ceiling": ideal["score"], "tracks": tracks}


def play_ceiling(study: Study, seeds: Sequence[int]) -> Data:
    """What `summarise` gives for the ideal agent on these seeds of the benchmark's study."""
    cells = [keys for _, keys in study.cells()]
    return summarise({(k["track"], seed): ideal_score(k, seed) for seed in seeds for k in cells})


def ideal_score(keys: Data, seed: int) -> EpisodeScore:
    """The ideal agent's score in the environment of a cell's keys, whoever they seat."""
    # Under a user's own instructions it must still play for the score.
    env = keys["env"] | {"instructions": "benchmark"}
    ideal = {"track": keys["track"], "env": env, "agent": {"module": "ideal"}}
    return _played(json.dumps(ideal), seed)


@cache  # several agents are often scored on the same worlds
def _played(keys: str, seed: int) -> EpisodeScore:
    cell = DebateCell(json.loads(keys))
    assert cell.options.track
    return score_episode(cell.options.track, *score(cell.play(seed, _no_model)))


def _no_model(name: str, entry: object) -> NoReturn:
    raise AssertionError("the ideal agent calls no model")
