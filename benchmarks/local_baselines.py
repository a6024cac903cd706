"""Other ways to answer a run's calls, for `benchmarks.local_model`.

Each takes the calls as rounds: the first call of every episode, then the second, and so on. It
writes as many tokens as normsim did. The two servers are timed with their start-up.
"""

import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, zip_longest
from typing import Any, NamedTuple

import httpx
import tenacity
import torch
import transformers
from torch.nn.utils.rnn import pad_sequence

from normsim.models.local.jobs import Engine, Generation
from normsim.models.local.kv_cache import Owner
from normsim.models.local.sampling import Sampler
from normsim.models.local.settings import LocalSettings


class Call(NamedTuple):
    prompt: list[int]
    written: int  # tokens
    text: str


Rounds = list[list[Call]]


def _generate(model: Any, calls: list[Call]) -> list[list[int]]:
    """One left-padded batch, which goes on until its longest reply is done."""
    prompts = [torch.tensor(call.prompt) for call in calls]
    inputs, mask = (
        pad_sequence(rows, batch_first=True, padding_side="left").to(model.device)
        for rows in (prompts, [torch.ones_like(prompt) for prompt in prompts])
    )
    longest = max(call.written for call in calls)
    output = model.generate(
        inputs, attention_mask=mask, max_new_tokens=longest, do_sample=False, eos_token_id=None
    )
    return output[:, inputs.shape[1] :].tolist()


def own_engine(engine: Engine, rounds: Rounds) -> None:
    """normsim's engine, with a thread for each episode."""

    def converse(calls: tuple[Call | None, ...]) -> None:
        owner = Owner()
        for call in filter(None, calls):
            sampler = Sampler(LocalSettings(temperature=0), 0, call.prompt)
            engine.run(Generation(owner, call.prompt, call.written, sampler, lambda _: False))

    with ThreadPoolExecutor(len(rounds[0])) as threads:
        list(threads.map(converse, zip_longest(*rounds)))


def plain(model: Any, tokenizer: Any, rounds: Rounds) -> None:
    """`generate` for one call at a time. It also reports how many replies are normsim's."""
    same, calls = 0, list(chain(*rounds))
    for call in calls:
        [tokens] = _generate(model, [call])
        same += tokenizer.decode(tokens, skip_special_tokens=True).strip() == call.text.strip()
    print(f"plain generate gives the same text in {same} of {len(calls)} calls")


def padded(model: Any, rounds: Rounds) -> None:
    """`generate` for a round at a time."""
    for calls in rounds:
        _generate(model, calls)


def continuous(model: Any, rounds: Rounds) -> None:
    """transformers' continuous batching, which keeps its cache from round to round."""
    settings = transformers.GenerationConfig(do_sample=False, eos_token_id=-1)
    # On a CPU it would otherwise take most of the machine's memory.
    small = {"max_memory_percent": 0.1, "max_batch_tokens": 256}
    limits = transformers.ContinuousBatchingConfig(**small if model.device.type == "cpu" else {})
    with model.continuous_batching_context_manager(
        generation_config=settings, continuous_batching_config=limits
    ) as manager:
        for calls in rounds:
            for call in calls:
                manager.add_request(call.prompt, max_new_tokens=call.written)
            for _ in calls:
                result = manager.get_result(timeout=3600)
                if result is None or result.error:
                    raise RuntimeError(f"continuous batching failed: {result and result.error}")


def llama_server(gguf: str, rounds: Rounds) -> None:
    """llama.cpp's server on the same model, with one slot and one client for each episode."""
    episodes = [list(filter(None, calls)) for calls in zip_longest(*rounds)]
    context = len(episodes) * max(len(c.prompt) + c.written + 256 for c in chain(*rounds))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --parallel {len(episodes)} --ctx-size {context}"
    command = ["llama-server", "--model", gguf, "--threads", str(torch.get_num_threads())]
    client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=None, trust_env=False)

    @tenacity.retry(wait=tenacity.wait_fixed(0.5), stop=tenacity.stop_after_delay(300))
    def wait_until_ready() -> None:
        if server.poll() is not None:
            raise SystemExit(f"llama-server could not start; try: llama-server --model {gguf}")
        client.get("/health").raise_for_status()

    def play(calls: list[Call]) -> None:
        for call in calls:
            request = {"prompt": call.prompt, "n_predict": call.written, "temperature": 0}
            client.post("/completion", json=request | {"ignore_eos": True}).raise_for_status()

    with client, subprocess.Popen([*command, *options.split(), "--log-disable"]) as server:
        try:
            wait_until_ready()
            with ThreadPoolExecutor(len(episodes)) as pool:
                list(pool.map(play, episodes))
        finally:
            server.terminate()
