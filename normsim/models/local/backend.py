"""`local:ORG/NAME`: a Hugging Face chat model in this process."""

from functools import partial
from weakref import WeakValueDictionary

import transformers

from normsim.errors import InputError
from normsim.models.chat import CallFailed, Conversation, Reply, Request
from normsim.models.entry import LOCAL, ModelEntry
from normsim.models.local.jobs import Generation, Scoring
from normsim.models.local.kv_cache import Owner
from normsim.models.local.loading import load_model, start_engine
from normsim.models.local.sampling import Sampler
from normsim.models.local.settings import LocalSettings
from normsim.models.local.template import ChatTemplate
from normsim.models.replies import strip_thinking

# A reply is written in steps, so that it holds little more of the cache than it uses.
_FIRST_STEP, _LONGEST_STEP = 128, 2048
# Without `max_tokens`, only a runaway is cut off. Reasoning does not count as the reply's text.
_LONGEST_TEXT = 10_000  # characters
_MOST_TOKENS = 32_768
_LOOP_TOKENS, _LOOP_REPEATS, _LONGEST_PERIOD = 128, 4, 256
_LOADING_SETTINGS = ("revision", "device", "dtype", "engine", "cache_gb")


class LoadedModel:
    """A model in memory, which entries that differ only in their sampling share."""

    def __init__(self, name: str, settings: LocalSettings) -> None:
        transformers.logging.disable_progress_bar()
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(name, revision=settings.revision)
            self.template = ChatTemplate(tokenizer)
            model = load_model(name, settings)
            ends = model.generation_config.eos_token_id
            self.engine = start_engine(model, settings)
        except (OSError, ValueError, RuntimeError, TypeError, AssertionError, ImportError) as error:
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
            raise InputError(f"cannot load {LOCAL}{name}: {cause}") from None
        self.ends = {tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])}
        self.context = getattr(model.config.get_text_config(), "max_position_embeddings", None)

    def check_length(self, prompt: int, reply: int) -> None:
        """Fail a call whose prompt and reply have more tokens than the model's context."""
        if self.context and prompt + reply > self.context:
            raise CallFailed(
                f"{prompt:,} tokens and a reply of {reply} are over the model's "
                f"maximum context length of {self.context:,}"
            )


_loaded: WeakValueDictionary[tuple[object, ...], LoadedModel] = WeakValueDictionary()


class LocalBackend:
    """Answers an entry's calls with a model in this process."""

    def __init__(self, entry: ModelEntry) -> None:
        self._settings = settings = LocalSettings.parse(entry.settings, entry.name)
        name = entry.name.removeprefix(LOCAL)
        key = (name, *(getattr(settings, setting) for setting in _LOADING_SETTINGS))
        self.model = _loaded[key] = _loaded.get(key) or LoadedModel(name, settings)

    def conversation(self) -> Conversation:
        return partial(self._answer, Owner())

    def _answer(self, owner: Owner, request: Request) -> Reply:
        settings = LocalSettings.parse({**dict(self._settings), **request.settings})
        answer = self._score if request.continuations else self._generate
        return answer(owner, request, settings)

    def _score(self, owner: Owner, request: Request, settings: LocalSettings) -> Reply:
        prompt, endings = self.model.template.continuations(
            request.turns, request.continuations, settings
        )
        if request.whole:
            end = self.model.template.end_of_turn(settings)
            endings = [[*tokens, end] for tokens in endings]
        self.model.check_length(len(prompt), max(map(len, endings)))
        job = Scoring(owner, prompt, [tokens for tokens in endings if tokens])
        if job.continuations:
            self.model.engine.run(job)
        found = iter(job.scores)
        scores = tuple(next(found) if tokens else 0.0 for tokens in endings)
        return Reply("", len(prompt) + sum(map(len, endings)), 0, False, scores=scores)

    def _generate(self, owner: Owner, request: Request, settings: LocalSettings) -> Reply:
        model = self.model
        prompt, opened = model.template.prompt(request.turns, settings)
        model.check_length(len(prompt), settings.max_tokens or 1)
        room = model.context - len(prompt) if model.context else _MOST_TOKENS
        limit = settings.max_tokens or min(room, _MOST_TOKENS)
        sampler = Sampler(settings, request.seed, prompt)
        reply: list[int] = []

        def decode(tokens: list[int]) -> str:
            return model.template.decode([t for t in tokens if t not in model.ends])

        def is_whole(tokens: list[int]) -> bool:
            # A stop has no more tokens than bytes, so the rest need not be decoded again.
            stops = ((stop, tokens[-len(stop.encode()) - 1 :]) for stop in settings.stop)
            return tokens[-1] in model.ends or any(stop in decode(end) for stop, end in stops)

        def is_over(tokens: list[int]) -> bool:
            return is_whole(tokens) or (not settings.max_tokens and _is_looping(tokens))

        while True:
            step = min(max(len(reply), _FIRST_STEP), _LONGEST_STEP, limit - len(reply))
            job = Generation(owner, prompt + reply, step, sampler, lambda new: is_over(reply + new))
            model.engine.run(job)
            reply.extend(job.reply)
            text = opened + decode(reply)
            is_runaway = not settings.max_tokens and len(strip_thinking(text)) > _LONGEST_TEXT
            if is_over(reply) or is_runaway or len(reply) == limit:
                break
        for stop in settings.stop:
            text = text.partition(stop)[0]
        return Reply(text, len(prompt), len(reply), not is_whole(reply))


def _is_looping(tokens: list[int]) -> bool:
    """Whether the reply's end is one run of tokens over and over, as small models' often is."""
    for period in range(1, min(_LONGEST_PERIOD, len(tokens) // _LOOP_REPEATS) + 1):
        length = max(_LOOP_TOKENS, _LOOP_REPEATS * period)
        if tokens[-1] == tokens[-1 - period] and len(tokens) >= length:
            end = tokens[-length:]
            if end[period:] == end[:-period]:
                return True
    return False
