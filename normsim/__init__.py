"""normsim: can an agent tell what a community enforces from what its members merely do?"""

import warnings
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

import gymnasium
import pettingzoo

if TYPE_CHECKING:
    from normsim.agents.module import Advice, Belief, NormModule
    from normsim.api import load, run
    from normsim.envs.tasks.task import Task
    from normsim.errors import InputError
    from normsim.experiments.cell import Cell, CellOptions
    from normsim.experiments.setting import Setting
    from normsim.messages import Message
    from normsim.norms.behaviour import Behaviour, Conduct
    from normsim.norms.composer import Feature
    from normsim.questions import Question
    from normsim.report.run import Run
    from normsim.validation import Checked

__version__ = "0.2.0"
__all__ = [
    "Advice",
    "Behaviour",
    "Belief",
    "Cell",
    "CellOptions",
    "Checked",
    "Conduct",
    "Feature",
    "InputError",
    "Message",
    "NormModule",
    "Question",
    "Run",
    "Setting",
    "Task",
    "load",
    "run",
]

# Loaded on first use, so that importing normsim only registers the environments.
_HOMES = {
    **dict.fromkeys(("Advice", "Belief", "NormModule"), "normsim.agents.module"),
    **dict.fromkeys(("Behaviour", "Conduct"), "normsim.norms.behaviour"),
    **dict.fromkeys(("Cell", "CellOptions"), "normsim.experiments.cell"),
    **dict.fromkeys(("load", "run"), "normsim.api"),
    "Checked": "normsim.validation",
    "Feature": "normsim.norms.composer",
    "InputError": "normsim.errors",
    "Message": "normsim.messages",
    "Question": "normsim.questions",
    "Run": "normsim.report.run",
    "Setting": "normsim.experiments.setting",
    "Task": "normsim.envs.tasks.task",
}

if hasattr(pettingzoo, "register"):  # the PettingZoo that installs on Python 3.15 has no registry
    pettingzoo.register("parallel", "normsim/Debate-v0", "normsim.envs.debate:DebateEnv")
    pettingzoo.register("aec", "normsim/Debate-v0", "normsim.envs.debate:aec_env")
    pettingzoo.register("parallel", "normsim/Debate-v1", "normsim.envs.debate:DebateV1Env")
    pettingzoo.register("aec", "normsim/Debate-v1", "normsim.envs.debate:aec_env_v1")
    _SYMBOLIC = "normsim.envs.symbolic.parallel"
    pettingzoo.register("parallel", "normsim/SymbolicDebate-v0", f"{_SYMBOLIC}:SymbolicDebateEnv")
    pettingzoo.register("aec", "normsim/SymbolicDebate-v0", f"{_SYMBOLIC}:aec_env")
# They check their own actions and their order, so they need neither of Gymnasium's wrappers.
_register = partial(gymnasium.register, order_enforce=False, disable_env_checker=True)
_NEWCOMER = "normsim.envs.newcomer:NewcomerEnv"
_register("normsim/Newcomer-v0", _NEWCOMER)
_register("normsim/Newcomer-v1", _NEWCOMER, kwargs={"preset": "case-standard"})
# Version 1 is another game, and does not replace version 0.
warnings.filterwarnings("ignore", ".*normsim/Newcomer-v0 is out of date", DeprecationWarning)
_register(
    "normsim/Symbolic-v0",
    "normsim.envs.symbolic.env:SymbolicEnv",
    vector_entry_point="normsim.envs.symbolic.env:SymbolicVectorEnv",
)
_register("normsim/Companion-v0", "normsim.settings.companion.env:CompanionEnv")


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'normsim' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
