"""The docs' examples run, their specs are accepted, and their references are whole."""

import re
from pathlib import Path
from pkgutil import resolve_name

import pytest
import yaml

from normsim.agents.modules import module_names
from normsim.envs.symbolic.options import _OF_TEXT
from normsim.experiments.setting import find_setting
from normsim.messages import render
from normsim.norms.options import PRESETS, DebateOptions
from normsim.norms.registry import KINDS
from normsim.settings.companion.cbt.measures import MEASURES as OF_CBT
from normsim.settings.companion.gate import MOVES
from normsim.settings.companion.measures import MEASURES as OF_COMPANION
from normsim.settings.population.options import OF_DEBATES
from normsim.testing import check_module
from tests.helpers import ROOT, cli, records, setup
from tests.manual import code_blocks, follow_page

KEYS = {
    "spec": "normsim.experiments.study.spec:Spec",
    "budget": "normsim.experiments.study.spec:Budget",
    "claim": "normsim.experiments.study.claims:Claim",
    "model": "normsim.models.entry:ModelEntry",
    "local model": "normsim.models.local.settings:LocalSettings",
    "debate env": "normsim.norms.options:DebateOptions",
    "debate agent": "normsim.settings.debate.seats:AgentOptions",
    "population env": "normsim.settings.population.options:PopulationOptions",
    "companion env": "normsim.settings.companion.cell:EnvOptions",
    "companion agent": "normsim.settings.companion.cell:AgentOptions",
    "cbt guide_args": "normsim.settings.companion.cbt.options:CbtOptions",
    "rescue env": "normsim.settings.rescue.options:RescueOptions",
    "rescue agent": "normsim.settings.rescue.cell:AgentOptions",
}


def keys_of(section):
    keys = list(resolve_name(KEYS[section]).model_fields)
    of_debates = find_setting("debate").spec_keys if section == "spec" else []
    return list(dict.fromkeys(keys + of_debates))


PAGES = [
    "README.md",
    "CHANGELOG.md",
    "CONTRIBUTING.md",
    *sorted(str(p.relative_to(ROOT)) for p in ROOT.glob("docs/**/*.md")),
]
REFERENCES = {
    "environment norms": [*keys_of("debate env"), *PRESETS, *KINDS],
    "measures likelihoods": find_setting("debate").MEASURES,
    "modules likelihoods": [*keys_of("debate agent"), *module_names()],
    "runs models local-models": [
        *keys_of("spec"),
        *keys_of("budget"),
        *keys_of("model"),
        *keys_of("local model"),
    ],
    "statistics": keys_of("claim"),
    "population": [*keys_of("population env"), *OF_DEBATES, *find_setting("population").MEASURES],
    "support/companion support/scoring": [
        *keys_of("companion env"),
        *keys_of("companion agent"),
        *OF_COMPANION,
        *MOVES,
    ],
    "support/cbt": [*keys_of("cbt guide_args"), *OF_CBT],
    "support/rescue": [*keys_of("rescue env"), *find_setting("rescue").MEASURES],
}
# What a page's examples print, and the stored run that they open.
PRINTED = {
    "docs/environment.md": "your reward is",
    "docs/runs.md": "oracle",
    "docs/support/companion.md": "AnnoMI",
    "docs/rl.md": "selectivity",
}


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def blocks(name, language):
    return code_blocks(page(name), language)


def first_block(name, language):
    return blocks(name, language)[0]


@pytest.mark.parametrize("name", REFERENCES)
def test_a_reference_names_everything(name):
    text = "".join(page(f"docs/{part}.md") for part in name.split())
    assert [word for word in REFERENCES[name] if f"`{word}`" not in text] == []


def test_the_debates_defaults_are_the_documented_ones():
    rows = re.findall(r"^\| (`.*?`) \| (.*?) \|", page("docs/environment.md"), re.MULTILINE)
    documented = {}
    for names, defaults in rows:
        keys = re.findall("`(.*?)`", names)
        if set(keys) <= set(DebateOptions.model_fields) and defaults != "none":
            values = yaml.safe_load(f"[{defaults.replace('`', '')}]")
            documented |= dict(zip(keys, values, strict=True))
    assert len(documented) > 20
    assert documented == {key: getattr(DebateOptions(), key) for key in documented}


@pytest.mark.parametrize("name", [n for n in PAGES if blocks(n, "python") or blocks(n, "yaml")])
def test_a_pages_examples_run_and_its_specs_are_accepted(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    notices = follow_page(page(name))
    assert PRINTED.get(name, "") in capsys.readouterr().out
    assert [n for n in notices if "claim" in n or "changes nothing" in n] == []


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page(name)):
        path = (ROOT / name).parent / (target or Path(name).name)
        assert path.exists(), target
        if anchor and path.name != "reference.md":  # the site's build makes and checks those
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_pack_is_accepted(tmp_path):
    (tmp_path / "mine.yaml").write_text(blocks("docs/extending.md", "yaml")[1])
    made = setup(packs=[tmp_path / "mine.yaml"], voice="pirate", norms=1, habits=1)
    assert len(made.catalogue.fixed) == 3


def test_the_arrays_refusals_are_all_listed():
    options = page("docs/rl.md").split("### Options")[1].split("###")[0]
    assert [name for name in _OF_TEXT if f"`{name}`" not in options] == []


def follow_commands(name, *overrides):
    """Run a page's normsim commands, but for `play`, and return what its first study printed."""
    printed = []
    for line in "".join(blocks(name, "sh")).splitlines():
        program, command, *arguments = line.split(" > ")[0].split()
        if program == "normsim" and command != "play":
            if command == "run":
                arguments += ["--workers", 1, *(f"--set={override}" for override in overrides)]
            result = cli(command, *arguments)
            assert result.exit_code == 0, result.output
            printed += [result.stdout] * (command == "run")
    return printed[0]


def test_the_tutorial_ends_in_a_figure(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lenient.yaml").write_text(first_block("docs/tutorial.md", "yaml"))
    assert "harder to learn" in follow_commands("docs/tutorial.md", "seeds=2", "env.debates=2")
    exec(first_block("docs/tutorial.md", "py"), {})
    assert Path("lenient.pdf").exists()


def test_a_readers_first_module_gets_its_scorecard(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = "docs/how-to/module-design.md"
    Path("tally.py").write_text(first_block(name, "python") + first_block(name, "py"))
    check_module("tally.py:Tally")
    one_world = "grid.env=[{preset: case-easy, debates: 3}]"
    assert "tally.py:Tally" in follow_commands(name, "seeds=1", one_world)


def test_the_readmes_transcript_is_a_real_one():
    [record] = records("oracle", [46], preset="case-easy", debates=1, residents=3)
    played = render(line.message for line in record.debates[0].lines)
    quoted = re.sub(r"\n +", " ", first_block("README.md", "text"))
    pieces = [piece.strip() for piece in re.split("[…\n]", quoted)]
    assert re.search(".*".join(map(re.escape, filter(None, pieces))), played, re.DOTALL)
