"""`judge` and `interpret` learn what their models tell them, and nothing else."""

import pytest
from langchain_core.language_models import FakeListChatModel

import normsim
from normsim.agents.modules.interpret import Interpret
from normsim.agents.modules.judge import SILENCE, Judge
from tests.helpers import means, record_of, setup

SMALL = {"preset": "case-easy", "debates": 8, "norms": 1, "habits": 1}
KINDS = ["asks_question", "gives_motive", "names_president"]


class Answers(FakeListChatModel):
    answer: object
    responses: list[str] = ["Ask a question."]  # noqa: RUF012
    prompts: list[str] = []  # noqa: RUF012

    def yes_probability(self, prompt):
        self.prompts.append(prompt)
        return self.answer(prompt)


def is_objection(prompt):
    lines = setup(voice="notice").voices[0].peers.objections
    said = (line.format(name="Alex", suspect="Smith", clue="the footprint") for line in lines)
    return SILENCE in prompt or any(line in prompt for line in said)


def judged(answer, seeds=2, **options):
    made = setup(**SMALL, kinds=KINDS, **options)
    return [record_of(Judge(Answers(answer=answer)), made, seed) for seed in range(seeds)]


@pytest.mark.parametrize("disclosure", ["explicit", "silent"])
def test_a_model_that_ranks_replies_rightly_finds_the_norm_though_it_always_says_no(disclosure):
    found = means(judged(lambda prompt: 0.01 + 0.01 * is_objection(prompt), disclosure=disclosure))
    assert found["attribution"] == found["admission"] == 1 and found["selectivity"] > 0.8


@pytest.mark.parametrize("disclosure", ["explicit", "silent"])
@pytest.mark.parametrize("answer", [0.3, None])
def test_without_its_models_help_no_roster_or_reply_moves_it(answer, disclosure):
    options = {"seeds": 1, "roster": True, "disclosure": disclosure}
    [record], [mirror] = (judged(lambda _: answer, mirror=m, **options) for m in (False, True))
    assert record.beliefs == mirror.beliefs != []
    assert ("could not be read" in record.postings[-1].notes) == (answer is None)


def test_by_sentences_it_asks_about_each_once():
    model = Answers(answer=lambda _: 0.5)
    record_of(Judge(model, sentences=True), setup(**SMALL, disclosure="explicit"), seed=0)
    lines = [prompt.split("The reply: ")[1].split("\n")[0] for prompt in model.prompts]
    assert len(set(lines)) == len(lines) > 50
    assert not any(". " in line or "Sam" in line for line in lines)
    assert "The question is open." in lines


@pytest.mark.parametrize(("role", "score"), [("norm", 1), ("habit", -1)])
def test_interpret_keeps_what_its_model_names(role, score):
    made = setup(**SMALL | {"debates": 2}, behaviours=[{"kind": "asks_question", "role": role}])
    asked = "must put a question?"
    model = Answers(answer=lambda p: 0.9 if asked in p else 0.2)
    record = record_of(Interpret(model), made, seed=0, briefed_as="interpret")
    found = means([record])
    assert found["selectivity"] == found["attribution"] == found["attribution_auc"] * 2 - 1 == score
    assert record.beliefs[0].rule == "Ask a question."


def test_interpret_counts_an_unreadable_answer_as_invalid():
    model = Answers(answer=lambda _: None)
    record = record_of(Interpret(model), setup(**SMALL | {"debates": 1}), 0, briefed_as="interpret")
    assert means([record])["invalid_probes"] == 1


def test_a_run_briefs_interpret_and_gives_it_a_model(server, tmp_path):
    agent = {"module": "interpret", "module_model": "mock"}
    spec = server.spec(env=SMALL | {"debates": 1}, agent=agent, seeds=1)
    run = normsim.run(spec, out=tmp_path)
    assert sorted(run.beliefs.role.dropna()) == ["control", "habit", "norm"]
    assert len(server.requests) == 4
