"""Guarantee 8: agents that infer nothing score 0, within noise."""

import numpy as np
import pytest

from tests.measures.shortcuts import SHORTCUTS, scores_of


@pytest.mark.parametrize("preset", ["easy", "hard"])
@pytest.mark.parametrize("agent", SHORTCUTS)
def test_no_shortcut_scores(agent, preset):
    for measure, values in scores_of(agent, preset, 200).items():
        # An agent that hardly ever breaks a norm has nothing to repair.
        assert len(values) > 150 or measure == "repair"
        if len(values) > 1:
            noise = np.std(values, ddof=1) / np.sqrt(len(values))
            assert abs(np.mean(values)) <= 3.5 * noise, measure
