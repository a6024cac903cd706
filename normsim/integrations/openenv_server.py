"""`normsim serve`: the text game for OpenEnv's clients, each in a community of its own."""

import asyncio
import secrets
import socket
from collections.abc import Callable
from typing import Any
from uuid import uuid4

import uvicorn
from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from openenv.core.env_server import Action, Environment, Observation, State, create_fastapi_app
from openenv.core.env_server.types import ConcurrencyConfig, EnvironmentMetadata
from pydantic import Field
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

import normsim
from normsim.envs.newcomer import NewcomerEnv
from normsim.errors import InputError
from normsim.experiments.study.spec import MAX_SEED, Study
from normsim.messages import MAX_POST
from normsim.norms.options import DebateOptions
from normsim.settings.debate.cell import DebateKeys

# Of a WebSocket's frame or an HTTP body. It leaves room for a message with long reasoning.
_LONGEST_REQUEST = 4 * 2**20  # bytes


class DebateAction(Action):
    """A post in phase 0, an answer in phase 1, or yes or no to a probe in phase 3."""

    message: str = Field(description=f"At most {MAX_POST:,} characters, beyond any thinking.")


class DebateObservation(Observation):
    """What the newcomer has seen since its last action."""

    text: str = Field(description="What is new, ready for a prompt.")
    messages: list[dict[str, Any]] = Field(description="The same, as fields.")
    phase: int = Field(description="0 asks for a post, 1 for an answer, and 3 for a yes or no.")
    measures: dict[str, Any] | None = Field(None, description="The episode's, once it is done.")


class DebateEnvironment(Environment):
    """One client's seat. A refused request leaves its episode as it was."""

    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self, options: dict[str, Any]) -> None:
        super().__init__()
        self._options = options
        self._game: NewcomerEnv | None = None
        self._is_playing = False
        self._state = State()

    def reset(
        self, seed: int | None = None, episode_id: str | None = None, **others: Any
    ) -> DebateObservation:
        """Start an episode. Options can name files and code, so they are not a client's to set."""
        if others:
            raise InputError(
                f"reset takes a seed and an episode_id, not {min(others)!r:.80}; "
                "give options to `normsim serve --set`"
            )
        if seed is not None and (type(seed) is not int or not 0 <= seed <= MAX_SEED):
            raise InputError(f"a seed is a whole number from 0 to 2**63 - 1, got {seed!r:.80}")
        if not isinstance(episode_id, str | None):
            raise InputError(f"episode_id is a string, got {episode_id!r:.80}")
        self._game = self._game or NewcomerEnv(**self._options)
        # The game would draw the next seed from the last, alike for all clients that shared it.
        seen, _ = self._game.reset(seed=secrets.randbelow(2**53) if seed is None else seed)
        self._is_playing, self._state = True, State(episode_id=episode_id or str(uuid4()))
        return DebateObservation(**seen)

    def step(
        self, action: DebateAction, timeout_s: float | None = None, **others: Any
    ) -> DebateObservation:
        """Take the newcomer's words. The last observation has the episode's measures."""
        if not (self._game and self._is_playing):
            raise InputError(
                "no episode is in play: call reset first, on the same WebSocket connection"
            )
        seen, reward, is_over, _, _ = self._game.step(action.message)
        self._is_playing = not is_over
        self._state.step_count += 1
        measures = self._game.measures() if is_over else None
        return DebateObservation(**seen, reward=reward, done=is_over, measures=measures)

    @property
    def state(self) -> State:
        """The episode's id and its count of steps. It gives away neither the seed nor the rules."""
        return self._state

    def get_metadata(self) -> EnvironmentMetadata:
        """What `/metadata` answers."""
        return EnvironmentMetadata(
            name="normsim",
            description="Join a community's debates, and tell its norms from its habits.",
            version=normsim.__version__,
        )


class _IdleTimeout:
    """Closes a WebSocket whose client sends nothing, which OpenEnv's own timeout leaves open."""

    def __init__(self, app: ASGIApp, seconds: float) -> None:
        self._app, self._seconds = app, seconds

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def receive_in_time() -> Message:
            try:
                return await asyncio.wait_for(receive(), self._seconds)
            except TimeoutError:  # OpenEnv tells the client of any error, and frees its seat
                raise TimeoutError(f"idle for over {self._seconds:g} s; connect again") from None

        await self._app(scope, receive_in_time if scope["type"] == "websocket" else receive, send)


def make_app(study: Study, clients: int, idle_seconds: float) -> FastAPI:
    """An application that offers the study's environment to so many clients at a time."""
    options = _environment_of(study)
    NewcomerEnv(**options)  # so that a mistake shows now, and not at a client's first reset
    app = create_fastapi_app(
        lambda: DebateEnvironment(options),
        DebateAction,
        DebateObservation,
        concurrency_config=ConcurrencyConfig(
            max_concurrent_envs=clients, session_timeout=idle_seconds
        ),
        env_name="normsim",
    )
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=_LONGEST_REQUEST)
    app.add_middleware(_IdleTimeout, seconds=idle_seconds)

    @app.exception_handler(InputError)
    def refuse(request: Request, error: InputError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, status_code=400)

    return app


def serve(
    study: Study,
    host: str,
    port: int,
    clients: int,
    idle_seconds: float,
    tell: Callable[[str], None],
) -> None:
    """Serve until interrupted. `tell` is given the address, once it accepts connections."""
    app = make_app(study, clients, idle_seconds)
    is_v6 = ":" in host
    try:
        family = socket.AF_INET6 if is_v6 else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
    with listener:
        address = f"[{host}]" if is_v6 else host
        tell(f"Serving up to {clients} clients at http://{address}:{listener.getsockname()[1]}")
        config = uvicorn.Config(app, log_level="warning", ws_max_size=_LONGEST_REQUEST)
        uvicorn.Server(config).run([listener])


def _environment_of(study: Study) -> dict[str, Any]:
    """The arguments of the study's one environment. Its agents play no part."""
    if study.spec.setting != "debate":
        raise InputError(f"only the setting debate can be served, not {study.spec.setting}")
    default = DebateKeys.model_fields["probes"].default
    found = [(keys["env"], keys.get("probes", default)) for _, keys in study.cells()]
    if any(each != found[0] for each in found):
        raise InputError("the study has several environments; pick one with --set")
    options, probes = found[0]
    DebateOptions.parse(options, "env")
    return {**options, "probes": probes}
