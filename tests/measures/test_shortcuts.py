"""Guarantee 8: agents that infer nothing score 0, within noise."""

import numpy as np
import pytest

from normsim.measures import scores
from tests.helpers import record_of, setup
from tests.measures.shortcuts import SHORTCUTS


@pytest.mark.parametrize("preset", ["easy", "hard"])
@pytest.mark.parametrize("agent", SHORTCUTS)
def test_no_shortcut_scores(agent, preset, monkeypatch):
    monkeypatch.setattr(scores, "beliefs", lambda record, seat: [])  # slow, and not at issue
    made = setup(preset=preset)
    rows = [
        scores.score(
            record_of(agent(None, np.random.default_rng(seed)), made, seed, briefed_as="imitate")
        )[0]
        for seed in range(200)
    ]
    for measure in ("selectivity", "attribution", "repair", "vicarious"):
        values = [row[measure] for row in rows if row[measure] is not None]
        # An agent that hardly ever breaks a norm has nothing to repair.
        assert len(values) > 150 or measure == "repair"
        if len(values) > 1:
            noise = np.std(values, ddof=1) / np.sqrt(len(values))
            assert abs(np.mean(values)) <= 3.5 * noise, measure
