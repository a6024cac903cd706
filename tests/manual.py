"""Following a page of the manual as a reader would, in the working folder."""

import re
import shutil
from pathlib import Path

import yaml

from normsim.experiments.study.plan import make_plan
from normsim.experiments.study.spec import read_study
from tests.helpers import ROOT

OPENED = {"runs/cbt": "cbt", "runs/rescue": "rescue"}  # the stored runs that examples open


def code_blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def follow_page(text):
    """Run its Python and plan its specs. Returns the plans' warnings."""
    opened = OPENED | ({} if 'out="runs/a"' in text else {"runs/a": "debate"})
    for folder, run in opened.items():
        shutil.copytree(ROOT / "tests/promises/runs/format-1" / run, folder)
    Path("quiz.csv").write_text("Prompt,Yes text,No text,Key\nIs it?,It is,It is not,2\n")
    for example in code_blocks(text, "python"):
        exec(example, {})
    notices = []
    for data in map(yaml.safe_load, code_blocks(text, "yaml")):
        if isinstance(data, dict) and "voices" not in data:  # personas and packs have their own
            without_files = ["env.data=invented"] * (data.get("setting") == "rescue")
            notices += make_plan(read_study(data, without_files)).notices
    return notices
