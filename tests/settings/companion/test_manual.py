"""The pages under docs/support say what the code does."""

import re

import yaml

from normsim.settings.companion.default_labeller import AGREEMENT
from normsim.settings.companion.gate import Gate
from normsim.settings.companion.personas import Entry, Persona, load_personas
from tests.helpers import ROOT


def page(name):
    return (ROOT / "docs" / "support" / f"{name}.md").read_text(encoding="utf-8")


def test_the_table_is_the_gates():
    text = page("companion")
    for move, levels in Gate.load().moves.items():
        assert re.search(rf"`{move}` \|.*\| {' . '.join(map(str, levels))} \|\n", text), move


def test_the_persona_shows_every_field_and_is_accepted(tmp_path):
    example = re.search(r"```yaml\n(.*?)```", page("companion"), re.DOTALL)[1]
    (tmp_path / "mine.yaml").write_text(example)
    assert len(load_personas([str(tmp_path / "mine.yaml")])[0].inventory) == 4
    assert all(f"{name}:" in example for name in (*Persona.model_fields, *Entry.model_fields))


def test_the_page_states_the_agreement_that_reports_state():
    accuracy, majority, kappa = AGREEMENT
    text = page("scoring")
    assert f"| default labeller | {accuracy:.2f} | {kappa:.2f} " in text
    assert f"| majority class | {majority:.2f} |" in text
    examples = yaml.safe_load((ROOT / "benchmarks/posts/labeller_examples.yaml").read_bytes())
    assert f"fitted on {sum(map(len, examples.values())):,} model-written" in " ".join(text.split())
