"""The guide `cbt` of the setting `companion`."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from normsim.errors import InputError, require_extra
from normsim.models.chat import RunStopped
from normsim.settings.companion import embeddings
from normsim.settings.companion.cbt import inference, tracking
from normsim.settings.companion.cbt.concepts import Concepts
from normsim.settings.companion.cbt.lexicon import Lexicon
from normsim.settings.companion.cbt.options import CbtOptions
from normsim.settings.companion.cbt.supporter import GuidedSupporter
from normsim.settings.companion.force import ENCODER, GuidedTurn
from normsim.settings.companion.guides import GuideContext
from normsim.settings.companion.record import DialogueRecord
from normsim.settings.companion.texts import Language

_MANY_CONCEPTS = 2_000


class Guide:
    """Guides a chat model as CBT does. `args` are the keys of `agent.guide_args`."""

    def __init__(self, args: Mapping[str, Any]) -> None:
        self._options = options = CbtOptions.parse(args, "agent.guide_args")
        require_extra("support", "the guide cbt", "sentence_transformers")
        self._concepts = Concepts(options.concepts_file, options.encoder)
        self._lexicon = Lexicon(options.lexicon_file) if options.lexicon_file else None

    def notices(self, language: Language) -> Iterator[str]:
        options, count = self._options, len(self._concepts.descriptions)
        if not self._lexicon:
            yield "without agent.guide_args.lexicon_file, valence and arousal stay empty"
        elif self._lexicon.skipped:
            yield f"skipped {self._lexicon.skipped:,} of the lexicon's rows for an empty cell"
        if self._concepts.skipped:
            why = "empty or inactive"
            if self._concepts.is_release:
                why = "synonyms, inactive, or of other hierarchies"
            yield f"skipped {self._concepts.skipped:,} of the concepts as {why}"
        if options.retrieves and count > _MANY_CONCEPTS:
            yield f"{count:,} concepts are embedded before the first reply; a subset starts sooner"
        if language != "en":
            yield "the encoder of force reads English only, as do the default encoder and nli"

    def supporter(self, context: GuideContext) -> GuidedSupporter:
        if context.is_dry_run:
            return GuidedSupporter(context, self._options, self._first_concepts)
        self._load_models()
        return GuidedSupporter(context, self._options, self._find_concepts)

    def review(self, record: DialogueRecord) -> None:
        """Adds to each turn's notes what only the whole dialogue tells."""
        said = [record.opening, *(exchange.seeker for exchange in record.exchanges)]
        replies = [exchange.supporter for exchange in record.exchanges]
        embed = partial(embeddings.embed, self._options.encoder)
        tracks = [tracking.entrainment(said, replies, embed)]
        if self._lexicon:
            tracks.append(tracking.affect(said, self._lexicon))
        if self._options.force:
            tracks.append(tracking.forces(guided_turns(record)))
        for track in tracks:
            for exchange, figures in zip(record.exchanges, track, strict=True):
                exchange.notes.update(figures)

    def _find_concepts(self, words: str) -> dict[str, list[str]]:
        if not self._options.retrieves:
            return {}
        nearest = self._concepts.nearest(words, self._options.nearest)
        return inference.check(self._options.nli, words, nearest)

    def _first_concepts(self, words: str) -> dict[str, list[str]]:
        """For a dry run, which loads no model and needs only a prompt's length."""
        return {inference.NEUTRAL: list(self._concepts.descriptions)[: self._options.nearest]}

    def _load_models(self) -> None:
        """Before any call is paid for."""
        options = self._options
        try:
            embeddings.embed(options.encoder, ["."])
            if options.force:
                embeddings.embed(ENCODER, ["."])
            if options.retrieves:
                inference.require(options.nli)
        except InputError as error:  # no other episode would fare better
            raise RunStopped(str(error)) from None


def guided_turns(record: DialogueRecord, dialogue: str | int = 0) -> list[GuidedTurn]:
    """The turns that have baselines, as `normsim support force` reads them from a file."""
    turns = []
    for (_, user), exchange in zip(record.lines()[::2], record.exchanges, strict=False):
        notes: Mapping[str, Any] = exchange.notes
        if baselines := notes.get("baselines"):
            turns.append(
                GuidedTurn(dialogue, user, exchange.supporter, baselines, notes["protocol"])
            )
    return turns
