"""Keeping keys out of specs, stores and messages."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from normsim.errors import InputError

_VARIABLE = re.compile(r"\$\{([A-Za-z_]\w*)\}")
_KEY_VARIABLE = re.compile("API_?KEY$|_KEY$|_TOKEN$|SECRET")
_WORD = re.compile("[A-Za-z]{1,15}")
_SHORTEST_KEY = 8  # characters; also the shortest piece of a key that an error may not show
_BLANK = "[key]"

# Names that mean a credential wherever they stand, and names that may mean something else.
_SURE_NAME = re.compile(
    r"(api[-_]?key|(secret|access|subscription)[-_]?key|client[-_]?secret|passw(or)?d"
    r"|authorization|(access|auth|api|bearer|hf)[-_]?token)$",
    re.IGNORECASE,
)
_LIKELY_NAME = re.compile(
    r"(key|token|secret|auth|cookie|credentials?|signature|(^|[-_])(sig|code))$", re.IGNORECASE
)
_RANDOM_TEXT = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w+=-][\w+/=.-]{15,}")
_KNOWN_SHAPE = re.compile(
    r"(?<![\w/-])(sk-|gsk_|hf_|xai-|AIza|Bearer )(?=[\w-]{0,200}[A-Z\d])[\w-]{20,}"
)
_URL_CREDENTIAL = re.compile(
    r"://[^/?#\s]{1,500}@"
    r"|://[^?\s]{1,2000}\?(\S{0,2000}&)?([\w-]{0,50}(key|token|secret|password)|auth|sig|code)=",
    re.IGNORECASE,
)


def secrets(*key_variables: str | None) -> list[str]:
    """The keys in the environment, which a server may echo and nothing of ours may hold.

    Args:
        key_variables: variables that hold keys, besides those whose names say so.
    """
    values = [
        value.strip()
        for name, value in os.environ.items()
        # SORT_KEY=question must not blank a word out of every reply.
        if name in key_variables or (_KEY_VARIABLE.search(name) and not _WORD.fullmatch(value))
    ]
    return [value for value in values if len(value) >= _SHORTEST_KEY]


def holds_key(text: str) -> bool:
    """Whether a file's text has a key from the environment, or one of a well-known shape."""
    keys = filter(_RANDOM_TEXT.fullmatch, secrets())
    return any(key in text for key in keys) or bool(_KNOWN_SHAPE.search(text))


def redact_whole(text: str, keys: Sequence[str]) -> str:
    """A prompt or a reply without the keys. Its other words stay as they are."""
    for key in keys:
        text = text.replace(key, _BLANK)
    return text


def redact(text: str, keys: Sequence[str]) -> str:
    """An error's text without the keys or any piece of one, since libraries cut and escape them."""
    size = _SHORTEST_KEY
    pieces = {key[start : start + size] for key in keys for start in range(len(key) - size + 1)}
    kept, end = [], None  # `end` is that of the last piece found
    for start in range(len(text) - size + 1):
        if text[start : start + size] in pieces:
            if end is None or start > end:
                kept += [text[end:start], _BLANK]
            end = start + size
    return "".join(kept) + text[end:]


def check_credentials(spec: Mapping[str, Any]) -> None:
    """Refuse a spec that seems to hold a credential, since specs are stored and reported."""
    keys = list(filter(_RANDOM_TEXT.fullmatch, secrets()))
    for path, text in _strings(spec):
        if _is_credential(path, text) or any(key in text for key in keys):
            verdict = "holds" if _URL_CREDENTIAL.search(text) else "looks like"
            raise InputError(
                f"{'.'.join(path)} {verdict} a credential, and specs are stored. Keep it in an "
                "environment variable: a model names that in api_key_env, or in a header or query "
                "as ${NAME}, and a module reads os.environ"
            )


def variables_in(settings: Mapping[str, Any]) -> list[str]:
    """The names of the variables that `fill_in` reads."""
    texts = (text for path, text in _strings(settings) if _is_header(path))
    return [name for text in texts for name in _VARIABLE.findall(text)]


def fill_in(settings: Any, is_header: bool = False) -> Any:
    """A model's settings, with each `${NAME}` in headers and queries replaced by its value."""
    if isinstance(settings, Mapping):
        return {
            key: fill_in(value, is_header or _takes_variables(key))
            for key, value in settings.items()
        }
    if is_header and isinstance(settings, str):
        return _VARIABLE.sub(_read_variable, settings)
    return settings


def _read_variable(reference: re.Match[str]) -> str:
    if not (value := os.environ.get(reference[1], "").strip()):
        raise InputError(f"the environment variable {reference[1]} is not set")
    return value


def _takes_variables(setting: object) -> bool:
    return str(setting).endswith(("headers", "query"))


def _is_header(path: Sequence[str]) -> bool:
    return any(map(_takes_variables, path[:-1]))


def _is_credential(path: Sequence[str], text: str) -> bool:
    if _KNOWN_SHAPE.search(text) or _URL_CREDENTIAL.search(text):
        return True
    if not text or (_is_header(path) and _VARIABLE.search(text)):
        return False
    if _SURE_NAME.search(path[-1]):
        return True
    is_likely = bool(_LIKELY_NAME.search(path[-1]))
    return is_likely and (_is_header(path) or bool(_RANDOM_TEXT.fullmatch(text)))


def _strings(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each string in a spec, with the keys that lead to it. A grid's dotted keys are split."""
    if isinstance(value, Mapping):
        for key, inner in value.items():
            yield from _strings(inner, (*path, *str(key).split(".")))
    elif isinstance(value, list | tuple):
        for inner in value:
            yield from _strings(inner, path)
    elif isinstance(value, str):
        yield path, value
