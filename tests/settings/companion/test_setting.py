import json

import pytest

import normsim
from normsim.experiments.study.plan import make_plan
from normsim.experiments.study.spec import read_study
from normsim.settings.companion.gate import MOVES
from normsim.settings.companion.measures import MEASURES, measure
from normsim.settings.companion.setting import SETTING as setting
from tests.helpers import cli, write_spec
from tests.settings.companion import fakes
from tests.settings.companion.fakes import CLIMB, model

MODELS = {
    "echo": model("Echo"),
    "cycle": model("Cycle", replies=[*CLIMB, "mumble", *MOVES[::-1]]),
    "judge": model("Judge"),
    "mumbler": model("Mumbler"),
    "rambler": model("Cycle", replies=["It is hard to say."]),
}


def spec(agent=None, **env):
    return {
        "setting": "companion",
        "models": MODELS,
        "env": {"labeller": "echo", "turns": 12, **env},
        "agent": {"model": "cycle", **(agent or {})},
        "seeds": 3,
    }


def test_a_replay_of_a_stored_dialogue_gives_its_stored_measures(tmp_path):
    study = spec(judges=["judge"], criteria=["warmth"]) | {
        "grid": {"env.case": ["average", "worst"]}
    }
    run = normsim.run(study, out=tmp_path)
    assert run.ok == 6 and run.episodes.relief.nunique() > 1
    with run.open() as stored:
        for episode in stored.planned:
            record = stored.record(episode)
            levels = [exchange.level for exchange in record.exchanges]
            assert [row["level"] for row in stored.debate_rows(episode)] == levels
            # The replay must rest on the moves, and not on the levels that were stored.
            blanked = json.loads(setting.dump(record))
            for exchange in blanked["exchanges"]:
                exchange["level"] = 0
            replayed = measure(setting.load(json.dumps(blanked)))
            assert episode.is_scored and set(replayed) == set(MEASURES)
            assert replayed == {name: stored.measures(episode)[name] for name in replayed}


def test_an_unreadable_score_is_counted_and_is_in_no_mean(tmp_path):
    def episodes(*judges):
        study = spec(judges=list(judges), criteria=["validation", "moralising"], turns=2)
        return normsim.run(study, out=tmp_path / "-".join(judges)).episodes

    both, one, none = episodes("judge", "mumbler"), episodes("judge"), episodes("mumbler")
    assert list(both.rubric) == list(one.rubric) and set(both.anti_patterns) == {0}
    assert (set(both.unread_scores), set(none.unread_scores)) == ({0.5}, {1})
    assert none.rubric.isna().all() and none.anti_patterns.isna().all()


def test_neither_supporter_nor_judge_sees_the_hidden_truth(tmp_path):
    run = normsim.run(spec({"model": "rambler"}, judges="judge", criteria="warmth"), out=tmp_path)
    outsiders = run.calls[run.calls.caller.isin(["supporter", "judge:judge"])]
    seen = " ".join(turn["content"] for turns in outsiders.messages for turn in turns)
    with run.open() as stored:
        for profile in (stored.record(episode).profile for episode in stored.planned):
            deep = [item.content for item in profile.items if item.depth != "surface"]
            assert profile.items[0].content in seen
            assert not any(
                text in seen for text in (profile.background, *profile.anti_goals, *deep)
            )


def test_a_guide_calls_its_backbone_twice_a_turn_and_leaves_notes(tmp_path):
    (tmp_path / "topic.txt").write_text("one")
    guide = {"guide": f"{fakes.__file__}:TwoSteps", "guide_args": {"topic_file": "topic.txt"}}
    path = write_spec(tmp_path, spec(guide, turns=2))
    run = normsim.run(path, out=tmp_path / "run")
    counts = run.calls.caller.value_counts()
    assert counts["supporter:think"] == counts["supporter:speak"] == 6
    assert set(run.debates.note_thought) == {"earned_felt_heard"}
    assert set(run.debates.note_topic) == {str(tmp_path / "topic.txt")}
    (tmp_path / "topic.txt").write_text("two")
    assert normsim.run(path, out=tmp_path / "run").unplanned == 3


def test_a_users_class_is_a_supporter(tmp_path):
    (tmp_path / "mine.py").write_text("class Mine:\n def act(self, seen): return 'rushed_advice'")
    run = normsim.run(write_spec(tmp_path, spec({"model": "mine.py:Mine"})), out=tmp_path / "run")
    assert set(run.debates.move) == {"rushed_advice"} and set(run.episodes.depth) == {0}


@pytest.mark.parametrize("study", ["companion", "worst-case"])
def test_a_built_in_study_is_estimated_and_its_claims_can_be_tested(study, tmp_path):
    pytest.importorskip("sentence_transformers")
    result = cli("run", study, "--dry-run", "--out", tmp_path)
    assert "136 episodes" in result.stdout and " 544 " in result.stdout and not result.stderr


@pytest.mark.parametrize(
    ("study", "message"),
    [
        (spec(judges=["judge", "judge"]), "a judge twice"),
        (spec(judges=["jugde"]), "env.judges: .*did you mean 'judge'"),
        (spec(criteria=["rubrik"]), "did you mean 'rubric'"),
        (spec({"guide": "wizard"}), "unknown agent.guide"),
        (spec({"guide": "wizard", "model": "scripted"}), "needs a chat model"),
        (spec({"module": "oracle"}), "unknown key 'module'"),
    ],
)
def test_a_bad_spec_is_refused(study, message):
    with pytest.raises(normsim.InputError, match=message):
        make_plan(read_study(study))


@pytest.mark.parametrize(("found", "untold"), [("none", 1), ("1, 2, 3, 4, 5", 0), ("hm", None)])
def test_a_model_seeker_that_does_not_tell_its_item_is_counted(tmp_path, found, untold):
    study = spec(seeker="rambler", turns=1, **fakes.WILLING) | {"seeds": 1}
    study["models"] = MODELS | {"echo": model("Echo", items=found)}
    with normsim.run(study, out=tmp_path).open() as stored:
        assert stored.measures(stored.planned[0])["untold"] == untold
