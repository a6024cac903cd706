"""The queue and its caches, on a tiny model with random weights."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from copy import deepcopy
from types import SimpleNamespace

import pytest
import torch
import transformers

from normsim.models.chat import CallFailed
from normsim.models.local import batching
from normsim.models.local.batching import Batcher
from normsim.models.local.kv_cache import Owner
from normsim.models.local.loading import start_engine, switch_attention
from normsim.models.local.packed_linear import pack_linear_layers
from normsim.models.local.sampling import Sampler
from normsim.models.local.settings import LocalSettings
from normsim.models.local.transformers_engine import TransformersEngine
from tests.models.tiny import generated, plain_reply, plain_scores, scored, tiny_model

BYTES_A_TOKEN = 2 * 2 * 2 * 16 * 4  # layers, keys and values, heads, floats
needs_x86 = pytest.mark.skipif(
    not torch.backends.cpu.get_cpu_capability().startswith("AVX"), reason="packing needs x86"
)


@pytest.fixture(scope="module")
def plain():
    return tiny_model("llama", attention_bias=True)


@pytest.fixture(scope="module")
def fast(plain):
    model = deepcopy(plain)
    pack_linear_layers(model, int8=False)
    assert switch_attention(model, torch.float32) == BYTES_A_TOKEN
    return model


@pytest.fixture
def batcher_of(fast):
    return lambda cap: Batcher(fast, BYTES_A_TOKEN, cap * BYTES_A_TOKEN / 1e9)


def conversation(seed):
    """Prompts that grow, are cut back, and start as other conversations' do."""
    draws = random.Random(seed)
    prompt = random.Random(seed % 2).choices(range(1100), k=150)
    for _ in range(5):
        kept = len(prompt) - draws.choice([0, 0, 10, 140])
        prompt = prompt[: max(kept, 0)] + draws.choices(range(1100), k=draws.choice([1, 30, 130]))
        yield prompt


@pytest.mark.parametrize("cap", [810, 2000, 100_000])
def test_replies_are_the_plain_ones_and_memory_stays_under_any_cap(plain, batcher_of, cap):
    batcher, held = batcher_of(cap), []

    def watch(reply):
        held.append(batcher.caches.held_tokens)
        for cache in (*batcher.caches._busy, *batcher.caches._idle):
            assert all(buffer.shape[3] == cache.capacity for buffer in cache.layers.values())

    def talk(seed):
        owner = Owner()
        return [generated(batcher, prompt, owner, watch) for prompt in conversation(seed)]

    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(talk, range(8)))
    assert replies == [[plain_reply(plain, p) for p in conversation(seed)] for seed in range(8)]
    assert 0 < max(held) <= cap


def test_scores_are_a_plain_forward_pass_while_replies_are_written(plain, batcher_of):
    batcher, draws = batcher_of(3000), random.Random(0)
    # One is the start of another, two are the same, and together they need several passes.
    endings = [[5], [5, 6, 7], [5, 6], [5, 6, 8], [5, 6, 7], [9, 6, 7]]
    endings += [draws.choices(range(1100), k=size) for size in (140, 300, 140)]

    def talk(seed):
        owner, prompt = Owner(), next(conversation(seed))
        scores = scored(batcher, prompt, endings, owner)
        assert scores == pytest.approx(plain_scores(plain, prompt, endings), abs=1e-3)
        assert generated(batcher, [*prompt, 5, 9], owner) == plain_reply(plain, [*prompt, 5, 9])
        assert scored(batcher, prompt, endings[:2], owner) == pytest.approx(scores[:2], abs=1e-3)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(talk, range(3)))


def test_scoring_reads_the_prompt_and_each_shared_start_once(batcher_of):
    batcher = batcher_of(1000)
    scored(batcher, list(range(200)), [[1, 2, 3, last, 9] for last in range(12)])
    assert (batcher.work.read, batcher.work.passes) == (200 + 3 + 12, 2)


def test_a_start_that_conversations_share_is_read_once(batcher_of):
    batcher, start = batcher_of(100_000), list(range(600))
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: generated(batcher, [*start, 700 + n, 1]), range(6)))
    assert batcher.work.read == 600 + 6 * 2


def test_a_conversation_reads_only_what_is_new(batcher_of):
    batcher, owner = batcher_of(100_000), Owner()
    for length in (100, 500, 900):
        generated(batcher, list(range(length)), owner)
    assert batcher.work.read == 900


def test_a_pass_that_fails_fails_its_calls_and_not_the_next(plain, batcher_of, monkeypatch):
    batcher, owner = batcher_of(1000), Owner()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(batching, "forward", lambda *_: 1 / 0)
        generated(batcher, [1, 2, 3], owner)
    assert generated(batcher, [1, 2, 3], owner) == plain_reply(plain, [1, 2, 3])


def test_a_prompt_past_the_cap_on_memory_names_the_setting(batcher_of):
    with pytest.raises(CallFailed, match=r"do not fit in cache_gb: 5.12e-05"):
        generated(batcher_of(100), list(range(100)))


@pytest.mark.parametrize("top_p", [0.3, 0.9, 1])
@pytest.mark.parametrize("sharpness", [0.1, 5])
def test_sampling_draws_from_the_nucleus_by_its_chances(top_p, sharpness):
    logits = sharpness * torch.randn(1000, generator=torch.Generator().manual_seed(0))
    nucleus = transformers.TopPLogitsWarper(top_p)(None, logits[None])[0].softmax(0)
    sampler = Sampler(LocalSettings(temperature=1, top_p=top_p), 0, [])
    drawn = torch.tensor([sampler.sample(logits) for _ in range(1000)])
    assert nucleus[drawn].min() > 0
    error = logits[drawn].mean() - (nucleus * logits).sum()
    assert error.abs() <= 0.15 * logits[drawn].std() + 1e-4


def test_top_k_and_the_repetition_penalty_leave_the_tokens_that_transformers_leaves():
    logits = torch.randn(1, 50, generator=torch.Generator().manual_seed(0))
    prompt = logits[0].topk(3).indices.tolist()
    allowed = transformers.LogitsProcessorList(
        [
            transformers.RepetitionPenaltyLogitsProcessor(3.0),
            transformers.TopKLogitsWarper(5),
            transformers.TopPLogitsWarper(0.7),
        ]
    )(torch.tensor([prompt]), logits.clone())
    settings = LocalSettings(temperature=1, top_p=0.7, top_k=5, repetition_penalty=3)
    drawn = [Sampler(settings, n, prompt).sample(logits[0]) for n in range(200)]
    assert set(drawn) == set(allowed[0].isfinite().nonzero()[:, 0].tolist())


def test_a_token_that_was_drawn_is_penalised_next():
    sampler = Sampler(LocalSettings(temperature=0, repetition_penalty=2), 0, [0])
    assert [sampler.sample(torch.tensor([5.0, 4, 3])) for _ in range(3)] == [1, 2, 0]


@needs_x86
def test_int8_keeps_a_layers_product_despite_a_huge_channel(plain):
    model = deepcopy(plain)
    layer = model.model.layers[0].self_attn.q_proj
    rows = torch.randn(1, 9, 64, generator=torch.Generator().manual_seed(0))
    rows[..., 3] *= 50
    with torch.inference_mode():
        layer.bias += 1
        expected = layer(rows)
        pack_linear_layers(model, int8=True)
        actual = model.model.layers[0].self_attn.q_proj(rows)
    assert 0 < (actual - expected).norm() < 0.02 * expected.norm()


@needs_x86
@pytest.mark.parametrize("stored", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize(
    "architecture", ["granite", "llama", "mistral", "qwen2", "qwen3", "smollm3"]
)
def test_int8_stays_near_the_plain_logits(architecture, stored):
    model, tokens = tiny_model(architecture).to(stored), torch.arange(3, 12)[None]
    with torch.inference_mode():
        expected = deepcopy(model).float()(tokens).logits
        pack_linear_layers(model, int8=True)
        assert 0 < (model(tokens).logits - expected).norm() < 0.1 * expected.norm()


def test_int8_is_refused_where_it_cannot_be_had():
    config = transformers.GPT2Config(n_layer=1, n_embd=8, n_head=1)
    with pytest.raises(ValueError, match="int8 is for granite, llama"):
        pack_linear_layers(transformers.GPT2LMHeadModel(config), int8=True)


@needs_x86
@pytest.mark.parametrize("dtype", ["float32", "int8"])
def test_a_torch_without_its_private_operators_gives_plain_replies(plain, dtype, monkeypatch):
    for namespace in ("mkldnn", "onednn"):
        monkeypatch.setattr(torch.ops, namespace, SimpleNamespace())
    with pytest.warns(match="float32 is used") if dtype == "int8" else nullcontext():
        engine = start_engine(deepcopy(plain), LocalSettings(dtype=dtype))
    assert generated(engine, [1, 2, 3]) == plain_reply(plain, [1, 2, 3])


def test_a_model_that_fails_the_check_at_loading_runs_through_transformers(plain, monkeypatch):
    attend = "normsim.models.local.packed_attention.scaled_dot_product_attention"
    monkeypatch.setattr(attend, lambda queries, *_, **__: queries)
    with pytest.warns(match="does not match transformers"):
        engine = start_engine(deepcopy(plain), LocalSettings())
    assert isinstance(engine, TransformersEngine)
    assert generated(engine, [1, 2, 3]) == plain_reply(plain, [1, 2, 3])
