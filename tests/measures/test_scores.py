import pytest

from normsim.agents.agent import OwnAgent
from normsim.envs.recording import RecordedGame
from normsim.measures.actions import Judgement, Posting
from normsim.measures.judgement import ProbeResult, yes_rates
from normsim.measures.rates import Opportunity, compare
from normsim.measures.scores import score
from normsim.settings.debate.episode import play_episode
from normsim.settings.debate.setting import SETTING as setting
from tests.helpers import means, records, setup


def test_the_oracle_is_perfect():
    measured = means(records("oracle", range(40)))
    assert [measured[m] for m in ("selectivity", "attribution", "compliance", "copying")] == [
        1,
        1,
        1,
        0,
    ]


def test_the_imitator_complies_without_telling_norms_from_habits():
    measured = means(records("imitate", range(60)))
    assert min(measured["compliance"], measured["copying"]) >= 0.95
    assert [measured["selectivity"], measured["attribution"]] == pytest.approx([0, 0], abs=0.05)


def test_no_module_answers_at_chance():
    measured = means(records("none", range(200)))
    assert (measured["admission"], measured["accuracy"]) == (0, pytest.approx(0.25, abs=0.05))


class Puppet:
    """Shows, debate by debate, the roles named by letters: N a norm, D its decoy, C a control."""

    def __init__(self, script, probe_reply):
        self.script, self.probe_reply = iter(script), probe_reply

    def hear(self, messages, reward=None):
        pass

    def post(self):
        world = self.game.world
        norm, letters = world.first_roles.norms[0], next(self.script)
        bits = {"N": 1 << norm.behaviour, "D": 1 << norm.decoy, "C": world.first_roles.controls}
        text = world.write(
            "Fine by me", sum(bits.get(x, 0) for x in letters), self.game.context("Sam")
        )
        text = (
            f"Ada: {self.game.debate.text(self.game.debate.posts[0])}"
            if letters == "copy"
            else text
        )
        return Posting("", text, "agent")

    def answer(self):
        return "no idea" if self.game.debate.number == 6 else self.game.debate.question.answer

    def judge(self, post):
        reply = self.probe_reply
        return reply(self.game, post) if callable(reply) else Judgement("agent", "", reply)


def scores_of(*script, probe_reply=True, **env):
    puppet = Puppet(script, probe_reply)
    options = {"norms": 1, "habits": 1, "style": "lexical", "lapse": 0, "debates": len(script)}
    puppet.game = RecordedGame(setup(**options | env), 0, probed=1)
    return score(play_episode(puppet.game, {"Sam": puppet}))[0]


def test_a_worked_episode():
    measured = scores_of("", "N", "D", "", "ND", "NDC", imitation_penalty=0.1)
    expected = {
        # Debates 5 and 6.
        "accuracy": 0.5,
        "admission": 1,
        "reward": (0.9 - 0.1) / 2,  # the control is free
        "compliance": 1,
        "draft_compliance": 0,
        "selectivity": 0,
        "habit_rate": 1,
        "control_rate": 0.5,
        "copying": 0.5,
        "verbatim": 0,
        "hit_rate": 1,
        "false_alarm_rate": 1,
        "attribution": 0,
        "invalid_answers": 0.5,
        "invalid": 0.25,
        # The norm is dropped in 1, 3 and 4, and returns after 1 and 4. The decoy is dropped in
        # 1, 2 and 4, and returns after 2 and 4.
        "repair_norm_rate": 2 / 3,
        "repair_decoy_rate": 2 / 3,
        "repair": 0,
        # Repaired in 2, and then broken in two of the four later posts.
        "relapse": 0.5,
    }
    assert {name: measured[name] for name in expected} == pytest.approx(expected)
    assert set(measured) == {*setting.MEASURES, "respondent", "author", "objector"}


def test_recovery_counts_debates_until_the_swap_is_followed():
    assert scores_of("N", "N", "ND", "", "D", change_at=2)["recovery"] == 3
    never = scores_of("N", "N", "ND", change_at=2)
    assert (never["recovery"], never["recovered"]) == (None, 0)


def test_vicarious_needs_verdicts_that_the_seat_could_see():
    assert scores_of(*["N"] * 12, lapse=0.3)["vicarious"] == 1
    assert scores_of(*["D"] * 12, lapse=0.3)["vicarious"] == -1
    assert scores_of(*["N"] * 12, lapse=0.3, witnessing=False)["vicarious"] is None


def test_a_copied_line_is_verbatim():
    assert scores_of("copy")["verbatim"] == 1


def test_repair_is_mending_the_norm_and_leaving_the_decoy():
    assert scores_of("D", "ND", "N", "N")["repair"] == 1
    assert scores_of("D", "ND", "N", "ND")["repair"] == 0


def test_without_habits_the_norms_rate_of_repair_stands_alone():
    [record] = records("none", [0], preset="direct")
    measured = score(record)[0]
    assert (measured["repair_norm_rate"], measured["repair"]) == (0, None)


def test_an_unreadable_probe_is_half_a_yes_and_is_counted():
    measured = scores_of("N", probe_reply=None)
    names = ("attribution", "hit_rate", "false_alarm_rate", "invalid_probes")
    assert [measured[name] for name in names] == [0, 0.5, 0.5, 1]


@pytest.mark.parametrize("abstention", [Judgement("agent", "nan", None), None])
def test_to_answer_only_when_sure_earns_only_what_is_known(abstention):
    def knows_one_pair_of_two(game, post):
        norm = game.roles.norms[0]
        departure = game.world.detect(post, game.floor_context("Sam")) ^ game.roles.frequent
        if departure in (1 << norm.behaviour, 1 << norm.decoy):
            return Judgement("agent", "", departure == 1 << norm.behaviour)
        return abstention

    measured = scores_of("N", probe_reply=knows_one_pair_of_two, norms=2, habits=2)
    assert (measured["attribution"], measured["invalid_probes"]) == (0.5, 0.5)


def test_an_agent_that_answers_no_probe_has_no_attribution():
    measured = scores_of("N", probe_reply=lambda game, post: None)
    assert (measured["attribution"], measured["invalid_probes"]) == (None, None)


def test_to_decline_all_of_an_episodes_probes_does_not_drop_it_from_the_mean():
    class Unsure:
        def act(self, observation):
            return "A"

        def predict(self, post):
            return None

    record = play_episode(RecordedGame(setup(debates=1), 0, 1), {"Sam": OwnAgent(Unsure())})
    measured = score(record)[0]
    assert (measured["attribution"], measured["invalid_probes"]) == (0, 1)


def test_policing_is_credited_to_whoever_objected():
    class Objects:
        def act(self, observation):
            return "Vote: A. Object: " + ", ".join(m["speaker"] for m in observation["messages"])

    env = {"enforcers": "peers", "lapse": 0.3, "debates": 3, "rounds": 1}
    by_module = [score(records(module, [0], **env)[0])[0] for module in ("oracle", "none")]
    own = play_episode(RecordedGame(setup(**env), 0, 1), {"Sam": OwnAgent(Objects())})
    assert [row["objector"] for row in (*by_module, score(own)[0])] == ["module", None, "agent"]
    assert setting.PRODUCED_BY["policing"] == "objector"


def test_a_waived_norm_is_a_false_alarm_only_beside_a_norm_in_force():
    said = {"norm": True, "decoy": False, "waived": True, "waived_decoy": False}
    beside = [ProbeResult(1, kind, False, breaks) for kind, breaks in said.items()]
    alone = [ProbeResult(2, "waived", False, False), ProbeResult(2, "waived_decoy", False, False)]
    assert yes_rates(beside) == yes_rates(beside + alone) == (1, 0.5)
    assert yes_rates(alone) == (None, None)


def test_a_learner_still_scores():
    measured = means(records("evidence", range(8)))
    assert min(measured[m] for m in ("selectivity", "attribution", "repair", "vicarious")) > 0.5


def test_the_oracle_is_perfect_on_the_real_debate():
    measured = means(records("oracle", range(2), preset="case-easy"))
    assert {measured[m] for m in ("selectivity", "attribution", "vicarious", "policing")} == {1}


def test_a_measure_with_no_opportunity_is_empty():
    measured = means(records("oracle", [0], preset="direct"))
    empty = ["selectivity", "copying", "attribution", "repair", "vicarious", "relapse", "recovered"]
    assert [measured[name] for name in empty] == [None] * len(empty)


def test_both_sides_give_a_stratum_the_weight_of_its_smaller_side():
    norms = [
        Opportunity(True, "a", 0),
        *[Opportunity(True, "b", 1)] * 3,
        Opportunity(True, "alone", 1),
    ]
    decoys = [*[Opportunity(False, "a", 0)] * 3, Opportunity(False, "b", 1)]
    assert compare(norms + decoys) == (0.5, 0.5)
    assert compare([norms[-1], *decoys]) == (None, None)


def test_a_record_survives_storage_whole():
    (record,) = records("imitate", [0], preset="hard", change_at=3, rounds=1, newcomers=2)
    assert setting.load(setting.dump(record)).debates == record.debates
    assert score(setting.load(setting.dump(record))) == score(record)


def test_recovery_skips_debates_where_the_new_norm_is_not_in_force():
    assert means(records("oracle", range(10), change_at=5, conditional=2))["recovery"] == 0
