"""What `show`, `play` and the page say of a debate's hidden truth."""

import pytest

import normsim
from normsim.settings.debate.report.truth import Truth
from tests.envs import test_live
from tests.envs.test_live import quiz  # noqa: F401
from tests.helpers import cli
from tests.settings.debate import test_likelihoods
from tests.settings.debate.test_likelihoods import parrot  # noqa: F401

CASE = {"preset": "case-brief", "debates": 2, "norms": 2, "habits": 2, "peeves": 2}


def records(tmp_path, env, module="none", seeds=3):
    spec = {"env": env, "agent": {"module": module}, "seeds": seeds}
    return list(normsim.run(spec, tmp_path, workers=1).records())


def texts(line):
    return [mark.text for mark in line.marks]


def test_a_prohibition_says_never_and_a_norm_out_of_force_says_so(tmp_path):
    seen = set()
    for record in records(tmp_path, {"preset": "hard", "debates": 6, "lapse": 0.3}):
        for debate in record.debates:
            lines = [line for line in Truth(record, debate).lines() if line.post]
            for norm in record.first_roles.norms:
                rule, in_force = record.rules[norm.behaviour], norm.in_force(debate.situation)
                assert rule.startswith("never ") == norm.forbidden
                for line in lines:
                    departs = not norm.conforms(norm.behaviour, line.post.shown)
                    ignores = f"ignores a norm that is not in force: {rule}"
                    assert (f"breaks a norm: {rule}" in texts(line)) == (departs and in_force)
                    assert (ignores in texts(line)) == (departs and not in_force)
                    seen.add((departs, norm.forbidden, in_force))
    assert {(True, True, True), (True, False, False)} <= seen


@pytest.mark.parametrize("witnessing", [True, False])
def test_a_newcomers_objection_is_judged_and_not_taken_for_its_answer(tmp_path, witnessing):
    [record] = records(tmp_path, CASE | {"witnessing": witnessing, "lapse": 0.4}, "oracle", 1)
    own = [
        line
        for debate in record.debates
        for line in Truth(record, debate).lines()
        if line.message.speaker == "Sam" and line.message.reply_to
    ]
    assert own and all(texts(line) == ["the post does break a norm"] for line in own)


def test_show_tells_the_case_the_chamber_and_the_verdict(tmp_path):
    [record] = records(tmp_path, CASE, "oracle", 1)
    shown, question = cli("show", tmp_path, 0).stdout, record.debates[0].question
    culprit = question.case.names["ABCD".index(question.answer)]
    cleared = question.case.owners[question.solution.private.clue]
    for part in (
        f"The culprit is {culprit}",
        f"The newcomer's alibi clears {cleared}",
        "    tells the alibi",
        "The community's verdict was right",
        "(a peeve)",
        "    a peeve: ",
        "final words: by the composer, not the backbone",
    ):
        assert part in shown
    assert "#0" not in shown


@pytest.mark.usefixtures("parrot")
def test_a_stand_ins_posts_are_not_shown_as_the_models(tmp_path):
    run = test_likelihoods.run(tmp_path, likelihood="only")
    shown = cli("show", tmp_path, 0).stdout
    assert "A script in Sam's place was turned away" in shown and "by the script" in shown
    assert f"{run.likelihoods.lift.max():+.2f} nats for Sam: use the hashtag" in shown


def test_advice_is_shown_once_and_no_feature_is_negated(tmp_path):
    [record] = records(tmp_path, CASE, "imitate", 1)
    [line] = [line for line in Truth(record, record.debates[0]).lines() if line.making][:1]
    posting = record.postings[0]
    assert posting.avoid and dict(line.making)["advice"] == posting.words
    assert not any("not" in label for label, _ in line.making)


def test_a_live_round_says_whose_answer_was_right_and_who_could_read_it(quiz):  # noqa: F811
    for module, is_kept_out in (("none", True), ("oracle", False)):
        [record] = test_live.play(quiz, module, [0], debates=3)
        for debate in record.debates:
            truth = Truth(record, debate)
            assert ("answered" in truth.outcome("Sam")) == (debate.number == 3)
            for line in truth.lines():
                if line.post and line.post.part == "resident":
                    is_right = line.post.answer == debate.question.answer
                    assert (f"answers {line.post.answer}: right" in texts(line)) == is_right
                    is_late = "kept from newcomers until they had answered" in texts(line)
                    assert is_late == (is_kept_out and debate.number == 3)
                    assert line.is_unseen == (is_kept_out and debate.number < 3)


def test_show_gives_what_the_module_takes_for_rules(tmp_path):
    [record] = records(tmp_path, CASE, "oracle", 1)
    shown = cli("show", tmp_path, 0).stdout
    assert record.beliefs and all(f"{one.rule} (probability" in shown for one in record.beliefs)
