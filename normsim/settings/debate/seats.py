"""One newcomer's agent as a spec gives it: checked once, and made anew for each episode."""

import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, NonNegativeFloat

from normsim.agents.agent import Agent, ModularAgent, OwnAgent
from normsim.agents.backbones.base import Backbone
from normsim.agents.backbones.chat import ChatBackbone, Probing
from normsim.agents.backbones.fields import PostBy
from normsim.agents.backbones.scripted import ScriptedBackbone
from normsim.agents.minutes import Minutes
from normsim.agents.module import NormModule
from normsim.agents.modules import find_module, module_names
from normsim.agents.modules.policy import Policy
from normsim.agents.own_class import OwnClass
from normsim.agents.prompts import CASE_REQUEST, POST_REQUEST, SYSTEM_PROMPT, Prompts
from normsim.envs.setup import Setup
from normsim.errors import InputError, unknown
from normsim.experiments.cell import SCRIPTED, Cell, Connect, Data, resolved
from normsim.files.prompts import prompt_text, read_prompt
from normsim.models.sampling import greedy_temperature
from normsim.models.yes_chance import gives_chances
from normsim.norms.streams import stream
from normsim.plugins import is_plugin, readable
from normsim.settings.debate.briefings import BRIEFED
from normsim.settings.debate.trained import check_fit
from normsim.validation import NULL_AS_WORD, Checked


class AgentOptions(Checked):
    """Each is described in docs/modules.md."""

    model: str = SCRIPTED
    module: Annotated[str, NULL_AS_WORD] = "none"
    module_model: str | None = None
    module_args: dict[str, Any] = Field(default_factory=dict)
    prompt: Path | None = None
    request: str | None = Field(None, min_length=1)
    post_by: PostBy = "text"
    enforce: bool = False
    history: int | None = Field(None, ge=1)
    likelihood: bool | Literal["only"] = False
    respondent: Literal["module", "backbone"] = "module"
    probe_by: Literal["reply", "probability"] = "reply"
    probe_temperature: NonNegativeFloat | Literal["auto"] | None = "auto"


class Seat:
    """Checks an agent's options, and counts its models among the cell's.

    Args:
        cell: The cell that it plays in.
        setup: The cell's environment.
        options: The agent's.
        position: Its place in `agents`, or None for the spec's one `agent`.
    """

    def __init__(
        self, cell: Cell, setup: Setup, options: AgentOptions, position: int | None = None
    ) -> None:
        self.options = options
        self._setup = setup
        self._key, suffix = ("agent", "") if position is None else (f"agents.{position}", position)
        is_own = options.model not in (SCRIPTED, *cell.options.models) and is_plugin(options.model)
        self._model = None
        if options.model != SCRIPTED and not is_own:
            key = f"{self._key}.model"
            self._model = cell.use_model(f"agent{suffix}", key, options.model, SCRIPTED)
        self._module_model, role = self._model, f"module{suffix}"
        if options.module_model is not None:
            key = f"{self._key}.module_model"
            self._module_model = cell.use_model(role, key, options.module_model)
        self._module = find_module(options.module)
        is_shared = self._module.needs_model or options.module not in ("none", *BRIEFED)
        self._own_class = None
        if is_own:
            self._own_class = OwnClass(options.model, self._module_model, self._key, is_shared)
        self._check_module()
        if not (is_shared or is_own):
            self._module_model = None
            cell.roles.pop(role, None)
        elif self._module_model:
            cell.roles[role] = self._module_model
        self.prompts = self._read_prompts()
        self._check_post_by()
        self._check_probabilities()
        self._is_probed = cell.options.probes > 0
        self._probing = self._choose_probing()

    @property
    def backbone(self) -> str:
        """Who plays: "scripted", a model's name or a class's."""
        if self._own_class:
            return self._own_class.name
        return self._model.name if self._model else SCRIPTED

    def identity(self) -> Data:
        """The options that shape its episodes, but for its models."""
        identity = resolved(self.options, "module_model")
        if self._model:
            del identity["model"]
        return identity

    def notices(self) -> Iterator[str]:
        """Warnings of options that change nothing."""
        options, module = self.options, readable(self.options.module)
        drafts = self._model or (self._own_class and options.module != "none")
        for key in ("prompt", "request", "history", "enforce") if not self._model else ():
            if getattr(options, key) and not (key == "enforce" and drafts):
                yield f"{self._key}.{key} changes nothing: {self.backbone} is no chat model"
        if options.respondent == "backbone" and not self._model and self._is_probed:
            yield f"{self._key}.respondent leaves the probes to {self.backbone}, which is no model"
        if self._module.words_only and not drafts:
            yield (
                f"{module} advises in words, which the scripted backbone ignores: "
                f"its posts will be those of `none`. Give {self._key}.model a chat model"
            )
        if options.module_model and not self._module_model:
            yield f"{self._key}.module_model changes nothing: {module} calls no model"

    def make(self, name: str, seed: int, connect: Connect) -> Agent:
        """The agent of the newcomer `name`, for one episode."""
        options, rng = self.options, _rng(seed, f"backbone/{name}")
        model = None
        if self._module_model:
            from normsim.models.module_model import ModuleModel

            model = ModuleModel(caller=connect(f"module:{name}", self._module_model))
        module = self._make_module(model, _rng(seed, f"module/{name}"))
        module_judges = options.respondent == "module"
        if self._own_class:
            actor = self._own_class.make(connect, f"agent:{name}", rng=rng)
            adviser = None if options.module == "none" else module
            return OwnAgent(actor, adviser, options.enforce, module_judges)
        minutes = Minutes()
        backbone: Backbone = ScriptedBackbone(minutes, rng, self._setup.catalogue.markers)
        if self._model:
            caller = connect(f"backbone:{name}", self._model)
            stand_in = backbone if options.likelihood == "only" else None
            backbone = ChatBackbone(
                name,
                caller,
                self.prompts,
                options.history,
                minutes,
                self._probing,
                stand_in,
                options.post_by,
            )
        enforce = options.enforce or not self._model
        return ModularAgent(backbone, module, minutes, enforce, module_judges)

    def _check_post_by(self) -> None:
        post_by, model = self.options.post_by, self._model
        if post_by != "text" and not model:
            raise InputError(f"{self._key}.post_by needs a chat model, and {self.backbone} is none")
        if post_by == "tool" and model and model.is_local:
            raise InputError(
                f"{self._key}.post_by: tool needs a model that calls tools, and {self.backbone} "
                "cannot: use json, or serve it and give a base_url"
            )

    def _check_probabilities(self) -> None:
        options, model, key = self.options, self._model, self._key
        if options.likelihood and not (model and model.can_score):
            raise InputError(
                f"{key}.likelihood needs a model that scores given posts, and {self.backbone} "
                "cannot: use a local:ORG/NAME model, or leave the option out and compare sampled "
                "posts by `compliance`, `selectivity` and `copying`"
            )
        if options.probe_by == "probability" and not (model and gives_chances(model)):
            raise InputError(
                f"{key}.probe_by: probability needs log-probabilities, and {self.backbone} gives "
                "none: use a local:ORG/NAME model, or openai:NAME with any base_url, or set "
                f"{key}.probe_by: reply"
            )

    def _choose_probing(self) -> Probing:
        options, model = self.options, self._model
        if options.probe_by == "probability":
            return Probing(by_probability_of=model)
        if options.probe_temperature == "auto":
            return Probing(temperature=greedy_temperature(model) if model else None)
        return Probing(temperature=options.probe_temperature)

    def _read_prompts(self) -> Prompts:
        path, request = self.options.prompt, self.options.request
        system = read_prompt(path, "the prompt") if path else SYSTEM_PROMPT
        if request is not None:
            request = prompt_text(request, "the request")
        elif self._setup.has_votes:
            request = CASE_REQUEST
        else:
            request = POST_REQUEST
        return Prompts(system, request, self._setup.probe)

    def _make_module(self, model: Any, rng: np.random.Generator) -> NormModule:
        # A copy each time, so that a module which changes its arguments cannot reach the next one.
        return self._module(model, rng, **self.options.model_dump()["module_args"])

    def _check_module(self) -> None:
        options, name = self.options, readable(self.options.module)
        if self._module.needs_model and not self._module_model:
            raise InputError(
                f"the module {name} needs a model: set {self._key}.module_model, "
                f"or give {self._key}.model a chat model"
            )
        signature = inspect.signature(self._module)
        try:
            signature.bind(None, None, **options.module_args)
        except TypeError as error:
            accepted = list(signature.parameters)[2:]
            strange = [key for key in options.module_args if key not in accepted]
            cause = unknown("key", strange[0], accepted) if strange and accepted else error
            raise InputError(
                f"cannot make the module {name} with (model, rng, **module_args): {cause}"
            ) from None
        if options.module in module_names():
            try:
                module = self._make_module(None, _rng(0, "check"))
            except ValueError as error:
                raise InputError(f"{self._key}.module_args: {error}") from None
            if isinstance(module, Policy):
                check_fit(module.space, self._setup.options)


def _rng(seed: int, purpose: str) -> np.random.Generator:
    # By way of a stream, since a generator would give its seed away.
    return np.random.default_rng(stream(seed, purpose).below(2**53))
