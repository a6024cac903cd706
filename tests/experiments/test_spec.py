from pathlib import Path

import pytest

import normsim
from normsim.experiments.runner.worker import Worker
from normsim.experiments.study.plan import make_plan
from normsim.experiments.study.spec import built_in_studies, read_study
from normsim.files.yaml_files import parse_yaml
from tests.helpers import ROOT, cli

LAUGHS = "a0: &a0 [x, x]\n" + "".join(
    f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}, *a{i}]\n" for i in range(30)
)
HOSTED = "agent: {model: m}\nmodels: {m: {name: 'openai:x', %s}}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed: 3", "unknown key 'seed'; did you mean 'seeds'?"),
        ("setting: debat", "did you mean 'debate'?"),
        ("env: {habbits: 3}", "env: unknown key 'habbits'; did you mean 'habits'?"),
        ("agent: {module: orcale}", "unknown module 'orcale'; did you mean 'oracle'?"),
        ("agent: {model: scriptd}", "did you mean 'scripted'?"),
        ("agent: {model: Org/Name}", "did you mean 'local:Org/Name'?"),
        (
            "agent: {model: 'local:A/B'}\ngrid: {env.voice: [notice, casul]}",
            "did you mean 'casual'?",
        ),
        ("grid: {agent.modul: [none]}", "did you mean 'module'?"),
        ("grid: {agnet.module: [none]}", "did you mean 'agent.module'?"),
        ("grid: {voice: [notice]}", "did you mean 'env.voice'?"),
        ("grid: {env.voice: notice}", "grid.env.voice: expected a list"),
        ("grid: {env.voice: []}", "has no values"),
        ("grid: {env.voice: [terse, terse]}", 'has "terse" twice'),
        ("seeds: 0", "a count from 1 up"),
        ("seeds: [1, 1]", "has 1 twice"),
        ("seeds: [-1]", "got -1"),
        ("seeds: 2\nseeds: 3", "line 2: the key 'seeds' is given twice"),
        ("env: {debates: [", "line 1"),
        ("", "must hold keys and values"),
        ("env: !!python/object:os.system {}", "the tag !!python/object:os.system is not allowed"),
        ("agent: {module: reflect}", "needs a model: set agent.module_model"),
        (
            "agent: {module: evidence, module_args: {experimnt: false}}",
            "did you mean 'experiment'?",
        ),
        ("agent: {module: 'gone.py:Mine'}", "gone.py: No such file"),
        ("agent: {module: mine.py}", "mine.py:ClassName"),
        (f"agent: {{module: '{ROOT}/examples/tally_module.py:Taly'}}", "did you mean 'Tally'?"),
        (f"agent: {{module: '{ROOT}/examples/parrot_agent.py:Parrot'}}", "not a subclass"),
        ("env: {resident_seats: true}", "set residents_model"),
        (HOSTED % "api_key: sk-123", "looks like a credential"),
        (HOSTED % "temprature: 1", "did you mean 'temperature'?"),
        (HOSTED % "base_url: 'http://me:pw@127.0.0.1/v1'", "holds a credential"),
        (HOSTED % "timeout: 5" + "\nbudget: {dollars: 5}", "needs the price"),
        ("agent: {model: m}\nmodels: {m: {name: 'local:A/B', dtype: float33}}", "'float32'?"),
        ("seeds: 999999999999", "over the limit of 1,000,000 episodes"),
        (
            "seeds: 600000\ngrid: {env.roster: [true, false]}",
            "1,200,000 episodes are over the limit",
        ),
        pytest.param(LAUGHS, "over the limit of 200,000 values", id="aliases"),
        ("env: &e {a: *e}", "inside its own anchor"),
        pytest.param("env: " + "[" * 5000, "over the limit of 30 levels", id="nesting"),
        pytest.param("#" * 1_000_001, "over the limit of 1,000,000 bytes", id="size"),
    ],
)
def test_a_mistake_is_one_message_before_any_model_loads(tmp_path, monkeypatch, text, message):
    monkeypatch.delattr(Worker, "endpoint")
    (tmp_path / "study.yaml").write_text(text)
    result = cli("run", tmp_path / "study.yaml", "--out", tmp_path / "run")
    assert (result.exit_code, len(result.stderr.splitlines())) == (2, 1)
    assert message in result.stderr
    assert not (tmp_path / "run").exists()


def test_a_missing_key_is_named(tmp_path):
    spec = {
        "agent": {"model": "m"},
        "models": {"m": {"name": "openai:x", "api_key_env": "NOT_SET"}},
    }
    with pytest.raises(normsim.InputError, match="NOT_SET is not set"):
        normsim.run(spec, tmp_path)


def test_an_unknown_study_gets_the_nearest():
    assert "did you mean 'quickstart'?" in cli("run", "quikstart").stderr


def test_numbers_are_read_as_people_write_them():
    assert parse_yaml("[010, 1e-3, 1_000, .5, 1:30, 2026-01-02]", "") == [
        10,
        0.001,
        1000,
        0.5,
        "1:30",
        "2026-01-02",
    ]


@pytest.mark.parametrize(
    "study", [*built_in_studies(), *sorted(ROOT.glob("benchmarks/*.yaml"))], ids=str
)
def test_shipped_studies_plan_without_a_warning(study, tmp_path):
    rows = (f"What is {n} and 1?,{n + 1}" for n in range(9))
    (tmp_path / "sums.csv").write_text("\n".join(["question,answer", *rows]))
    needs_a_file = Path(study).stem.startswith("live")
    plan = make_plan(read_study(study, [f"env.questions={tmp_path}/sums.csv"] * needs_a_file))
    expected = {
        "cbt": ["lexicon_file"],
        "rescue": ["invented", "env.judge"],
        "copying": ["pins a role"],
    }.get(Path(study).stem, [])
    assert plan.cells and len(plan.notices) == len(expected)
    assert all(words in " ".join(plan.notices) for words in expected)


def test_set_overrides_keys_and_the_grid():
    def spec(*overrides):
        return read_study("quickstart", overrides).spec

    assert spec("env.debates=7", "seeds=[4, 5]").env["debates"] == 7
    assert spec("agent.module=none").grid == {"agent.module": ["none"]}
    assert spec("agent.module+=critic").grid["agent.module"][-2:] == ["evidence", "critic"]
    assert spec("grid.env.voice=[terse, polite]").grid["env.voice"] == ["terse", "polite"]


def test_set_is_never_silently_overruled_by_a_grid_of_whole_sections():
    plan = make_plan(read_study("modules", ["env.debates=6"]))
    assert {cell.keys["env"]["debates"] for cell in plan.cells} == {6}
    for override in ("env.voice=terse", "grid.env.voice=[terse]"):
        with pytest.raises(normsim.InputError, match=r"env\.voice"):
            read_study("modules", [override])


def test_an_option_that_changes_nothing_warns_unless_a_module_is_briefed(tmp_path):
    spec = {"env": {"wording": 1, "debates": 1}, "seeds": 1}
    with pytest.warns(UserWarning, match="env.wording changes nothing"):
        normsim.run(spec, tmp_path)
    assert not make_plan(read_study(spec | {"agent": {"module": "oracle"}})).notices


def test_only_a_path_that_set_gives_counts_from_the_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "study").mkdir()
    (tmp_path / "study" / "s.yaml").write_text("grid: {agent.module: ['mine.py:A']}")
    cells = read_study("study/s.yaml", ["agent.module+=mine.py:B", "env.packs=[p.yaml]"]).cells()
    assert [
        (labels["agent.module"], keys["agent"]["module"], keys["env"]["packs"])
        for labels, keys in cells
    ] == [
        ("mine.py:A", f"{tmp_path}/study/mine.py:A", [f"{tmp_path}/p.yaml"]),
        ("mine.py:B", f"{tmp_path}/mine.py:B", [f"{tmp_path}/p.yaml"]),
    ]
