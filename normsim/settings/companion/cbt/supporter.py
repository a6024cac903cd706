"""A supporter that reasons as CBT does before it replies."""

from collections.abc import Callable, Sequence
from typing import Any

from normsim.messages import LETTERS, one_line
from normsim.models.chat import Turn
from normsim.models.replies import read_choice
from normsim.norms.streams import stream
from normsim.settings.companion.cbt import prompts
from normsim.settings.companion.cbt.breakdown import break_down
from normsim.settings.companion.cbt.measures import MARK
from normsim.settings.companion.cbt.options import CbtOptions
from normsim.settings.companion.cbt.prompts import PROTOCOLS, REWORDINGS
from normsim.settings.companion.guides import GuideContext
from normsim.settings.companion.record import Notes
from normsim.settings.companion.supporters import Said

_TOKENS = 64  # as an unguided supporter has
_CHOICE_TOKENS = 12
_LEAST_ECHO = 20  # characters; a shorter turn may be in a reply by chance


class GuidedSupporter:
    """Replies for one dialogue. `find_concepts` sorts concepts by verdict for a seeker's words."""

    def __init__(
        self,
        context: GuideContext,
        options: CbtOptions,
        find_concepts: Callable[[str], dict[str, list[str]]],
    ) -> None:
        self._instructions = context.instructions
        # One for all jobs: six an episode fill a local model's cache, and then nothing is batched.
        self._caller = context.backbone("cbt")
        self._options = options
        self._find_concepts = find_concepts
        self._history: list[Turn] = []  # what was said, without any turn's notes

    def reply(self, seeker: str) -> Said:
        words = seeker or "..."
        notes: dict[str, Any]
        if self._options.reasoning == "none":
            reply, notes = self._write(words), {"protocol": None}
        else:
            reply, notes = self._cbt(words)
        if self._options.force:
            notes["baselines"] = [self._write(words, rewording) for rewording in REWORDINGS]
        self._history += [("user", words), ("assistant", reply or "...")]
        notes["echoed"] = len(words) >= _LEAST_ECHO and words.casefold() in reply.casefold()
        return Said(reply, {MARK: self._options.reasoning, **notes})

    def _cbt(self, words: str) -> tuple[str, dict[str, Any]]:
        found = {**break_down(words, self._caller), **self._find_concepts(words)}
        # Models favour a place in a list, which must not pass for favouring a protocol.
        heard = ascii([*self._history[::2], words])
        order = stream(0, f"cbt/{heard}").shuffled(PROTOCOLS)
        if self._options.reasoning == "cot":
            reply = self._write(prompts.guided(words, found, order))
            question = prompts.self_report(words, reply, order)
            protocol, choice = self._choose(question, [PROTOCOLS[p] for p in order], order)
            return reply, found | choice | {"protocol": protocol}
        written = {p: self._write(prompts.guided(words, found, [p])) for p in PROTOCOLS}
        order = [protocol for protocol in order if written[protocol]] or order
        candidates = [written[protocol] for protocol in order]
        protocol, choice = self._choose(prompts.pick(words, candidates), candidates, order)
        # Something must be said. The first is one at random, and counts as nobody's choice.
        protocol = protocol or order[0]
        return written[protocol], found | written | choice | {"protocol": protocol}

    def _choose(
        self, question: list[Turn], options: Sequence[str], order: Sequence[str]
    ) -> tuple[str | None, Notes]:
        answer = self._caller.ask(question, _CHOICE_TOKENS)
        letter = read_choice(answer, options)
        protocol = order[LETTERS.index(letter)] if letter else None
        return protocol, {"listed": list(order), "answer": answer, "chosen": letter}

    def _write(self, request: str, rewording: str = "") -> str:
        system = f"{self._instructions} {rewording}".strip()
        turns = [("system", system), *self._history, ("user", request)]
        return one_line(self._caller.ask(turns, _TOKENS))
