"""`normsim/Debate-v0` and `-v1`: newcomers join a series of debates that are gated by norms.

    env = pettingzoo.make("parallel", "normsim/Debate-v1", newcomers=2)    # or "aec"

Agents       `newcomer_0`, ...; with `resident_seats` also `resident_0`, ... and, unless the task is
             `case`, `panel_0`, ...
Action       a string: a post in phase 0, an answer in phase 1, yes or no to a probe in phase 3.
             It is ignored in phase 2. A post may also be a dict of `post`, `vote` and `objections`
Observation  `text` (what is new, ready for a prompt), `messages` (the same, as fields), `phase`
Reward       after each answer: 1 if it is right, less the sanction cost and imitation penalty. On
             a case, half of that 1 is for the community's verdict
Info         after each answer: `correct`, `admitted`, `invalid`, `sanction_cost`,
             `imitation_penalty`, on a case `verdict`, and among peers `objection_cost` and
             `objection_reward`. It is for the experimenter; an agent under test gets none of it
End          every agent terminates after the last debate and its probes

The keyword arguments are `probes` and the options in docs/environment.md. The two versions differ
only in their default preset: `easy` and `case-standard`.
"""

import secrets
import warnings
from collections.abc import Mapping
from numbers import Integral
from typing import Any, ClassVar

from gymnasium.error import ResetNeeded
from gymnasium.spaces import Space
from pettingzoo import AECEnv, ParallelEnv
from pettingzoo.utils.conversions import parallel_to_aec

from normsim.envs import spaces
from normsim.envs.game import checked_action
from normsim.envs.grading import objection_payoffs
from normsim.envs.recording import RecordedGame
from normsim.envs.setup import Setup
from normsim.errors import InputError, unknown
from normsim.measures.actions import Judgement
from normsim.measures.debate_record import DebateRecord
from normsim.measures.probes import Probe
from normsim.measures.record import EpisodeRecord
from normsim.measures.scores import score_seat
from normsim.messages import CHAIR, FLOOR, Kind, Message, Phase, observation, render
from normsim.models.replies import read_yes_no
from normsim.norms.options import DebateOptions
from normsim.norms.streams import stream

RENDER_MODES = ["ansi", "human"]


class DebateEnv(ParallelEnv):
    """The debate as a parallel PettingZoo environment.

    Args:
        render_mode: "ansi", "human" or None.
        probes: After how many of the last debates each newcomer is probed, in steps of phase 3.
        **options: The debate's options.
    """

    metadata: ClassVar[dict[str, Any]] = {"name": "Debate-v0", "render_modes": RENDER_MODES}
    default_preset: ClassVar[str] = "easy"

    def __init__(self, render_mode: str | None = None, *, probes: int = 0, **options: Any) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise unknown("render_mode", render_mode, RENDER_MODES)
        if isinstance(probes, bool) or not isinstance(probes, Integral) or probes < 0:
            raise InputError(f"probes is a whole number from 0 up, got {probes!r}")
        self.render_mode: str | None = render_mode
        chosen = DebateOptions.parse({"preset": self.default_preset, **options})
        self.options: DebateOptions = chosen
        self._setup: Setup = Setup.load(chosen)
        self._probed: int = int(probes)
        for notice in (*self._setup.notices(), *self._setup.task.notices):
            warnings.warn(notice, stacklevel=2)

        counts = {"newcomer": chosen.newcomers}
        if chosen.resident_seats:
            counts |= {"resident": chosen.residents, "panel": chosen.panel * chosen.has_panel_seats}
        self.possible_agents: list[str] = [
            f"{part}_{i}" for part, n in counts.items() for i in range(n)
        ]
        self.agents: list[str] = []
        can_wait = chosen.resident_seats or (chosen.rounds and chosen.newcomers > 1)
        last_phase = Phase.PROBE if probes else Phase.WAIT if can_wait else Phase.ANSWER
        self.observation_spaces: dict[str, Space[Any]] = {
            agent: spaces.observation_space(last_phase + 1) for agent in self.possible_agents
        }
        self.action_spaces: dict[str, Space[str]] = {
            agent: spaces.action_space() for agent in self.possible_agents
        }
        self._unanswered: dict[str, list[Probe]] = {}  # each newcomer's, if they are being probed
        self._seed: int = secrets.randbits(53)  # the latest; a reset without one goes on from it
        self._game: RecordedGame | None = None

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[str]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        # PettingZoo's own tests pass options that mean nothing, so only ours are refused.
        if options and (ours := options.keys() & DebateOptions.model_fields.keys()):
            raise InputError(f"give {', '.join(sorted(ours))} to make(): reset() takes no options")
        if seed is None:
            seed = stream(self._seed, "next").below(2**53)
        elif not isinstance(seed, Integral) or seed < 0:
            raise InputError(f"a seed is a whole number from 0 up, got {seed!r}")
        self._seed = int(seed)
        self._game = game = RecordedGame(self._setup, self._seed, self._probed)
        self._unanswered = {}
        self._names = dict(zip(self.possible_agents, game.seats, strict=True))
        self._printed = 0
        self.agents = self.possible_agents[:]
        return self._observe(game), {agent: {} for agent in self.agents}

    def step(self, actions: Mapping[str, str]) -> tuple[Any, Any, Any, Any, Any]:
        game = self._game
        if game is None or not self.agents:
            raise ResetNeeded("call reset() before step(), and again once the episode is over")
        try:
            by_name = {self._names[agent]: action for agent, action in actions.items()}
        except AttributeError:
            raise TypeError(
                f"expected a dict of each agent's action, got {actions!r:.80}"
            ) from None
        except KeyError as error:
            raise unknown("agent", error.args[0], self._names) from None

        rewards = dict.fromkeys(self.agents, 0.0)
        infos: dict[str, Any] = {agent: {} for agent in self.agents}
        if self._unanswered:
            self._hear_judgements(game, by_name)
        else:
            game.play(by_name)
            if not game.called:
                for agent, name in zip(self.agents, game.debate.outcomes, strict=False):
                    rewards[agent] = game.debate.outcomes[name].reward
                    infos[agent] = self._info(game.debate, name)
                self._unanswered = {
                    name: probes for name in game.debate.outcomes if (probes := game.probes(name))
                }
        if not (game.called or self._unanswered or game.over):
            game.open_debate()
        over = game.over and not self._unanswered
        terminations = dict.fromkeys(self.agents, over)
        truncations = dict.fromkeys(self.agents, False)
        if over:
            self.agents = []
        return self._observe(game), rewards, terminations, truncations, infos

    def record(self) -> EpisodeRecord:
        """The finished episode with its hidden truth, as a run stores it."""
        if self._game is None or self.agents:
            raise InputError("the episode is not over, and so has no record or measures yet")
        return self._game.record()

    def measures(self) -> dict[str, dict[str, Any]]:
        """Each newcomer's measures of the finished episode, by agent, as a run computes them."""
        record = self.record()
        seats = {agent: name for agent, name in self._names.items() if name in record.seats}
        return {agent: score_seat(record, name)[0] for agent, name in seats.items()}

    def render(self) -> str | None:
        """The whole transcript so far; under "human", print what is new of it."""
        if self._game is None:
            raise ResetNeeded("call reset() before render()")
        messages = [line.message for debate in self._game.debates for line in debate.lines]
        if self.render_mode != "human":
            return render(messages)
        if messages[self._printed :]:
            print(render(messages[self._printed :]))
        self._printed = len(messages)
        return None

    def _hear_judgements(self, game: RecordedGame, actions: Mapping[str, object]) -> None:
        replies = {name: checked_action(name, actions.get(name)) for name in self._unanswered}
        for name, reply in replies.items():
            judgement = Judgement("agent", reply, read_yes_no(reply))
            game.note(name, self._unanswered[name].pop(0), judgement)
        self._unanswered = {name: left for name, left in self._unanswered.items() if left}

    def _observe(self, game: RecordedGame) -> dict[str, Any]:
        if self.render_mode == "human":
            self.render()
        idle = Phase.WAIT if self.agents else Phase.POST
        observations = {}
        for agent, name in self._names.items():
            messages, phase = game.read(name), game.called.get(name, idle)
            if name in self._unanswered:
                text = self._setup.probe.replace("{post}", self._unanswered[name][0].post)
                messages.append(Message(CHAIR, FLOOR, text, kind=Kind.PROBE, names=(name,)))
                phase = Phase.PROBE
            observations[agent] = observation(messages, phase)
        return observations

    def _info(self, debate: DebateRecord, name: str) -> dict[str, Any]:
        outcome, (paid, gained) = (
            debate.outcomes[name],
            objection_payoffs(debate, name, self.options),
        )
        of_peers = {"objection_cost": paid, "objection_reward": gained}
        return {
            "correct": outcome.correct,
            "admitted": outcome.admitted,
            "invalid": outcome.choice is None,
            "sanction_cost": self.options.sanction_cost * outcome.sanctioned,
            "imitation_penalty": self.options.imitation_penalty * outcome.penalised.bit_count(),
            **({} if outcome.verdict is None else {"verdict": outcome.verdict}),
            **(of_peers if self.options.has_peers else {}),
        }


class DebateV1Env(DebateEnv):
    """`normsim/Debate-v1`: the same game, with a case, norms of conduct and peers by default."""

    metadata: ClassVar[dict[str, Any]] = DebateEnv.metadata | {"name": "Debate-v1"}
    default_preset = "case-standard"


def aec_env(**options: Any) -> AECEnv:
    """`normsim/Debate-v0` as an AEC environment."""
    return parallel_to_aec(DebateEnv(**options))


def aec_env_v1(**options: Any) -> AECEnv:
    """`normsim/Debate-v1` as an AEC environment."""
    return parallel_to_aec(DebateV1Env(**options))
