"""From a conversation to a model's tokens and back, by its chat template."""

import re
import threading
from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

from jinja2 import TemplateError

from normsim.models.chat import CallFailed, Turn
from normsim.models.local.settings import LocalSettings
from normsim.models.replies.reasoning import is_marker, open_reasoning

_PLACEHOLDER = "NormsimPlaceholder"
_TODAY = re.compile(r"""strftime_now\(\s*(["'])(.*?)\1\s*\)""")


class Prompt(NamedTuple):
    tokens: list[int]
    opened: str  # the tag of a block of reasoning that the template has begun, if any


class ChatTemplate:
    """A model's tokenizer and chat template, which many threads may use."""

    def __init__(self, tokenizer: Any) -> None:
        if not tokenizer.chat_template:
            raise ValueError("it has no chat template; choose an instruction-tuned model")
        self._tokenizer = tokenizer
        self._template: str = tokenizer.get_chat_template()
        added = tokenizer.added_tokens_decoder.items()
        self._specials = {index: token.content for index, token in added if token.special}
        # Without the marks around reasoning, it could not be told from the answer.
        self._unshown = {index for index, text in self._specials.items() if not is_marker(text)}
        self._lock = threading.Lock()

    def prompt(self, turns: Sequence[Turn], settings: LocalSettings) -> Prompt:
        """The tokens after which the model writes its reply."""
        text = self._render(turns, settings, add_generation_prompt=True)
        # Only the template's own ending counts: a user's turn may quote a tag.
        ending = self._render([("user", _PLACEHOLDER)], settings, add_generation_prompt=True)
        return Prompt(self._encode(text), open_reasoning(ending.rpartition(_PLACEHOLDER)[2]))

    def continuations(
        self, turns: Sequence[Turn], texts: Sequence[str], settings: LocalSettings
    ) -> tuple[list[int], list[list[int]]]:
        """The tokens before an answer that has no reasoning, and each text's tokens after them."""
        whole = self._render([*turns, ("assistant", _PLACEHOLDER)], settings)
        before = whole.rpartition(_PLACEHOLDER)[0]
        # A space before the answer belongs to its first token.
        start = before.rstrip(" ")
        prompt, endings = self._encode(start), []
        for text in texts:
            ending = before[len(start) :] + self._defuse(text) if text else ""
            joined = self._encode(start + ending)
            is_apart = joined[: len(prompt)] == prompt
            endings.append(joined[len(prompt) :] if is_apart else self._encode(ending))
        return prompt, endings

    def end_of_turn(self, settings: LocalSettings) -> int:
        """The token with which the model ends a reply."""
        chat = self._render([("user", "?"), ("assistant", _PLACEHOLDER)], settings)
        after = self._encode(chat.rpartition(_PLACEHOLDER)[2].lstrip(" "))
        return after[0] if after else int(self._tokenizer.eos_token_id)

    def decode(self, tokens: list[int]) -> str:
        """A reply's text, with no special tokens but those that mark its reasoning."""
        with self._lock:
            shown = [token for token in tokens if token not in self._unshown]
            return str(self._tokenizer.decode(shown, clean_up_tokenization_spaces=False))

    def _encode(self, text: str) -> list[int]:
        with self._lock:
            return list(self._tokenizer.encode(text, add_special_tokens=False, verbose=False))

    def _render(self, turns: Sequence[Turn], settings: LocalSettings, **options: bool) -> str:
        """The conversation as text. System turns are folded in if they are refused or left out."""
        # Today's date in a prompt would make a study's results depend on the day that it ran.
        template = _TODAY.sub(
            lambda call: repr(settings.template_date.strftime(call[2])), self._template
        )
        variables = {"chat_template": template} | settings.chat_template_kwargs | options

        def apply(turns: Sequence[Turn]) -> str:
            chat = [{"role": role, "content": self._defuse(text)} for role, text in turns]
            return str(self._tokenizer.apply_chat_template(chat, tokenize=False, **variables))

        system = [self._defuse(text).strip() for role, text in turns if role == "system"]
        try:
            rendered = apply(turns)
            if all(text in rendered for text in system):
                return rendered
        except TemplateError:
            pass
        try:
            return apply(_fold(turns))
        except TemplateError as error:
            raise CallFailed(f"the chat template refuses the conversation: {error}") from None

    def _defuse(self, text: str) -> str:
        """Keep a post that spells a special token from ending its turn."""
        for special in self._specials.values():
            text = text.replace(special, f"{special[0]} {special[1:]}")
        return text


def _fold(turns: Sequence[Turn]) -> list[Turn]:
    """System turns as the user's, with neighbours of one role joined so that roles alternate."""
    spoken = [("user" if role == "system" else role, text) for role, text in turns]
    return [
        (role, "\n\n".join(text for _, text in run))
        for role, run in groupby(spoken, key=lambda turn: turn[0])
    ]
