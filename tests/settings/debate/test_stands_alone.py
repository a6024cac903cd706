import subprocess
import sys

from tests.helpers import ROOT, write_spec

# With --debug the episodes are played in this process, so their imports count too.
SCRIPT = """
import re, sys
from normsim.cli.commands import app

spec, out = sys.argv[1:]
for command in (["run", spec, "--out", out, "--debug"], ["report", out], ["list"]):
    app(command, standalone_mode=False)
foreign = r"sentence_transformers|torch|normsim\\.(.*\\.)?(support|rescue|companion|cbt)"
print([name for name in sys.modules if re.match(foreign, name)])
"""


def test_a_debate_imports_nothing_of_support(tmp_path):
    spec = write_spec(tmp_path, {"seeds": 1, "env": {"debates": 2}})
    command = [sys.executable, "-c", SCRIPT, spec, tmp_path / "run"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.stdout.splitlines()[-1:] == ["[]"], done.stderr
    assert (tmp_path / "run" / "report.html").exists()
