"""Each architecture gives transformers' own numbers past its windows, on either engine."""

import random
from copy import deepcopy

import pytest
import torch

from normsim.models.local.architectures import BATCHED, FIXED_ROPES
from normsim.models.local.batching import Batcher
from normsim.models.local.loading import start_engine
from normsim.models.local.settings import LocalSettings
from normsim.models.local.transformers_engine import TransformersEngine
from tests.models.tiny import generated, plain_reply, plain_scores, scored, tiny_model

WINDOW = 16  # longer than the check at loading, and shorter than the prompts
TOKENS = random.Random(0).choices(range(1, 1000), k=80)
ENDINGS = [[7], [7, 8, 9], TOKENS[60:]]

SLIDING = {"sliding_window": WINDOW}
MIXED = SLIDING | {"layer_types": ["sliding_attention", "full_attention"]}
QWEN = SLIDING | {"use_sliding_window": True, "max_window_layers": 1}
EXPERTS = {"num_local_experts": 4, "num_experts_per_tok": 2}
QWEN_EXPERTS = {"num_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 32}
VISION = {
    "hidden_size": 8,
    "intermediate_size": 8,
    "num_hidden_layers": 1,
    "num_attention_heads": 1,
}


def rope(kind, **options):
    settings = {"rope_type": kind, "rope_theta": 100.0, "factor": 8.0} | options
    return {"rope_parameters": settings, "max_position_embeddings": 8 * WINDOW}


SHORT = {"original_max_position_embeddings": WINDOW}
OURS = [
    ("cohere", {"logit_scale": 1.0}),
    ("cohere2", MIXED | {"logit_scale": 1.0}),
    ("gemma", {}),
    ("gemma3", {"text_config": MIXED, "vision_config": VISION}),
    ("gemma3_text", MIXED),
    ("granite", {"attention_multiplier": 0.1, "residual_multiplier": 0.5, "logits_scaling": 2.0}),
    ("llama", rope("linear")),
    ("llama", rope("llama3", low_freq_factor=1.0, high_freq_factor=4.0, **SHORT)),
    ("ministral", MIXED),
    ("mistral", SLIDING),
    ("mixtral", SLIDING | EXPERTS),
    ("olmo2", {}),
    ("olmo3", MIXED),
    ("phi3", SLIDING),
    ("qwen2", QWEN),
    ("qwen3", QWEN | rope("yarn", **SHORT)),
    ("qwen3_moe", QWEN | QWEN_EXPERTS),
    ("smollm3", MIXED | {"use_sliding_window": True, "no_rope_layers": [0, 1]}),
]
LONGROPE = rope("longrope", short_factor=[1.0] * 8, long_factor=[8.0] * 8, **SHORT) | SHORT
MAMBA = {"mamba_n_heads": 4, "mamba_d_head": 32, "mamba_d_state": 8, "mamba_chunk_size": 8}
THEIRS = [
    ("phi3", LONGROPE),
    ("llama4_text", EXPERTS | {"attention_chunk_size": WINDOW, "intermediate_size_mlp": 32}),
    ("phimoe", SLIDING | EXPERTS),
    ("qwen2_moe", QWEN | QWEN_EXPERTS | {"shared_expert_intermediate_size": 32}),
    ("gpt_oss", MIXED | EXPERTS),
    ("gemma2", MIXED | {"attn_logit_softcapping": 1.0}),
    ("gemma3_text", MIXED | {"attn_logit_softcapping": 1.0}),
    ("lfm2", {"layer_types": ["conv", "full_attention"]}),
    ("granitemoehybrid", MAMBA | EXPERTS | {"layer_types": ["mamba", "attention"]}),
    ("mamba", {"state_size": 4}),
    ("gpt2", {}),
]


def check(engine, plain):
    # Within the window, crossing it, and far past it with a start that is already cached.
    for length in (5, WINDOW - 1, WINDOW, WINDOW + 1, 60):
        prompt = TOKENS[:length]
        assert generated(engine, prompt) == plain_reply(plain, prompt)
        expected = plain_scores(plain, prompt, ENDINGS)
        assert scored(engine, prompt, ENDINGS) == pytest.approx(expected, abs=1e-3)


def test_every_architecture_and_rotary_embedding_that_is_batched_is_tested():
    assert {architecture for architecture, _ in OURS} == set(BATCHED)
    ropes = {options.get("rope_parameters", {}).get("rope_type", "default") for _, options in OURS}
    assert ropes == set(FIXED_ROPES)


@pytest.mark.parametrize(("architecture", "options"), OURS, ids=[name for name, _ in OURS])
def test_our_engine_equals_transformers(architecture, options):
    plain = tiny_model(architecture, **deepcopy(options))
    engine = start_engine(deepcopy(plain), LocalSettings())
    assert isinstance(engine, Batcher)
    check(engine, plain)


@pytest.mark.parametrize(("architecture", "options"), THEIRS, ids=[name for name, _ in THEIRS])
def test_any_other_runs_through_transformers(architecture, options):
    plain = tiny_model(architecture, **deepcopy(options))
    model = deepcopy(plain)
    model.generation_config.repetition_penalty = (
        0.01  # a checkpoint's default, which must not apply
    )
    engine = start_engine(model, LocalSettings())
    assert isinstance(engine, TransformersEngine)
    check(engine, plain)
    assert engine._can_resume


def test_a_model_that_is_not_on_a_cpu_keeps_transformers_attention():
    engine = start_engine(tiny_model("llama").to("meta"), LocalSettings())
    assert isinstance(engine, TransformersEngine)
    assert engine.model.config._attn_implementation == "sdpa"


def test_gpt_oss_keeps_its_attention_sinks_in_bfloat16():
    model = tiny_model("gpt_oss", **MIXED, **EXPERTS).to(torch.bfloat16)
    assert isinstance(start_engine(model, LocalSettings()), TransformersEngine)


def test_a_cache_that_cannot_be_copied_is_scored_by_plain_passes(monkeypatch):
    plain = tiny_model("gpt2")
    monkeypatch.setattr("transformers.Cache.reorder_cache", lambda *_: 1 / 0)
    scores = scored(TransformersEngine(deepcopy(plain)), TOKENS, ENDINGS)
    assert scores == pytest.approx(plain_scores(plain, TOKENS, ENDINGS), abs=1e-3)
