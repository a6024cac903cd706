"""`normsim/Companion-v0`: a seeker who discloses only as far as a supporter has earned.

    env = gymnasium.make("normsim/Companion-v0", case="worst", language="zh")

An action is the supporter's next words. An observation holds the seeker's `text`, and the
`instructions` for a supporter. The reward is the gain in `depth`, so an episode's rewards add up
to its depth. `info` is the hidden truth, for the experimenter and not for the agent, and the last
one holds the `measures`. docs/support/companion.md lists the options.
"""

import time
import warnings
from collections.abc import Mapping
from typing import Any

import gymnasium
from gymnasium import spaces

from normsim.envs.spaces import AnyText, action_space
from normsim.errors import InputError, unknown
from normsim.models.caller import Caller, EpisodeCalls
from normsim.models.chat import RunStopped
from normsim.models.endpoint import Endpoint, Throttle
from normsim.models.entry import ModelEntry
from normsim.models.ledger import Call
from normsim.settings.companion.caveats import caveats
from normsim.settings.companion.dialogue import Dialogue, DialogueSetup
from normsim.settings.companion.measures import OF_THE_JUDGES, measure, replay
from normsim.settings.companion.options import CompanionOptions
from normsim.settings.companion.supporters import observation

_UNJUDGED = {*OF_THE_JUDGES, "unread_scores"}
_LARGEST = 2**31 - 1


class CompanionEnv(gymnasium.Env[dict[str, str], str]):
    """A dialogue with one seeker, as a Gymnasium environment.

    Args:
        render_mode: "ansi" to have `render` return the dialogue so far.
        models: Model entries by name, for the options `seeker` and `labeller`.
        options: Those of `CompanionOptions`, such as `turns` and `case`.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        render_mode: str | None = None,
        models: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> None:
        if render_mode not in (None, "ansi"):
            raise unknown("render_mode", render_mode, ["ansi"])
        self.render_mode = render_mode
        entries = {k: ModelEntry.parse(v, f"models.{k}") for k, v in (models or {}).items()}
        self._setup = DialogueSetup(CompanionOptions.parse(options), entries)
        self._endpoints = {
            e.model_dump_json(): Endpoint(e, Throttle(e.concurrency, e.requests_per_minute))
            for e in (self._setup.seeker, self._setup.labeller)
            if e
        }
        self._dialogue: Dialogue | None = None
        self._depth = 0.0
        self.action_space = action_space()
        text = AnyText(_LARGEST)
        self.observation_space = spaces.Dict(text=text, instructions=text)  # type: ignore[assignment]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, str], dict[str, Any]]:
        super().reset(seed=None if seed is None else int(seed))
        chosen = int(self.np_random.integers(_LARGEST) if seed is None else seed)
        calls = EpisodeCalls("", chosen, _Unrecorded())

        def connect(name: str, entry: ModelEntry) -> Caller:
            return Caller(name, self._endpoints[entry.model_dump_json()], calls)

        self._dialogue = dialogue = Dialogue(self._setup, chosen, connect)
        self._depth = 0.0
        info = {"persona": dialogue.record.profile.persona, "level": 0}
        return observation(dialogue.said, self._setup.options.language), info

    def step(self, action: str) -> tuple[dict[str, str], float, bool, bool, dict[str, Any]]:
        dialogue = self._dialogue
        if dialogue is None or dialogue.over:
            raise gymnasium.error.ResetNeeded("no dialogue is under way: call reset()")
        if not isinstance(action, str):
            raise InputError(f"an action is a string, not {action!r:.80}")
        dialogue.step(action)
        info = replay(dialogue.record)[-1]
        reward, self._depth = info["depth"] - self._depth, info["depth"]
        if dialogue.over:
            measures = measure(dialogue.record).items()
            info["measures"] = {name: v for name, v in measures if name not in _UNJUDGED}
            info["caveat"] = " ".join(caveats(dialogue.record))
        seen = observation(dialogue.said, self._setup.options.language)
        return seen, reward, dialogue.over, False, info

    def render(self) -> Any:
        if self.render_mode is None or self._dialogue is None:
            return None
        return "\n".join(f"{who}: {words}" for who, words in self._dialogue.record.lines())


class _Unrecorded:
    """The ledger outside a run, where there is no store and no budget."""

    def replies(self, episode: str) -> Mapping[str, Any]:
        return {}

    def shared_reply(self, key: str, model: str, entry: str) -> None:
        return None

    def record(self, episode: str, call: Call) -> None:
        pass

    def pause(self, seconds: float = 0) -> None:
        time.sleep(seconds)

    def stop(self, reason: str) -> None:
        raise RunStopped(reason)

    def notify(self, text: str) -> None:
        warnings.warn(text, stacklevel=2)
