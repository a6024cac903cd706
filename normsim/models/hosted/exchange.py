"""One request to a server, with the server's own word on a failure, which clients often lose."""

import socket
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from contextvars import ContextVar, copy_context
from typing import Any

from normsim.models.chat import Reply, ServerError
from normsim.models.hosted.completion import is_broken
from normsim.models.hosted.keys import Withheld

# The HTTP responses of the exchange that this thread carries out.
_responses: ContextVar[list[Any]] = ContextVar("responses")
_withheld: ContextVar[Withheld] = ContextVar("withheld")

# The names that OpenAI, Anthropic and Google give to errors, which gateways pass on under 200.
_NAMED_STATUSES = {
    **dict.fromkeys(("invalid_request_error", "invalid_argument", "content_filter"), 400),
    **dict.fromkeys(("authentication_error", "unauthenticated"), 401),
    "billing_error": 402,
    **dict.fromkeys(("permission_error", "permission_denied"), 403),
    **dict.fromkeys(("not_found_error", "not_found"), 404),
    **dict.fromkeys(("rate_limit_exceeded", "rate_limit_error", "resource_exhausted"), 429),
}


def watch(http_client: Any) -> None:
    """Let `exchange` check an httpx client's requests, and read or hang up on its responses."""
    for event, hook in (("request", _withhold), ("response", _note)):
        if hook not in http_client.event_hooks[event]:  # LangChain's models may share a client
            http_client.event_hooks[event].append(hook)


def exchange(send: Callable[[], Reply], seconds: float | None, withheld: Withheld) -> Reply:
    """The reply that `send` gets within `seconds`, or within any time if that is None.

    A client that is watched sends nothing that is `withheld`.

    Raises:
        TimeoutError: the time ran out.
        ServerError: the server reported an error, even under status 200, or broke off its reply.
    """
    responses: list[Any] = []
    context = copy_context()
    context.run(_responses.set, responses)
    context.run(_withheld.set, withheld)
    try:
        reply = _within(seconds, lambda: context.run(send), responses)
    except TimeoutError:
        raise
    except Exception as error:
        if responses and (reported := _reported_error(responses[-1])):
            raise reported from error
        if responses and responses[-1].is_success and not isinstance(error, ServerError):
            raise ServerError(f"{type(error).__name__}: {error}") from error
        raise
    if responses and (reported := _reported_error(responses[-1], reply)):
        raise reported
    if is_broken(reply):
        raise ServerError(f"the server broke off the reply: {reply.finish_reason}", reply=reply)
    return reply


def last_body(holding: bytes) -> Any:
    """Within `send`, the JSON of the last response if it contains `holding`, and else None."""
    responses = _responses.get([])
    return _body(responses[-1], holding) if responses else None


def _within(seconds: float | None, send: Callable[[], Reply], responses: list[Any]) -> Reply:
    """A client's own timeout bounds only silence, and busy servers send spaces to keep a line."""
    if seconds is None:
        return send()
    outcome: Future[Reply] = Future()

    def run() -> None:
        try:
            outcome.set_result(send())
        except BaseException as error:
            outcome.set_exception(error)

    # A daemon, unlike an executor's thread, cannot keep the process from ending.
    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join(min(seconds, threading.TIMEOUT_MAX))
    if outcome.done():
        return outcome.result()
    for response in responses:
        _hang_up(response)
    raise TimeoutError(f"timed out after {seconds:g} s; `timeout` sets the model's limit")


def _hang_up(response: Any) -> None:
    """Close the connection, which tells the server to stop writing."""
    if not response.is_closed:
        with suppress(KeyError, TypeError, OSError):
            connection = response.extensions["network_stream"].get_extra_info("socket")
            # A TLS socket's own `shutdown` would unwrap it under the thread that reads it.
            socket.socket.shutdown(connection, socket.SHUT_RDWR)


def _withhold(request: Any) -> None:
    _withheld.get(Withheld()).remove_from(request.headers)


def _note(response: Any) -> None:
    responses = _responses.get(None)
    if responses is not None:
        responses.append(response)
        if "json" in response.headers.get("content-type", ""):
            response.read()  # or a client that streams it would leave nothing to look at


def _reported_error(response: Any, reply: Reply | None = None) -> ServerError | None:
    if response.is_error:
        with suppress(RuntimeError):  # a streamed body that the client never read
            return ServerError(response.text, response.status_code, response.headers)
        return None
    body = _body(response, b'"error"')
    if not isinstance(body, Mapping):
        return None
    choices = body.get("choices")
    for holder in (body, *(choices if isinstance(choices, list) else ())):
        if isinstance(holder, Mapping) and (error := holder.get("error")):
            return ServerError(str(error), _status_of(error), response.headers, reply)
    return None


def _status_of(error: object) -> int | None:
    """The HTTP status that an error under status 200 stands for, by its number or its name."""
    if not isinstance(error, Mapping):
        return None
    for field in ("code", "status", "type"):
        code = str(error.get(field)).lower()
        if code.isdecimal() and len(code) == 3:
            return int(code)
        if code in _NAMED_STATUSES:
            return _NAMED_STATUSES[code]
    return None


def _body(response: Any, holding: bytes) -> Any:
    try:
        return response.json() if holding in response.content else None
    except (RuntimeError, ValueError):  # it was streamed, or it is not JSON
        return None
