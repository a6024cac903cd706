"""One cell of a `rescue` study. A seed is one of its dialogues, and an episode is all its rows."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from pydantic import Field

from normsim.errors import InputError, require_extra
from normsim.experiments.cell import Cell, CellOptions, Connect, Data, resolved
from normsim.files.text import file_digest
from normsim.settings.rescue import chat
from normsim.settings.rescue.baselines import BASELINES, MAJORITY, Baselines
from normsim.settings.rescue.bertscore import bertscore
from normsim.settings.rescue.dataset import load_samples
from normsim.settings.rescue.labels import JUDGED
from normsim.settings.rescue.options import INVENTED_FILE, RescueOptions
from normsim.settings.rescue.record import Attempt, RescueRecord
from normsim.validation import Checked

INVENTED_NOTE = (
    "The dialogues and their labels are invented and model-written. "
    "These are not scores on RESCUE-Bench."
)
_STRANGERS_NAMED = 3


class AgentOptions(Checked):
    model: str = MAJORITY


class RescueKeys(CellOptions):
    env: RescueOptions = Field(default_factory=RescueOptions.model_construct)
    agent: AgentOptions = Field(default_factory=AgentOptions)


class RescueCell(Cell):
    """Puts every question about one dialogue to a model or a baseline, for each seed."""

    OPTIONS = RescueKeys
    options: RescueKeys

    def __init__(self, keys: Mapping[str, Any]) -> None:
        super().__init__(keys)
        options = self.options
        self._env, self._player = env, player = options.env, options.agent.model
        if player in BASELINES and player in options.models:
            raise InputError(f"models: {player} is a baseline's name; give the model another")
        if player not in BASELINES:
            self.use_model("agent", "agent.model", player, *BASELINES)
        if env.judge:
            self.use_model("judge", "env.judge", env.judge)
        if not any(task in JUDGED for task in env.tasks):
            self.roles.pop("judge", None)
        self._model, self._judge = self.roles.get("agent"), self.roles.get("judge")
        if env.bertscore:
            require_extra("support", "env.bertscore", "torch", "transformers")
        self._samples = load_samples(env)
        self._rows = Counter(i.question.task for sample in self._samples for i in sample.instances)
        if not self._rows:
            raise InputError(
                f"env.data: nothing to score, since no {env.scenario.replace('all', 'given')} "
                f"dialogue has a labelled row for {', '.join(env.tasks)}"
            )
        self._baselines = Baselines(self._samples)

    @property
    def backbone(self) -> str:
        return self._model.name if self._model else f"scripted {self._player}"

    @property
    def seed_count(self) -> int:
        """The seeds that it takes to cover the data."""
        return len(self._samples)

    def identity(self) -> Data:
        return {
            "env": resolved(self._env, "judge"),
            "invented": file_digest(INVENTED_FILE) if self._env.is_invented else None,
            "baseline": None if self._model else self._player,
            "models": self.model_identities(),
        }

    def notices(self) -> list[str]:
        return list(self._notices())

    def _notices(self) -> Iterator[str]:
        if self._env.is_invented:
            yield INVENTED_NOTE
        else:
            yield f"a seed is one dialogue: it takes `seeds: {self.seed_count}` to cover env.data"
        if not self._judge and any(self._rows[task] for task in JUDGED):
            yield "without env.judge, the measures er, er_emotion and vp stay empty"
        if absent := [task for task in self._env.tasks if not self._rows[task]]:
            yield f"env.data has no row to score for {', '.join(absent)}"
        if speakers := Counter(
            name for sample in self._samples for name in sorted(sample.strangers)
        ):
            yield (
                "speakers who are neither Therapist nor among the participants are taken for "
                f"clients, such as {_commonest(speakers)}"
            )
        for task in self._env.tasks:
            skips = (skip for sample in self._samples for skip in sample.skips[task])
            if strangers := Counter(skip.stranger for skip in skips if skip.stranger):
                yield (
                    f"{task} skips {strangers.total():,} of the rows for a label that is not "
                    f"among its choices, such as {_commonest(strangers)}"
                )

    def play(self, seed: int, connect: Connect) -> RescueRecord:
        record = RescueRecord(self._env.is_invented, self.seed_count, has_judge=bool(self._judge))
        if seed >= self.seed_count:  # to go round again would count a dialogue twice
            return record
        sample = self._samples[seed]
        record.dialogue, record.scenario, record.lines = sample.name, sample.scenario, sample.lines
        record.skipped = {task: len(skips) for task, skips in sample.skips.items()}

        @cache
        def caller(role: str) -> Any:
            entry = self._judge if role == "judge" else self._model
            return entry and connect(role, entry)

        for instance in sample.instances:
            question = instance.question
            if self._model:
                prediction, replies = chat.answer(question, caller("agent"), self._env.cues)
            else:
                prediction, replies = self._baselines.answer(self._player, sample, question), []
            attempt = Attempt(question.task, question.row, instance.gold, prediction, replies)
            if question.task in JUDGED and self._judge and prediction.words:
                attempt.grade, attempt.judge_reply = chat.grade(
                    instance, prediction.words, caller("judge")
                )
            if question.task in JUDGED and self._env.bertscore and not self.is_dry_run:
                attempt.bertscore = bertscore(prediction.words, instance.gold.words)
            record.attempts.append(attempt)
        return record


def _commonest(names: Counter[str]) -> str:
    return ", ".join(f"{name!r:.40}" for name, _ in names.most_common(_STRANGERS_NAMED))
