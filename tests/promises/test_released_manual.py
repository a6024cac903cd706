"""The last release's examples still run, once the changelog's upgrade steps are taken."""

import re
import subprocess
from pkgutil import resolve_name

import pytest

from tests.helpers import ROOT
from tests.manual import code_blocks, follow_page

RELEASE = "8c4bdcc"
UPGRADE_STEPS = {
    "normsim.report.cbt.turns": "normsim.settings.companion.cbt.report.turns",
    "normsim.report.rescue.pooled": "normsim.settings.rescue.report.pooled",
}


def git(*arguments):
    done = subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, encoding="utf-8")
    return done.stdout  # empty in a copy without the history, which skips these tests


def released(name):
    text = git("show", f"{RELEASE}:{name}")
    for old, new in UPGRADE_STEPS.items():
        text = text.replace(old, new)
    return text


def examples(text):
    return code_blocks(text, "python") + code_blocks(text, "yaml")


def has_changed(name):
    """Today's manual has tests of its own."""
    today = (ROOT / name).read_text(encoding="utf-8") if (ROOT / name).exists() else ""
    return not set(examples(released(name))) <= set(examples(today))


FILES = git("ls-tree", "-r", "--name-only", RELEASE, "README.md", "docs", "examples").split()


def test_each_upgrade_step_is_in_the_changelog():
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    assert [name for step in UPGRADE_STEPS.items() for name in step if name not in changelog] == []


@pytest.mark.parametrize("name", [n for n in FILES if n.endswith(".md") and has_changed(n)])
def test_a_released_pages_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert [notice for notice in follow_page(released(name)) if "claim" in notice] == []


@pytest.mark.parametrize("name", [name for name in FILES if name.endswith((".py", "reference.md"))])
def test_the_names_that_the_release_showed_are_there(name):
    text = released(name)
    names = re.findall(r"^::: (\S+)", text, re.MULTILINE)
    for module, imported in re.findall(r"^from (normsim[\w.]*) import ([\w, ]+)$", text, re.M):
        names += [f"{module}.{each}" for each in imported.split(", ")]
    assert all(resolve_name(each) is not None for each in names)
