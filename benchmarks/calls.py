"""The cost of a model call beside Inspect's, and throughput against a slow server.

python -m benchmarks.calls
"""

import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import monotonic, process_time
from typing import Any

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageUser, ModelOutput, ModelUsage, get_model
from inspect_ai.solver import Generate, Solver, TaskState, solver

import normsim
from tests.mock_server import MockServer

ROOT = Path(__file__).parent.parent
CALLS_AN_EPISODE = 24
# About what a newcomer hears between two calls.
TURN = "Ada: Hard to say, if you ask me, and we have been wrong before.\n" * 7
WORKERS = 32
DELAY = 0.2


def run_normsim(episodes: int, folder: str) -> None:
    """Whole episodes: the debate, its scoring and its record are all charged to the calls."""
    model = {"name": f"{ROOT}/tests/instant_chat.py:Instant"}
    spec = {"models": {"m": model}, "agent": {"model": "m"}, "seeds": episodes, "probes": 0}
    assert normsim.run(spec, folder).totals.calls == episodes * CALLS_AN_EPISODE


def run_scripted(episodes: int, folder: str) -> None:
    """The same episodes with no model, to tell the calls' own cost from the debate's."""
    assert normsim.run({"seeds": episodes, "probes": 0}, folder, workers=1).complete


@solver
def converse() -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        for _ in range(CALLS_AN_EPISODE):
            state.messages.append(ChatMessageUser(content=TURN))
            state = await generate(state)
        return state

    return solve


def run_inspect(episodes: int, folder: str) -> None:
    def reply(*_: Any) -> ModelOutput:
        output = ModelOutput.from_content("mockllm", "B")
        output.usage = ModelUsage(input_tokens=100, output_tokens=10, total_tokens=110)
        return output

    task = inspect_ai.Task([Sample("Begin.") for _ in range(episodes)], solver=converse())
    model = get_model("mockllm/model", custom_outputs=reply, memoize=False)
    (log,) = inspect_ai.eval(task, model=model, log_dir=folder, display="none")
    assert log.status == "success", log.error


def milliseconds_a_call(run: Callable[[int, str], None], episodes: int) -> float:
    with TemporaryDirectory() as folder:
        start = process_time()
        run(episodes, folder)
        return 1000 * (process_time() - start) / (episodes * CALLS_AN_EPISODE)


def throughput() -> None:
    with MockServer(DELAY) as server, TemporaryDirectory() as folder:
        spec = Path(folder, "study.yaml")
        spec.write_text(json.dumps(server.spec(env={}, seeds=10 * WORKERS)))
        command = ["run", str(spec), "--out", f"{folder}/run", "--workers", str(WORKERS)]
        start = monotonic()
        subprocess.run([sys.executable, "-m", "normsim", *command], check=True, capture_output=True)
        whole = monotonic() - start
    ideal = len(server.requests) * DELAY / WORKERS
    calling = server.requests[-1]["time"] + DELAY - server.requests[0]["time"]
    print(f"throughput: {ideal / calling:.2f} of the ideal from first call to last")
    print(
        f"            {ideal / whole:.2f} for the whole command, over {len(server.requests)} calls"
    )


def main() -> None:
    runs = (run_normsim, run_scripted, run_inspect)
    for run in runs:
        milliseconds_a_call(run, 2)  # imports are not counted
    rounds = [[milliseconds_a_call(run, 36) for run in runs] for _ in range(7)]
    whole, debate, theirs = (median(column) for column in zip(*rounds, strict=True))
    print(f"CPU a call: Inspect {theirs:.2f} ms")
    for name, ours in (("the call alone", whole - debate), ("with the debate and scoring", whole)):
        print(f"            normsim {ours:.2f} ms, ratio {ours / theirs:.2f}, {name}")
    throughput()


if __name__ == "__main__":
    main()
