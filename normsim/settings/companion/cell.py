"""One cell of a companion study: its seekers, its supporter and its judges."""

from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import Field, field_validator

from normsim.agents.own_class import OwnClass
from normsim.errors import InputError
from normsim.experiments.cell import SCRIPTED, Cell, CellOptions, Connect, Data, resolved
from normsim.files.prompts import read_prompt
from normsim.models.chat import RunStopped
from normsim.plugins import is_plugin, plugin_file, readable
from normsim.settings.companion import sentence_kinds, supporters
from normsim.settings.companion.dialogue import Dialogue, DialogueSetup
from normsim.settings.companion.guides import NO_GUIDE, GuideContext, Reviewer, load_guide
from normsim.settings.companion.judge_check import JudgeChecks
from normsim.settings.companion.judges import GROUPS, expand, rate
from normsim.settings.companion.options import CompanionOptions
from normsim.settings.companion.record import DialogueRecord
from normsim.validation import ONE_OR_MANY, Checked

# A judge that is read by its likelihoods always gives the same check, so all cells share it.
_SHARED_CHECKS = JudgeChecks()


class EnvOptions(CompanionOptions):
    judges: Annotated[tuple[str, ...], ONE_OR_MANY] = ()
    criteria: Annotated[tuple[str, ...], ONE_OR_MANY] = Field(tuple(GROUPS), min_length=1)

    @field_validator("criteria")
    @classmethod
    def _check_criteria(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        expand(names)
        return names


class AgentOptions(Checked):
    model: str = SCRIPTED
    module_model: str | None = None
    style: supporters.Style = "plain"
    prompt: Path | None = None
    guide: str = NO_GUIDE
    guide_args: dict[str, Any] = Field(default_factory=dict)


class CompanionKeys(CellOptions):
    env: EnvOptions = Field(default_factory=EnvOptions.model_construct)
    agent: AgentOptions = Field(default_factory=AgentOptions.model_construct)


class CompanionCell(Cell):
    """Plays a dialogue for each seed, and has the judges rate it."""

    OPTIONS = CompanionKeys
    REVISIONS: ClassVar[Mapping[str, int]] = {"game": 3}
    options: CompanionKeys

    def __init__(self, keys: Mapping[str, Any]) -> None:
        super().__init__(keys)
        env, agent, models = self.options.env, self.options.agent, self.options.models
        self._setup = DialogueSetup(env, models, "env.")
        self._model = self._own_class = None
        if agent.model not in (SCRIPTED, *models) and is_plugin(agent.model):
            lent = None
            if agent.module_model:
                lent = self.use_model("module", "agent.module_model", agent.module_model)
            self._own_class = OwnClass(agent.model, lent)
        elif agent.module_model:
            raise InputError("agent.module_model is for a class of your own under agent.model")
        elif agent.model != SCRIPTED:
            self._model = self.use_model("agent", "agent.model", agent.model, SCRIPTED)
        for role, entry in (("seeker", self._setup.seeker), ("labeller", self._setup.labeller)):
            if entry:
                self.roles[role] = entry
        self._judges = {}
        self._own_checks = JudgeChecks()
        for reference in env.judges:
            # A judge from a file goes by the file's name, since its path differs between machines.
            name = Path(reference).name if plugin_file(reference) else readable(reference)
            self._judges[name] = self.use_model(f"judge:{name}", "env.judges", reference)
        if len(self._judges) < len(env.judges):
            raise InputError("env.judges names a judge twice")
        self._criteria = expand(env.criteria) if env.judges else []
        self._prompt = read_prompt(agent.prompt, "the prompt") if agent.prompt else None
        self._guide = None
        if agent.guide != NO_GUIDE:
            if not self._model:
                raise InputError(f"agent.guide needs a chat model, and {self.backbone} is none")
            self._guide = load_guide(agent.guide, agent.guide_args)

    @property
    def backbone(self) -> str:
        return self._own_class.name if self._own_class else super().backbone

    def identity(self) -> Data:
        agent = resolved(self.options.agent, "module_model")
        if self._model:
            del agent["model"]
        return {
            "env": resolved(self.options.env, "seeker", "labeller", "judges", "criteria"),
            "criteria": self._criteria,
            "agent": agent,
            "models": self.model_identities(),
        }

    def notices(self) -> list[str]:
        agent, notices = self.options.agent, []
        if agent.prompt and not self._model:
            notices.append(f"agent.prompt changes nothing: {self.backbone} is no chat model")
        if agent.style != "plain" and (self._own_class or (agent.prompt and self._model)):
            notices.append("agent.style changes nothing for your own class, or with agent.prompt")
        if agent.guide_args and not self._guide:
            notices.append("agent.guide_args changes nothing where there is no agent.guide")
        if isinstance(self._guide, Reviewer):
            notices += self._guide.notices(self.options.env.language)
        return notices

    def play(self, seed: int, connect: Connect) -> DialogueRecord:
        if not (self._setup.labeller or self.is_dry_run):
            try:
                sentence_kinds.probabilities(["Hello."])  # loads the encoders
            except InputError as error:  # no other episode would fare better
                raise RunStopped(str(error)) from None
        dialogue = Dialogue(self._setup, seed, connect, self.is_dry_run)
        supporter = self._supporter(seed, connect)
        while not dialogue.over:
            dialogue.step(*supporter.reply(dialogue.said))
        record = dialogue.record
        if isinstance(self._guide, Reviewer) and not self.is_dry_run:
            self._guide.review(record)
        self._judge(record, connect)
        return record

    def _judge(self, record: DialogueRecord, connect: Connect) -> None:
        """Add the ratings of each judge that passes its check."""
        for judge, entry in self._judges.items():
            # A dry run's stand-in would fail the check, and then no rating would be counted.
            if not self.is_dry_run:
                checks = _SHARED_CHECKS if entry.can_score else self._own_checks
                checker = partial(connect, f"check:{judge}", entry)
                check = checks.check(judge, entry, record.profile.language, checker)
                record.checks.append(check)
                if not check.passed:
                    continue
            caller = connect(f"judge:{judge}", entry)
            record.ratings += rate(record.lines(), judge, caller, self._criteria, entry.can_score)

    def _supporter(self, seed: int, connect: Connect) -> supporters.Supporter:
        style, language = self.options.agent.style, self.options.env.language
        if self._own_class:
            return supporters.OwnSupporter(self._own_class.make(connect, "agent"), language)
        if model := self._model:
            prompt = self._prompt or supporters.instructions(language, style)
            if not self._guide:
                return supporters.ChatSupporter(connect("supporter", model), prompt)
            # Cached, since two callers of one name would replay each other's calls.
            backbone = cache(lambda job: connect(f"supporter:{job}", model))
            return self._guide.supporter(GuideContext(backbone, prompt, language, self.is_dry_run))
        return supporters.ScriptedSupporter(style, language, seed)
