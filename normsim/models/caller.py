"""An episode's calls to its models: replayed when they are on record, and recorded when new."""

import hashlib
import json
import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from normsim.messages import MAX_POST
from normsim.models.chat import CallFailed, Reply, Request, Turn, estimate_tokens, shared_length
from normsim.models.endpoint import Endpoint
from normsim.models.entry import ModelEntry
from normsim.models.hosted.blank_turns import without_blank_turns
from normsim.models.hosted.context import ContextWatch, may_drop_turns
from normsim.models.ledger import Call, Ledger, Recorded
from normsim.models.replies import strip_thinking
from normsim.plugins import is_plugin

DEFAULT_TOKENS = 96
# A reply too long to be posted, with room left for the composer's marks, is a runaway. It is cut
# far shorter, because it stays in every later prompt.
LONGEST_REPLY = MAX_POST - 1000  # characters
RUNAWAY_KEPT = 10_000

_MEMBER, _MODULE = "resident:", "module:"
# A shared call that some episode is making, by its key. Others with that key wait for it.
_in_flight: WeakValueDictionary[tuple[str, str], Any] = WeakValueDictionary()
_in_flight_lock = threading.Lock()


def is_shared(name: str, entry: ModelEntry) -> bool:
    """Whether a caller's equal calls on one seed are made once for all cells of a run.

    A class of the user's is left out, since nothing in a call shows that its code has changed.
    """
    return name.startswith(_MEMBER) and not is_plugin(entry.name)


def is_judgement(name: str, entry: ModelEntry, request: Request) -> bool:
    """Whether it is a module's call that samples nothing, and so is made once for a whole run."""
    is_greedy = bool(request.continuations) or request.settings.get("temperature") == 0
    return is_greedy and name.startswith(_MODULE) and not is_plugin(entry.name)


class Completion(NamedTuple):
    """A reply with all that came with it. `text` is what `Caller.ask` would return."""

    text: str
    finish_reason: str | None
    reasoning: str | None
    details: Mapping[str, Any]


class EpisodeCalls:
    """What the callers of one episode share."""

    def __init__(self, episode: str, seed: int, ledger: Ledger) -> None:
        self.episode = episode
        self.seed = seed
        self.ledger = ledger
        self.recorded = ledger.replies(episode)
        # Kept so that a module which swallows a failed call cannot turn it into a result.
        self.failure: Exception | None = None


class Caller:
    """One party's calls in an episode, such as a backbone's or a module's. They run in turn."""

    entry: ModelEntry | None = None  # None where another tool holds the model, as Inspect does

    def __init__(self, name: str, endpoint: Endpoint, calls: EpisodeCalls) -> None:
        self._name = name
        self._endpoint = endpoint
        self.entry = endpoint.entry
        self._calls = calls
        self._seen: Counter[str] = Counter()
        self._conversation = endpoint.backend.conversation()
        self._watch = ContextWatch(endpoint.entry) if may_drop_turns(endpoint.entry) else None
        self._lock = threading.Lock()
        self._last_key = ""
        self._last_sent: Sequence[Turn] = ()
        self._was_replayed = False  # the last call, which the conversation then has not seen

    def ask(
        self,
        turns: Sequence[Turn],
        tokens: int = DEFAULT_TOKENS,
        **settings: Any,
    ) -> str:
        """The model's reply, without its reasoning.

        Args:
            turns: the prompt.
            tokens: how long a reply to allow for in a dry run. It limits no model.
            settings: the model's settings for this call alone.
        """
        return _said(self._replay_or_call(Request(turns, 0, 0, tokens, settings)).reply)

    def complete(
        self,
        turns: Sequence[Turn],
        tokens: int = DEFAULT_TOKENS,
        **settings: Any,
    ) -> Completion:
        """As `ask`, with the reply's tool calls, log-probabilities and reasoning."""
        call = self._replay_or_call(Request(turns, 0, 0, tokens, settings))
        details = json.loads(call.details) if call.details else {}
        return Completion(_said(call.reply), call.finish_reason, call.reasoning, details)

    def score(
        self, turns: Sequence[Turn], continuations: Sequence[str], whole: bool = False
    ) -> list[float]:
        """Each continuation's summed log-probability, in nats, as the start of the model's reply.

        Args:
            turns: the prompt.
            continuations: the texts to score. It takes a model whose entry `can_score`.
            whole: score each as the whole reply, so that the end of the turn counts too.
        """
        if not continuations:
            return []
        call = self._replay_or_call(Request(turns, 0, 0, 0, {}, tuple(continuations), whole))
        return list(json.loads(call.reply)["scores"])

    def _replay_or_call(self, request: Request) -> Recorded:
        with self._lock:
            key = self._key(request)
            sent = tuple(request.turns)
            if not self._endpoint.entry.is_local:
                sent = tuple(without_blank_turns(sent))
            call = self._calls.recorded.get(key)
            is_replayed = call is not None
            if call is None:
                try:
                    call = self._share_or_call(key, request._replace(turns=sent))
                except Exception as error:
                    self._calls.failure = self._calls.failure or error
                    raise
            if call.source:
                self._reuse(key, request._replace(turns=sent), call.source)
            if self._watch and call.reported_tokens and "tools" not in request.settings:
                self._watch.note(sent, call.reported_tokens)
            self._last_key, self._last_sent = key, sent
            self._was_replayed = is_replayed or bool(call.source)
            return call

    def _key(self, request: Request) -> str:
        """The seed, the request and how often it was made, so that a module's threads may race."""
        content = _digest(self._name, json.dumps(request, sort_keys=True, default=repr))
        self._seen[content] += 1
        seed = None if is_judgement(self._name, self._endpoint.entry, request) else self._calls.seed
        return _digest(seed, content, self._seen[content])

    def _share_or_call(self, key: str, request: Request) -> Recorded:
        name, endpoint = self._name, self._endpoint
        if not (is_shared(name, endpoint.entry) or is_judgement(name, endpoint.entry, request)):
            return self._call(key, request)
        with _in_flight_lock:
            turn = _in_flight.setdefault((key, endpoint.fingerprint), threading.Lock())
        with turn:
            found = self._calls.ledger.shared_reply(key, endpoint.entry.name, endpoint.fingerprint)
            return found or self._call(key, request)

    def _call(self, key: str, request: Request) -> Recorded:
        calls, entry = self._calls, self._endpoint.entry
        if request.continuations and not entry.can_score:
            raise CallFailed(f"{entry.name} cannot give likelihoods; use a local: model")
        if entry.is_local and "tools" in request.settings:
            raise CallFailed(f"{entry.name} cannot call tools; serve it, and give a base_url")
        kept = shared_length(request.turns, self._last_sent)
        # By the key, so that a probe more or less changes no other reply of a local model.
        seed = int(_digest(calls.seed, key), 16) >> 33
        request = request._replace(kept=0 if self._was_replayed else kept, seed=seed)
        discard = partial(self._discard, request)
        reply = self._endpoint.call(self._conversation, request, calls.ledger, discard)
        reported = reply.input_tokens
        if self._watch and reported and (cause := self._watch.shortfall(request.turns, reported)):
            discard(reply)
            raise CallFailed(f"{entry.name}: {cause}")
        call = self._as_call(key, kept, request, reply)
        if request.continuations:
            if len(reply.scores) != len(request.continuations):
                raise CallFailed(f"{entry.name} did not score every continuation")
            scored = {"continuations": request.continuations, "scores": [*map(float, reply.scores)]}
            call = call._replace(reply=json.dumps(scored))
        calls.ledger.record(calls.episode, call)
        return Recorded(call.reply, reported, call.finish_reason, call.reasoning, call.details)

    def _reuse(self, key: str, request: Request, source: str) -> None:
        """Put another episode's call on this one's record. The ledger copies its reply and cost."""
        kept = shared_length(request.turns, self._last_sent)
        call = self._as_call(key, kept, request, Reply("", None, None, False))
        self._calls.ledger.record(self._calls.episode, call._replace(reused_from=source))

    def _discard(self, request: Request, reply: Reply) -> None:
        call = self._as_call("", len(request.turns), request, reply)
        self._calls.ledger.record(self._calls.episode, call._replace(discarded=True))

    def _as_call(self, key: str, kept: int, request: Request, reply: Reply) -> Call:
        entry, storable = self._endpoint.entry, self._endpoint.storable
        details = storable(json.dumps(reply.details, default=repr)) if reply.details else None
        written = len(reply.text) + len(reply.reasoning or "") + len(details or "")
        spent_in = reply.input_tokens or estimate_tokens(sum(len(t) for _, t in request.turns))
        spent_out = reply.output_tokens or estimate_tokens(written)
        cached = min(reply.cached_tokens, spent_in)
        cache_writes = min(reply.cache_write_tokens, spent_in - cached)
        price = entry.price
        is_runaway = len(reply.text) > LONGEST_REPLY and _is_runaway(reply.text)
        return Call(
            key=key,
            caller=self._name,
            model=entry.name,
            follows=self._last_key,
            kept=kept,
            turns=[(role, storable(text)) for role, text in request.turns[kept:]],
            reply=storable(reply.text),
            input_tokens=spent_in,
            output_tokens=spent_out,
            estimated=not reply.input_tokens or spent_out != (reply.output_tokens or 0),
            dollars=price.of(spent_in, spent_out, cached, cache_writes) if price else None,
            truncated=reply.truncated or is_runaway,
            entry=self._endpoint.fingerprint,
            finish_reason=reply.finish_reason and storable(reply.finish_reason),
            reasoning=reply.reasoning and storable(reply.reasoning),
            details=details,
            refused=reply.refused,
            cached_tokens=cached,
            cache_write_tokens=cache_writes,
        )


def _is_runaway(reply: str) -> bool:
    return len(strip_thinking(reply).strip()) > LONGEST_REPLY


def _said(reply: str) -> str:
    text = strip_thinking(reply).strip()
    return text[:RUNAWAY_KEPT] if len(text) > LONGEST_REPLY else text


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:24]
