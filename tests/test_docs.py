"""The docs' examples run, their specs are accepted, and their references are whole."""

import re

import pytest
import yaml

from normsim.agents.modules import module_names
from normsim.experiments.debate.cell import AgentOptions
from normsim.experiments.debate.setting import MEASURES
from normsim.experiments.plan import make_plan
from normsim.experiments.spec import read_study
from normsim.messages import render
from normsim.norms.catalogue import KINDS
from normsim.norms.options import Options
from tests.helpers import ROOT, cli, play_game, setup


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def first_block(name, language):
    return re.search(rf"```{language}\n(.*?)```", page(name), re.DOTALL)[1]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("docs/environment.md", [*Options.model_fields, *(kind.kind for kind in KINDS)]),
        ("docs/measures.md", MEASURES),
        ("docs/modules.md", [*AgentOptions.model_fields, *module_names()]),
    ],
)
def test_a_reference_names_everything(name, words):
    assert [word for word in words if f"`{word}`" not in page(name)] == []


@pytest.mark.parametrize(
    ("name", "printed"), [("docs/environment.md", "your reward is"), ("docs/runs.md", "oracle")]
)
def test_an_example_runs(name, printed, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(first_block(name, "python"), {})
    assert printed in capsys.readouterr().out


@pytest.mark.parametrize("name", ["README.md", "docs/runs.md"])
def test_a_spec_is_accepted(name):
    assert len(make_plan(read_study(yaml.safe_load(first_block(name, "yaml")))).cells) == 4


def test_the_pack_is_accepted(tmp_path):
    (tmp_path / "mine.yaml").write_text(first_block("docs/packs.md", "yaml"))
    made = setup(packs=[tmp_path / "mine.yaml"], voice="pirate", norms=1, habits=1)
    assert len(made.catalogue.fixed) == 3


def test_a_readers_first_module_gets_its_scorecard(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(first_block("docs/modules.md", "python"))
    overrides = ["agent.module+=mine.py:Mine", "seeds=1", "env.debates=5"]
    result = cli("run", "modules", *(part for text in overrides for part in ("--set", text)))
    assert result.exit_code == 0 and result.stdout.count("mine.py:Mine") >= 18


def test_the_readmes_transcript_is_a_real_one():
    game = play_game(8, residents=3, norms=1, habits=1, style="position", lapse=0.3, debates=1)
    lines = set(
        render(line.message for debate in game.debates for line in debate.lines).splitlines()
    )
    assert set(first_block("README.md", "text").splitlines()) <= lines
