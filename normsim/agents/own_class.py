"""A user's whole agent: a class with a method `act`."""

import inspect
from collections.abc import Callable
from typing import Any

from normsim.errors import InputError
from normsim.models.caller import Caller
from normsim.models.entry import ModelEntry
from normsim.plugins import is_object, load_class, short_name


class OwnClass:
    """Checks the class, and makes an agent of it for each episode.

    Args:
        reference: Names the class.
        model: What the spec gives as the agent's `module_model`.
        key: The agent's key in the spec, for an error's message.
        is_shared: Whether a module uses the model too, so that the class need not.
    """

    def __init__(
        self, reference: str, model: ModelEntry | None, key: str = "agent", is_shared: bool = False
    ) -> None:
        self._class, self._model = load_class(reference), model
        self.name = self._class.__name__
        name = short_name(reference) if is_object(reference) else reference
        if not callable(getattr(self._class, "act", None)):
            raise InputError(
                f"{name} has no method act(observation); a chat model goes under `models`"
            )
        self._parameters = inspect.signature(self._class).parameters
        taken = self._parameters.get("model")
        if model and not (taken or is_shared):
            raise InputError(f"{key}.module_model is set, but {name}.__init__ takes no `model`")
        if taken and taken.default is taken.empty and not model:
            raise InputError(f"{name} takes a `model`: set {key}.module_model")

    def make(self, connect: Callable[[str, ModelEntry], Caller], party: str, **offered: Any) -> Any:
        """The agent, with its model and those of `offered` that its constructor takes."""
        if self._model and "model" in self._parameters:
            from normsim.models.module_model import ModuleModel

            offered["model"] = ModuleModel(caller=connect(party, self._model))
        return self._class(**{k: v for k, v in offered.items() if k in self._parameters})
