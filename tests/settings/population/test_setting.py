import subprocess
import sys

import pytest

import normsim
from normsim.experiments.runner.estimate import estimate
from normsim.experiments.study.plan import make_plan
from normsim.experiments.study.spec import read_study
from normsim.report.results import TABLES
from normsim.settings.population.cell import PopulationCell
from normsim.settings.population.report.view import findings
from tests.helpers import ROOT, cli, write_spec

TINY = {"members": 5, "rounds": 4, "turnover": 0.5, "probation": 2}


def spec(env=None, **keys):
    return {"setting": "population", "env": TINY | (env or {}), "seeds": 2, **keys}


def with_model(reply, env, key="model"):
    models = {"instant": {"name": f"{ROOT}/tests/instant_chat.py:Instant", "reply": reply}}
    return spec(env, models=models, agent={key: "instant"})


@pytest.mark.parametrize(
    ("study", "cause"),
    [
        (spec({"graph": "smallworld"}), "did you mean 'small-world'"),
        (spec({"graph": "missing.graphml"}), "cannot read"),
        (spec({"graph": 3}), "env.graph: should be a valid string"),
        (spec({"graph": "blocks", "blocks": 9}), "more than members"),
        (spec({"learner": "idael"}), "did you mean 'ideal'"),
        (spec({"learner": ["ideal"]}), "env.learner: should be a valid string"),
        (spec({"learner": "reflect"}), "needs a model"),
        (spec({"learner": "ideal", "norms": 8, "habits": 8}), "200,000 sets of norms"),
        (spec({"turnover": 5}), "env.turnover: should be less than or equal to 1"),
        (spec({"member": 5}), "did you mean 'members'"),
        (spec({"lapse": 2}), "env.lapse"),
        (spec({"panel_accuracy": 0.5}), "an option of the setting debate"),
        (spec({"preset": "hard"}), "set env.conditional to 0"),
        (spec({"committed": 0.2, "habits": 0}), "env.committed needs"),
        (spec(agent={"module": "evidence"}), "env.learner"),
        (spec(agent={"model": f"{ROOT}/examples/parrot_agent.py:Parrot"}), "not whole agents"),
        (spec(residents_model="local:a/b"), "unknown key 'residents_model'"),
    ],
)
def test_a_mistake_exits_with_its_cause(tmp_path, study, cause):
    result = cli("run", write_spec(tmp_path, study), "--out", tmp_path / "run")
    assert result.exit_code == 2 and cause in result.stderr


@pytest.mark.parametrize(
    ("env", "notice"),
    [
        ({"degree": 4}, "env.degree changes nothing"),
        ({"graph": "Small_World"}, "the graph is complete"),
        ({"committed": 0.01}, "is nobody"),
        ({"probation": 9}, "no probation of 9 ends in 4 rounds"),
        ({"learner": "ideal", "voice": "casual"}, "ideal reads no text"),
        ({"learner": "naming"}, "naming holds no debates"),
    ],
)
def test_an_option_that_does_nothing_draws_a_warning(env, notice):
    [said] = make_plan(read_study(spec(env))).notices
    assert notice in said


def test_a_run_resumes_until_its_graph_or_its_module_changes(tmp_path):
    (tmp_path / "ties.csv").write_text("1,2\n2,3\n3,4\n4,5\n")
    (tmp_path / "mine.py").write_text((ROOT / "examples/tally_module.py").read_text())
    grid = {"env.learner": ["ideal", "mine.py:Tally"]}
    path = write_spec(tmp_path, spec({"graph": "ties.csv"}, grid=grid))

    def done():
        return estimate(make_plan(read_study(path)), tmp_path / "run").done

    assert normsim.run(path, tmp_path / "run").complete and done() == 4
    with (tmp_path / "mine.py").open("a") as module:
        module.write("# changed\n")
    assert done() == 2
    (tmp_path / "ties.csv").write_text("1,2\n2,3\n3,4\n1,5\n")
    assert done() == 0


def test_a_new_revision_of_the_debate_makes_new_episodes(monkeypatch):
    before = make_plan(read_study(spec())).cells[0].digest
    monkeypatch.setitem(PopulationCell.REVISIONS, "game", PopulationCell.REVISIONS["game"] + 1)
    assert make_plan(read_study(spec())).cells[0].digest != before


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("No.", {"drift": 0, "invalid": 0, "objectors": 0}),
        ("Yes.", {"survival": 1, "invalid": 0, "objectors": 1}),
        ("Bananas.", {"drift": 0, "invalid": 1, "objectors": 0}),
    ],
)
def test_a_models_answers_become_its_rules(tmp_path, reply, expected):
    episodes = normsim.run(with_model(reply, {"learner": "none", "lapse": 0}), tmp_path).episodes
    assert all((episodes[name] == value).all() for name, value in expected.items())
    assert (episodes.founders < 1).all()
    if reply == "Yes.":
        assert list(episodes.drift) == pytest.approx(list(1 - episodes.founders))
    else:
        assert list(episodes.survival) == list(episodes.founders)


def test_a_model_driven_module_runs_and_the_dry_run_counts_its_calls(tmp_path):
    study = with_model("Be brief.", {"learner": "rewrite"}, key="module_model")
    [usage] = estimate(make_plan(read_study(study)), tmp_path).usage.values()
    run = normsim.run(study, tmp_path)
    assert run.complete and len(run.calls) == usage.calls > 0
    assert run.calls.caller.str.fullmatch(r"module:\d+").all() and run.calls.caller.nunique() > 2
    assert set(run.messages.query("speaker == 'Sam'").text) == {"Be brief."}


def test_a_module_that_fails_fails_its_episode(tmp_path):
    (tmp_path / "bad.py").write_text(
        "import normsim\nclass Bad(normsim.NormModule):\n    def predict(self, post): return 7\n"
    )
    with pytest.warns(UserWarning, match="incomplete"):
        run = normsim.run(spec({"learner": f"{tmp_path}/bad.py:Bad"}), tmp_path / "run")
    assert run.episodes.error.str.contains("a chance from 0 to 1").all()
    assert run.episodes.drift.isna().all()


def test_every_table_is_exported_and_every_episode_shown(tmp_path):
    grid = {"env": [{"learner": "imitate"}, {"learner": "ideal"}, {"learner": "memory"}]}
    study = {"setting": "population", "env": {"members": 5, "rounds": 8, "turnover": 0.5}}
    run = normsim.run(study | {"grid": grid, "seeds": 2}, tmp_path)
    for table in TABLES:
        result = cli("export", tmp_path, "--table", table)
        assert result.exit_code == 0
        assert (result.stdout.count("\n") > 1) == (table not in ("calls", "claims"))
    assert list(run.debates["round"]) == list(range(9)) * 6
    last = run.debates.query("round == 8").reset_index()
    assert last.survival.equals(run.episodes.survival)
    shown = [cli("show", tmp_path, episode).stdout for episode in range(3)]
    assert "Sam, your remark?" in shown[0] and "As a resident, member 6" in shown[1]
    assert "use the old convention" in shown[2]


def test_only_playing_imports_mesa_and_the_start_method_survives_it():
    code = """
import multiprocessing, sys
import normsim.cli.commands, normsim.settings.population.report.view
from normsim.experiments.study.plan import make_plan
from normsim.experiments.study.spec import read_study

[cell] = make_plan(read_study({"setting": "population", "env": {"rounds": 1}})).prepared.values()
assert "mesa" not in sys.modules
cell.play(0, None)
assert "mesa" in sys.modules and multiprocessing.get_start_method(allow_none=True) is None
"""
    subprocess.run([sys.executable, "-c", code], check=True, cwd=ROOT)


def test_runs_that_differ_only_in_their_learner_are_paired(tmp_path):
    def run(learner):
        env = {"learner": learner, "members": 8, "rounds": 2, "probation": 1}
        return normsim.run({"setting": "population", "env": env, "seeds": 2}, tmp_path / learner)

    both = normsim.load([run("imitator").folder, run("ideal").folder])
    assert not both.notices
    assert list(both.contrasts.query("factor == 'run' and measure == 'drift'").n) == [2]


def test_the_report_names_the_learner_that_played(tmp_path):
    study = with_model("no", {"rounds": 1, "probation": 1}) | {"seeds": 1}
    study["env"].pop("learner", None)
    assert findings(normsim.run(study, tmp_path / "a")) == ["The learner is none."]
    study["grid"] = {"agent.model": ["scripted", "instant"]}
    [sentence] = findings(normsim.run(study, tmp_path / "b"))
    assert sentence.startswith("The learner is evidence with scripted and none with ")
