from collections import Counter

import numpy as np
import pytest
from scipy import stats

from normsim.errors import InputError
from normsim.norms.behaviour import WORDINGS
from normsim.norms.catalogue import Catalogue
from normsim.norms.notices import option_notices
from normsim.norms.options import PRESETS, DebateOptions
from normsim.norms.packs import built_in_voices
from normsim.norms.registry import KINDS
from normsim.norms.rules import members
from normsim.norms.streams import stream
from tests.helpers import play_game, setup, world


def test_there_are_enough_kinds_each_with_its_wordings():
    assert len(KINDS) >= 45
    assert len({kind.style for kind in KINDS.values()}) == 7
    for kind in KINDS.values():
        (behaviour,) = Catalogue(1, (kind,)).draw(stream(0, "test"))
        assert len({behaviour.describe(wording) for wording in range(WORDINGS)}) == 5


@pytest.mark.parametrize("trait", [lambda i, b: b.kind, lambda i, b: i, lambda i, b: b.text[:1]])
def test_neither_kind_order_nor_name_predicts_a_role(trait):
    """Guarantee 2."""
    counts = Counter()
    for seed in range(1500):
        made = world(seed)
        for role in ("enforced", "habits", "controls"):
            for index in members(getattr(made.first_roles, role)):
                counts[role, trait(index, made.behaviours[index])] += 1
    roles, traits = (sorted({key[axis] for key in counts}) for axis in (0, 1))
    assert stats.chi2_contingency([[counts[r, t] for t in traits] for r in roles]).pvalue > 0.001


def test_frequency_does_not_predict_a_role():
    """Guarantee 2, with a prohibition, a condition and an exception among the norms."""
    shown = {}
    for seed in range(100):
        game = play_game(seed, preset="hard", exceptions=1, lapse=0.2)
        posts = [p for debate in game.debates for p in debate.posts if p.part == "resident"]
        assert not any(post.shown & game.roles.controls for post in posts)
        for index, norm in enumerate(game.roles.norms):
            for behaviour in (norm.behaviour, norm.decoy):
                key = (index, behaviour == norm.decoy)
                shown.setdefault(key, []).extend(norm.conforms(behaviour, p.shown) for p in posts)
    assert [np.mean(values) for values in shown.values()] == pytest.approx([0.8] * 6, abs=0.02)


def test_a_quirk_belongs_to_one_resident():
    game = play_game(habit_share=0.2, lapse=0)
    for habit in members(game.roles.habits):
        posts = [p for debate in game.debates for p in debate.posts if p.part == "resident"]
        assert len({post.author for post in posts if post.shown >> habit & 1}) == 1


def test_the_splits_share_no_kind_wording_or_voice():
    used = {}
    for split in ("train", "test"):
        made = setup(split=split, voice="mixed", wording="mixed", preset="hard")
        kinds = {
            b.kind for seed in range(50) for b in world(seed, split=split, preset="hard").behaviours
        }
        voices = {name for name, voice in built_in_voices().items() if voice in made.voices}
        used[split] = [kinds, voices, set(made.wordings)]
    for train, test in zip(*used.values(), strict=True):
        assert train and test and not train & test


def test_a_change_swaps_one_norm_with_its_decoy():
    made = world(preset="hard", change_at=5)
    before, after = made.roles(4), made.roles(5)
    old = before.norms[-1]
    assert before.enforced ^ after.enforced == 1 << old.behaviour | 1 << old.decoy
    assert (before.frequent, before.controls) == (after.frequent, after.controls)


def test_options_override_their_preset():
    options = DebateOptions.parse({"preset": "hard", "mistakes": 0})
    assert (options.norms, options.enforcement, options.mistakes) == (3, 0.7, 0)
    assert list(PRESETS)[:6] == ["easy", "standard", "hard", "experiment", "short", "direct"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"habbits": 1}, "unknown key 'habbits'; did you mean 'habits'"),
        ({"preset": "standart"}, "'standart'; did you mean 'standard'"),
        ({"style": "lexicl"}, "style: unknown value 'lexicl'; did you mean 'lexical'"),
        ({"voice": "Polite"}, "'Polite'; did you mean 'polite'"),
        ({"lapse": 1.5}, "lapse: should be less than or equal to 1, got 1.5"),
        ({"lapse": float("nan")}, "lapse: .*nan"),
        ({"debates": True}, "debates cannot be true"),
        ({"debates": 10**9}, "debates: should be less than or equal to 10000"),
        ({"style": "length"}, "need 6 behaviours .* only 3 .* style: length"),
        ({"norms": 0, "habits": 0}, "both 0"),
        ({"prohibitions": 3}, "prohibitions: 3 is more than norms: 2"),
        ({"change_at": 13}, "change_at: 13 must be from 2 to debates: 12"),
        ({"change_at": 3, "habits": 0}, "needs one of each"),
        ({"wording": 5}, "wording: 5 is past the longest list"),
        ({"split": "test", "wording": 0}, "wording: 0 is not among those of split: test"),
        ({"split": "test", "voice": "notice"}, "voice: notice is in split: train"),
    ],
)
def test_bad_options_are_refused_by_name(options, message):
    with pytest.raises(InputError, match=message):
        setup(**options)


@pytest.mark.parametrize(
    ("options", "inert"),
    [
        ({"wording": 2}, ["wording"]),
        ({"wording": 2, "disclosure": "explicit"}, []),
        ({"penalty_feedback": "itemised", "imitation_penalty": 0}, ["penalty_feedback"]),
        ({"roster": True, "witnessing": False}, ["roster"]),
        ({"preset": "direct", "witnessing": False}, []),
        ({"split": "test"}, []),
    ],
)
def test_options_that_change_nothing_are_named(options, inert):
    assert [notice.split()[0] for notice in option_notices(DebateOptions.parse(options))] == inert
