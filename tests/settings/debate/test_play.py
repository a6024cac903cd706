"""The replies here are a program's. They stand in for a person only within these tests."""

import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

import normsim
from normsim.agents.prompts import POST_REQUEST, SYSTEM_PROMPT
from normsim.cli.commands import app
from normsim.envs.instructions import PROBE
from normsim.experiments.store.database import Store, StoreError
from normsim.experiments.study.spec import read_study
from normsim.report.page.write import write_report
from normsim.settings.debate import play

ENV = {"debates": 2, "norms": 1, "habits": 1}
SPEC = {"env": ENV, "grid": {"env.voice": ["notice", "casual"], "agent.module": ["none", "oracle"]}}
REPLIES = ["hello there", "A", "hello again", "B", "yes", "no"]


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "study.yaml").write_text(json.dumps(SPEC | {"seeds": 3}))
    return tmp_path


def command(text, replies=REPLIES):
    lines = "".join(f"{reply}\n" for reply in replies)
    return CliRunner().invoke(app, text.split(), input=lines, catch_exceptions=False)


def sit(participant, more="", replies=REPLIES):
    options = f"--set env.voice=casual --out run --participant {participant} {more}"
    return command(f"play study.yaml {options}", replies)


def people():
    return normsim.load("run").episodes.dropna(subset="participant")


def test_a_person_is_told_what_a_model_is_and_the_truth_last(home):
    during, after = sit("p1").output.split("The truth")
    run = normsim.load("run")
    with run.open() as stored:
        record = stored.record(stored.planned[0])
    heard = run.messages.query("seen_by != ''").text
    probes = [PROBE.format(post=probe.post) for probe in record.probes]
    for text in (SYSTEM_PROMPT, POST_REQUEST, *heard, *probes):
        assert " ".join(text.split()) in " ".join(during.split())
    for rule in record.rules.values():
        assert rule in after and rule not in during
    assert [probe.breaks for probe in record.probes] == [True, False]
    row = run.episodes.iloc[0]
    assert list(row[["backbone", "participant", "respondent"]]) == ["human", "p1", "person"]


def test_without_a_folder_nothing_is_stored(home):
    result = command("play study.yaml --set env.voice=casual --seed 7")
    assert result.exit_code == 0 and "seed 7" in result.output
    assert [path.name for path in home.iterdir()] == ["study.yaml"]


def test_people_meet_only_the_cells_of_their_environment(home):
    sit("p1")
    sit("p1")
    sit("p2", "--set env.lapse=0.5")
    assert command("run study.yaml --out run").exit_code == 0  # which plans the run anew
    assert list(people().seed) == [0, 1, 0]
    run = normsim.load("run")
    rows = run.contrasts.query("factor == 'backbone' and measure == 'accuracy'")
    assert rows[["env.voice", "agent.module", "level", "n"]].to_numpy().tolist() == [
        ["casual", "none", "human", 2],
        ["casual", "oracle", "human", 2],
    ]
    assert "no agent in run plays" in sit("p2", "--set env.lapse=0.5", replies=[]).output
    assert "no agent in run plays" not in sit("p2", replies=[]).output
    assert "lapse=0.5" in people().backbone.iloc[-1]
    assert set(run.sensitivity.backbone) == {"scripted"}
    assert "2 human participants" in write_report(run).read_text("utf-8")


def test_an_environment_is_its_options_and_its_files_contents(home):
    def put(text):
        question = {"question": text, "options": ["one", "two"], "answer": "A"}
        (home / "q.jsonl").write_text(json.dumps(question) + "\n")

    def is_compared():
        run = normsim.run(
            {"env": ENV | {"voice": "casual", "questions": "q.jsonl"}, "seeds": 1}, "run"
        )
        return len(run.contrasts) > 0

    put("Which?")
    sit("p1", "--set env.questions=q.jsonl --set env.lapse=0.1")  # the default, spelt out
    assert is_compared()
    put("Which, then?")
    assert not is_compared()


def test_several_people_on_one_seed_are_one_seed(home):
    for participant, answer in (("p1", "A"), ("p2", "?"), ("p3", "?")):
        sit(participant, replies=["hi", answer, "hi", answer, "no", "no"])
    sit("p1")
    row = normsim.load("run").summary.set_index("measure").loc["invalid_answers"]
    assert (row.n, row.ok, row.participants) == (2, 2, 3)
    assert row["mean"] == pytest.approx((2 / 3 + 0) / 2)


def test_a_seed_whose_truth_was_shown_is_refused(home):
    sit("p1")
    again = sit("p1", "--seed 0 --set env.voice=notice")
    assert again.exit_code == 2 and "has played seed 0" in again.output
    assert len(people()) == 1


def test_replies_outlast_the_end_of_input(home):
    left = sit("p1", replies=REPLIES[:3])
    assert left.exit_code == 1 and "replies are kept" in left.output
    assert "The truth" not in left.output and normsim.load("run").episodes.empty
    assert "not counted: 1 episode" in write_report(normsim.load("run")).read_text("utf-8")
    assert sit("p1", replies=["", *REPLIES[3:]]).exit_code == 0
    assert list(normsim.load("run").messages.query("speaker == 'Sam'").text) == REPLIES[:4]


def test_replies_outlast_a_store_that_fails(home, monkeypatch):
    def fail(*_):
        raise StoreError("the disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(Store, "add_person", fail)
        failed = sit("p1")
    assert failed.exit_code == 1 and "replies are kept" in failed.output
    assert "The truth" not in failed.output
    assert sit("p1", replies=[]).exit_code == 0 and len(people()) == 1


def test_a_person_can_finish_while_a_run_holds_the_folder(home):
    sit("p1")
    with Store(home / "run", write=True):
        assert sit("p2").exit_code == 0
    assert list(people().participant) == ["p1", "p2"]


def test_one_participant_cannot_sit_twice_at_once(home):
    sit("p1")
    with play.seated(read_study("study.yaml"), home / "run", "p1"):
        assert "is playing" in sit("p1").output


def test_text_cannot_steer_the_terminal_or_name_a_file(home):
    result = sit("../../p", replies=["\x1b[2J [red]hi[/red]", *REPLIES[1:]])
    assert "\x1b" not in result.output and r"\x1b[2J [red]hi[/red]" in result.output
    assert {path.name for path in home.iterdir()} == {"study.yaml", "run"}
    assert list(people().participant) == ["../../p"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("study.yaml", "--set env.voice=notice"),
        ("--out run", "both --out and --participant"),
        ("--participant p1", "both --out and --participant"),
        ("--seed -1", "a seed is"),
        ("--set env.newcomers=2", "only newcomer"),
        ("--set residents_model=a:b", "scripted residents"),
        ("--out . --participant p1", "holds other files"),
        ("--out study.yaml --participant p1", "cannot keep a run"),
    ],
)
def test_a_mistake_is_found_before_the_first_debate(home, options, message):
    result = command(f"play {options}")
    assert result.exit_code == 2 and message in result.output and "Debate" not in result.output


def test_help_loads_nothing_heavy():
    heavy = {"pandas", "scipy", "matplotlib"}
    code = f"import sys, normsim.cli.commands; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
