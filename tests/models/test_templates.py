"""Chat templates as model families write them, on a tokenizer with one token a character."""

import string

import pytest
import tokenizers
import transformers

import normsim
from normsim.errors import InputError
from normsim.models.chat import CallFailed, Request
from normsim.models.entry import ModelEntry
from normsim.models.local.backend import LocalBackend
from normsim.models.local.settings import LocalSettings
from normsim.models.local.template import ChatTemplate
from normsim.models.replies import strip_thinking
from tests.models.tiny import tiny_model

SPECIALS = ["<|eot|>", "<|pad|>", "<|channel|>", "<|message|>", "<|start|>", "<|end|>", "[THINK]"]
SPECIALS += ["[/THINK]"]
TURN = "{{ m.role }}: {{ m.content }};"
TALK = [("system", "Be brief."), ("user", "Hi"), ("assistant", "Yo"), ("user", "So?")]


def template(turn=TURN, start="", opening=""):
    return (
        f"{start}{{% for m in messages %}}{turn}{{% endfor %}}"
        f"{{% if add_generation_prompt %}}assistant: {opening}{{% endif %}}"
    )


def tokenizer(chat_template):
    vocabulary = {character: index for index, character in enumerate(string.printable)}
    letters = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, []))
    letters.decoder = tokenizers.decoders.Fuse()
    letters.add_special_tokens(SPECIALS)
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=letters, eos_token=SPECIALS[0], chat_template=chat_template
    )


def rendered(chat_template, turns=TALK, **settings):
    chat = ChatTemplate(tokenizer(chat_template))
    return chat.decode(chat.prompt(turns, LocalSettings(**settings)).tokens)


def saved(folder, chat_template, architecture="llama", **options):
    tokenizer(chat_template).save_pretrained(folder)
    tiny_model(architecture, vocab_size=100 + len(SPECIALS), **options).save_pretrained(folder)
    return f"local:{folder}"


@pytest.mark.parametrize(
    "turn",
    [
        "{% if m.role == 'system' %}{{ raise_exception('No system role') }}{% endif %}" + TURN,
        "{% if (m.role == 'user') != (loop.index0 is even) %}{{ raise_exception('Alternate') }}"
        "{% endif %}" + TURN,
        "{% if m.role != 'system' %}" + TURN + "{% endif %}",
    ],
    ids=["refuses", "alternates", "drops"],
)
def test_the_system_turn_is_folded_in_where_a_template_has_none(turn):
    assert rendered(template(turn)) == "user: Be brief.\n\nHi;assistant: Yo;user: So?;assistant: "


def test_a_template_with_a_system_turn_keeps_it():
    assert rendered(template()).startswith("system: Be brief.;user: Hi;")


def test_a_template_that_refuses_everything_says_why():
    with pytest.raises(CallFailed, match="the chat template refuses the conversation: Never"):
        rendered("{{ raise_exception('Never') }}")


def test_a_templates_date_is_pinned():
    dated = template(start="{{ strftime_now('%d %b %Y %H:%M') }} ")
    assert rendered(dated).startswith("26 Jul 2024 00:00")
    assert rendered(dated, template_date="2026-01-02").startswith("02 Jan 2026")


def test_a_template_takes_its_own_variables():
    thinking = template(opening="{% if enable_thinking is false %}<think></think>{% endif %}")
    assert rendered(thinking).endswith("assistant: ")
    assert rendered(thinking, chat_template_kwargs={"enable_thinking": False}).endswith("</think>")
    with pytest.raises(InputError, match="normsim sets tokenize itself"):
        LocalSettings.parse({"chat_template_kwargs": {"tokenize": True}})


def test_an_answer_is_scored_outside_the_reasoning_that_a_template_opens():
    chat = ChatTemplate(tokenizer(template(opening="<think>\n")))
    prompt, [ending] = chat.continuations(TALK, ["B<|eot|>"], LocalSettings())
    assert chat.decode(prompt).endswith("So?;assistant:")
    assert chat.decode(ending) == " B< |eot|>"


HARMONY = (
    "<|channel|>analysis<|message|>A?\nHm.<|end|><|start|>assistant<|channel|>final<|message|>"
)


@pytest.mark.parametrize(
    ("opening", "written", "said"),
    [
        ("<think>\n", "The answer is A.\nOr is it", ""),
        ("<think>\n", "The answer is A.\nNo.</think>\n\nC\nMore<|eot|>", "C\nMore"),
        ("<think></think>", "C\nMore<|eot|>", "C\nMore"),
        ("", f"{HARMONY}C<|eot|>", "C"),
        ("", "[THINK]A?\nHm.[/THINK]<|pad|>C<|eot|>", "C"),
    ],
)
def test_reasoning_is_never_the_reply(tmp_path, monkeypatch, opening, written, said):
    limit = len(tokenizer("-").encode(written))
    reply = replying(tmp_path, monkeypatch, written, opening, max_tokens=limit)
    assert strip_thinking(reply.text) == said
    assert reply.truncated == (not said)


def replying(folder, monkeypatch, written, opening="", **settings):
    """The reply of a model that would write this text."""
    backend = LocalBackend(ModelEntry(name=saved(folder, template(opening=opening)), **settings))
    script = iter(tokenizer("-").encode(written))
    monkeypatch.setattr("normsim.models.local.sampling.Sampler.sample", lambda *_: next(script))
    return backend.conversation()(asking([("user", "A <think> tag")]))


def asking(turns, seed=0):
    return Request(turns, 0, seed, 24, {})


LONG = "\n".join(f"Clue {number}." for number in range(40))


@pytest.mark.parametrize(("opening", "reasoning"), [("", ""), ("<think>\n", f"{LONG}</think>")])
def test_a_reply_runs_to_the_end_of_its_turn(tmp_path, monkeypatch, opening, reasoning):
    reply = replying(tmp_path, monkeypatch, f"{reasoning}{LONG}<|eot|>", opening)
    assert (strip_thinking(reply.text), reply.truncated) == (LONG, False)
    assert reply.output_tokens > 256


def test_a_stop_ends_a_reply_in_any_step(tmp_path, monkeypatch):
    reply = replying(tmp_path, monkeypatch, LONG, stop=["\nClue 30"])
    assert (reply.text, reply.truncated) == (LONG.partition("\nClue 30")[0], False)


def test_a_loop_is_cut_off_unless_a_limit_is_set(tmp_path, monkeypatch):
    written = "Well: " + "I agree. " * 40 + "<|eot|>"
    cut = replying(tmp_path / "a", monkeypatch, written)
    assert cut.truncated and 128 <= cut.output_tokens < 140
    assert not replying(tmp_path / "b", monkeypatch, written, max_tokens=500).truncated


def test_a_runaway_is_cut_off_and_reasoning_is_none(tmp_path, monkeypatch):
    monkeypatch.setattr("normsim.models.local.backend._LONGEST_TEXT", 100)
    assert replying(tmp_path / "a", monkeypatch, f"{LONG}<|eot|>").truncated
    assert not replying(tmp_path / "b", monkeypatch, f"<think>{LONG}</think>C<|eot|>").truncated


def test_a_reply_that_is_written_in_steps_is_the_one_written_at_once(tmp_path, monkeypatch):
    entry = ModelEntry(name=saved(tmp_path, template()), dtype="float32", max_tokens=12)
    at_once = LocalBackend(entry).conversation()(asking(TALK))
    monkeypatch.setattr("normsim.models.local.backend._FIRST_STEP", 2)
    assert LocalBackend(entry).conversation()(asking(TALK)) == at_once
    assert at_once.output_tokens == 12


def test_a_hybrid_without_a_system_turn_plays_and_resumes_with_every_setting(tmp_path):
    turn = "{% if m.role != 'system' %}" + TURN + "{% endif %}"
    name = saved(tmp_path / "model", template(turn), "lfm2", layer_types=["conv", "full_attention"])
    spec = tmp_path / "study.yaml"
    spec.write_text(
        "env: {debates: 1, residents: 2, norms: 1, habits: 1}\nseeds: 2\nprobes: 0\n"
        f"agent: {{model: m}}\nmodels:\n  m: {{name: '{name}', max_tokens: 4, top_k: 5,\n"
        "    repetition_penalty: 1.1, template_date: 2025-03-01,\n"
        "    chat_template_kwargs: {enable_thinking: false}}\n"
    )
    first = normsim.run(spec, tmp_path / "run")
    assert first.complete and len(first.calls) == 4
    assert normsim.run(spec, tmp_path / "run").calls.equals(first.calls)


def test_both_engines_draw_the_same_reply_from_a_seed(tmp_path):
    name, request = saved(tmp_path, template()), asking(TALK, 7)
    ours, theirs = (
        LocalBackend(
            ModelEntry(name=name, engine=engine, dtype="float32", max_tokens=12)
        ).conversation()
        for engine in ("auto", "transformers")
    )
    assert ours(request) == theirs(request) != ours(request._replace(seed=8))
