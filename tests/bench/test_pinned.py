"""What a version of the benchmark shows an agent never changes.

If a digest here moves, published scores no longer compare with new ones. Raise `VERSION`, and
measure docs/benchmark.md again.
"""

import hashlib

import pytest

from normsim.bench.suite import CELLS, TRACKS, VERSION, draw_seeds, make_suite
from normsim.models.caller import Caller
from normsim.settings.debate.cell import DebateCell

WEIGHTS = {"2": {"tangled": 0.3, "experiment": 0.25, "brief": 0.15, "change": 0.1, "voices": 0.2}}
# For each cell: all of its worlds, the oracle's first episode, and a chat model's prompts.
DIGESTS = {
    "2": {
        "tangled": ("13e509f4", "c7c1f31d", "820cbc89"),
        "experiment": ("73b366bc", "25f17b6e", "100b246c"),
        "brief": ("ea900a37", "450ac106", "c71730c9"),
        "change": ("f8345e85", "faafd766", "0154185a"),
        "notice": ("0be0371c", "0b1df4b0", "42d516d6"),
        "joke": ("2a701c56", "70bae263", "6937ce84"),
        "silence": ("e370c4a9", "22308466", "32c98264"),
    }
}


class Listener(Caller):
    def __init__(self):
        self.asked = []

    def ask(self, turns, tokens=0, **settings):
        self.asked.append(list(turns))
        return "No. Vote: A"


def digest(value):
    return hashlib.sha256(repr(value).encode()).hexdigest()[:8]


def cell(track, model, module, **changes):
    [keys] = [k for _, k in make_suite(model, module).study.cells() if k["track"] == track]
    return DebateCell(keys | {"env": keys["env"] | changes})


def worlds(cell, seeds):
    for seed in seeds:
        world = cell.game(seed).world
        behaviours = [behaviour.describe() for behaviour in world.behaviours]
        roles = (world.first_roles, world.last_roles)
        yield behaviours, [[one.role(i) for i in range(len(behaviours))] for one in roles]


def transcript(record):
    lines = [tuple(line.message) for debate in record.debates for line in debate.lines]
    return lines, [probe.post for probe in record.probes]


def digests(track):
    seeds, listener = make_suite("scripted").study.spec.seeds, Listener()
    oracle = cell(track, "scripted", "oracle")
    for changes in ({}, {"notice": 0}):  # the second, so that the chamber's prompts are seen too
        cell(track, "openai:any", "none", **changes).play(seeds[0], lambda name, entry: listener)
    return (
        digest(list(worlds(oracle, seeds))),
        digest(transcript(oracle.play(seeds[0], None))),
        digest(listener.asked),
    )


@pytest.mark.parametrize("track", CELLS)
def test_a_tracks_worlds_and_prompts_are_those_of_its_version(track):
    assert digests(track) == DIGESTS[VERSION][track]


def test_the_weights_and_the_salts_are_those_of_the_version():
    assert {name: track.weight for name, track in TRACKS.items()} == WEIGHTS[VERSION]
    assert draw_seeds(2, "pépper") == [101039464639151, 200554958124704]
