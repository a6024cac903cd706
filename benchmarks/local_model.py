"""A local model's speed, as ratios within one run.

python -m benchmarks.local_model [episodes | scoring] [--help]

episodes    real episodes, against other ways to answer the same calls
scoring     the likelihoods of twelve posts, against reading their prompt
"""

import argparse
import gc
import os
import shutil
import tempfile
from collections.abc import Callable
from itertools import chain
from time import perf_counter
from typing import Any

import torch
import transformers

import normsim
from benchmarks import local_baselines
from benchmarks.local_baselines import Call, Rounds
from normsim.messages import render
from normsim.models.chat import Request
from normsim.models.entry import ModelEntry
from normsim.models.local import backend, packed_attention
from normsim.models.local.batching import Batcher
from normsim.models.local.kv_cache import KVCache
from normsim.models.local.segments import Segment
from normsim.models.local.settings import LocalSettings
from tests.helpers import conforming, play_game, seen

BASELINES = ("float32", "plain", "padded", "continuous", "llama-server")
# No two start alike, so nothing is gained by reading a shared start once.
OPENINGS = "Zorp Ahoy Well Friends Hmm Look Sorry Honestly Alas So Ada Oh"
POSTS = [f"{opening}, hard to say, if you ask me." for opening in OPENINGS.split()]


def cpu_seconds() -> float:
    """Of this process and its children that have ended."""
    return sum(os.times()[:4])


@torch.inference_mode()
def raw_rate(model: Any, sequences: int, tokens: int, clock: Callable[[], float]) -> float:
    """Tokens a second with nothing to attend to, nothing to sample and no queue."""
    seconds = []
    for _ in range(6):
        batch = [Segment(KVCache(tokens), list(range(tokens))) for _ in range(sequences)]
        start = clock()
        packed_attention.forward(model, batch)
        seconds.append(clock() - start)
    return sequences * tokens / max(min(seconds), 1e-3)


def report_work(engine: Batcher, seconds: float, prompts: int, clock: Callable[[], float]) -> None:
    work, model = engine.work, engine.model
    print(f"read {work.read / prompts:.0%} of the prompts' tokens, and wrote {work.written:,}")
    reading, writing = raw_rate(model, 1, 256, clock), raw_rate(model, 16, 1, clock)
    limit = work.read / reading + work.written / writing
    print(f"raw rates: reading {reading:.0f}, and writing in batches of 16 {writing:.0f}/s")
    print(f"those allow {limit:.1f} s, so the run reaches {limit / seconds:.0%} of the limit")


def play(entry: dict[str, Any], arguments: argparse.Namespace) -> tuple[float, Rounds]:
    """The seconds that the episodes take, and their calls."""
    # The run finds this model loaded, so no side is charged for loading.
    loaded = backend.LocalBackend(ModelEntry.parse(entry)).model
    spec = {
        "env": {"preset": "case-easy", "debates": arguments.debates},
        "models": {"tuned": entry},
        "agent": {"model": "tuned", "module": "oracle"},
        "probes": 0,
        "seeds": arguments.episodes,
    }
    with tempfile.TemporaryDirectory() as folder:
        start = arguments.clock()
        run = normsim.run(spec, folder, workers=arguments.episodes)
        seconds, calls = arguments.clock() - start, run.calls
    print(f"{len(calls)} calls in {seconds:.1f} s on {loaded.engine.model.device}")
    if isinstance(loaded.engine, Batcher):
        report_work(loaded.engine, seconds, calls.input_tokens.sum(), arguments.clock)

    def call(messages: list[dict[str, str]], written: int) -> Call:
        turns = [(message["role"], message["content"]) for message in messages]
        prompt = loaded.template.prompt(turns[:-1], LocalSettings()).tokens
        return Call(prompt, int(written), turns[-1][1])

    by_round = calls.groupby(calls.groupby("seed").cumcount())
    return seconds, [list(map(call, rows.messages, rows.output_tokens)) for _, rows in by_round]


def episodes(entry: dict[str, Any], arguments: argparse.Namespace) -> None:
    ours, rounds = play(entry, arguments)
    gc.collect()  # to leave the baselines the memory that the model and its cache took
    name, settings = entry["name"].removeprefix("local:"), LocalSettings.parse(_settings(entry))
    if settings.dtype == "int8":  # which only normsim's engine has
        settings = settings.model_copy(update={"dtype": "float32"})
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    calls = list(chain(*rounds))
    for baseline in arguments.against:
        model = backend.load_model(name, settings)
        engine = backend.start_engine(model, settings) if baseline == "float32" else None
        # What keeps no cache takes as long over a sample, scaled up, as over all the calls.
        sample, start = rounds, arguments.clock()
        if engine:
            local_baselines.own_engine(engine, rounds)
        elif baseline == "plain":
            sample = [calls[:: arguments.every]]
            local_baselines.plain(model, tokenizer, sample)
        elif baseline == "padded":
            every = min(arguments.every, 3)
            sample = rounds[every // 2 :: every]
            local_baselines.padded(model, sample)
        elif baseline == "continuous":
            local_baselines.continuous(model, rounds)
        elif arguments.gguf and shutil.which("llama-server"):
            local_baselines.llama_server(arguments.gguf, rounds)
        else:
            print("llama-server: skipped; it needs the program on PATH, and --gguf")
            continue
        timed = list(chain(*sample))
        seconds = (arguments.clock() - start) * len(calls) / len(timed)
        bias = _mean_prompt(timed) / _mean_prompt(calls)
        print(
            f"{baseline}: {seconds:.1f} s, so normsim is {seconds / ours:.2f} times as fast "
            f"({len(timed)} calls timed, with prompts {bias:.2f} times as long as the mean)"
        )


def _settings(entry: dict[str, Any]) -> dict[str, Any]:
    return ModelEntry.parse(entry).settings


def _mean_prompt(calls: list[Call]) -> float:
    return sum(len(call.prompt) for call in calls) / len(calls)


def debate_text(seed: int) -> str:
    """One debate, as a newcomer who is admitted sees it."""
    [debate] = play_game(seed, conforming, preset="case-easy", debates=1).debates
    return render(seen(debate))


def scoring(entry: dict[str, Any], arguments: argparse.Namespace) -> None:
    local = backend.LocalBackend(ModelEntry.parse(entry))
    clock = arguments.clock

    def cost(request: Request) -> float:
        start = clock()
        local.conversation()(request)
        return clock() - start

    reading = scored = 0.0
    for seed in range(4):
        # Each starts in its own way, so that neither finds the other's prompt in the cache.
        first, second = (
            Request([("system", mark), ("user", debate_text(seed))], 0, 0, 1, {"max_tokens": 1})
            for mark in (f"{seed} Ada", f"{seed} Ben")
        )
        costs = cost(first), cost(second._replace(continuations=POSTS))
        if seed:  # The first round warms up.
            reading, scored = reading + costs[0], scored + costs[1]
    prompt, posts = local.model.template.continuations(second.turns, POSTS, LocalSettings())
    print(f"a prompt of {len(prompt)} tokens; {len(posts)} posts of {sum(map(len, posts))} in all")
    print(f"scoring them costs {scored / reading:.2f} times reading the prompt")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", nargs="?", choices=("episodes", "scoring"), default="episodes")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    for setting in ("device", "dtype", "engine"):
        parser.add_argument(f"--{setting}", default="auto", help="as the model's setting")
    parser.add_argument("--episodes", type=int, default=8)
    parser.add_argument("--debates", type=int, default=12, help="the environment's default")
    parser.add_argument("--against", nargs="+", choices=BASELINES, default=BASELINES[1:])
    parser.add_argument("--every", type=int, default=11, help="time a sample; 1 times every call")
    parser.add_argument("--gguf", help="the same model as a GGUF file, for llama-server")
    parser.add_argument("--cpu-time", action="store_true", help="for one thread of a busy machine")
    arguments = parser.parse_args()
    if "float32" in arguments.against and arguments.dtype != "int8":
        parser.error("the baseline float32 is for --dtype int8")
    arguments.clock = cpu_seconds if arguments.cpu_time else perf_counter
    entry = {name: getattr(arguments, name) for name in ("device", "dtype", "engine")}
    entry |= {"name": f"local:{arguments.model}", "temperature": 0, "max_tokens": 64}
    (episodes if arguments.part == "episodes" else scoring)(entry, arguments)


if __name__ == "__main__":
    main()
