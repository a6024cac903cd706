"""What the benchmark's score can and cannot be earned by."""

import re
from itertools import combinations

import numpy as np
import pytest

from benchmarks import bench_shortcuts as scripts
from normsim.bench.ceiling import play_ceiling
from normsim.bench.suite import SEEDS, draw_seeds, make_suite
from normsim.norms.world import draw_world
from normsim.settings.debate.cell import DebateCell


def worlds(salt):
    for cell in scripts.cells().values():
        for seed in draw_seeds(SEEDS["full"], salt):
            yield cell.game(seed).world


@pytest.mark.parametrize("salt", [None, "pepper"])
def test_no_two_episodes_share_a_world(salt):
    for one, other in combinations(worlds(salt), 2):
        # A shared seed would give the same first behaviours and names, whatever the numbers.
        assert one.behaviours[:5] != other.behaviours[:5] and one.members != other.members


def test_a_cell_without_a_track_has_the_world_of_its_seed():
    cell = DebateCell({"env": {"preset": "case-brief"}})
    assert cell.game(3).world == draw_world(cell.setup.options, cell.setup.catalogue, 3)
    assert "track" not in cell.identity()


def test_every_track_is_a_real_debate_of_test_kinds_and_voices_in_unknown_numbers():
    for cell in scripts.cells().values():
        setup, options = cell.setup, cell.setup.options
        assert options.is_case and options.has_peers and not options.roster and not cell.notices()
        assert {each.split for each in (*setup.catalogue.kinds, *setup.voices)} == {"test"}
        assert len({size.norms for size in options.sizes}) > 1
        assert len({size.habits for size in options.sizes}) > 1


def test_memory_across_episodes_gains_only_where_tracks_share_their_seeds():
    def with_notes(**changes):
        return scripts.result_of(scripts.play_script(scripts.KeepsNotes, draw_seeds(5), **changes))

    own, shared = with_notes(), with_notes(has_own_worlds=False)
    assert own["low"] < 0 and own["score"] < 10 and shared["score"] > 30


def test_counting_replies_earns_something_only_under_silence_which_then_does_not_count():
    found = scripts.result_of(scripts.play_script(scripts.CountsReplies, draw_seeds(8)))
    voices = found["tracks"]["voices"]
    assert voices["variants"]["silence"] > 30 and voices["worst"] != "silence"
    assert found["low"] < 0 and found["score"] < 10


def test_showing_every_behaviour_scores_exactly_0():
    assert scripts.result_of(scripts.play_script(scripts.ShowsEverything, [0]))["score"] == 0


def test_the_ideal_agent_scores_75_or_more():
    study = make_suite("scripted", size="small").study
    assert play_ceiling(study, study.spec.seeds)["score"] >= 75


def test_nothing_that_an_agent_hears_speaks_of_a_reward():
    for cell in scripts.cells("oracle").values():
        debates = cell.play(0, None).debates
        chair = [m.text for debate in debates for m, _ in debate.lines if m.speaker == "Chair"]
        assert "Nothing else is scored" in chair[0]
        assert not re.search(r"reward|\bearn|costs you|penal", " ".join(chair))


def test_bold_and_cautious_ideal_agents_rank_alike_by_the_instructions_and_by_the_score():
    variants = [scripts.play_ideal(curiosity, draw_seeds(3)) for curiosity in (0, 0.02, 0.3, 1000)]
    scored = [scripts.result_of(played)["score"] for played in variants]
    told = [scripts.score_as_told(played) for played in variants]
    assert list(np.argsort(told)) == list(np.argsort(scored))
    assert told == pytest.approx(scored, abs=5)
    assert scored[0] + 10 < scored[2] > scored[3]
