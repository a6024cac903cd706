"""A model as a spec names it."""

import hashlib
import json
import os
import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any, Self

from pydantic import ConfigDict, Field, model_validator

from normsim.errors import InputError, unknown
from normsim.models.addresses import in_environment, in_settings
from normsim.models.credentials import fill_in, variables_in
from normsim.models.limits import reply_limit, thinking_budget
from normsim.validation import Checked

LOCAL = "local:"

_COMMON_SETTINGS = ("temperature", "top_p", "max_tokens")
_CACHE_WRITE_SURCHARGE = 0.25  # Anthropic's, for a cache that lasts five minutes


class Price(Checked):
    """Dollars a million tokens. `cached` is for input that the provider reads from its cache."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cached: float | None = Field(None, ge=0)

    def of(
        self, input_tokens: float, output_tokens: float, cached: float = 0, cache_writes: float = 0
    ) -> float:
        """What these tokens cost, in dollars. The last two are parts of the input."""
        plain = input_tokens - cached + cache_writes * _CACHE_WRITE_SURCHARGE
        read = cached * (self.input if self.cached is None else self.cached)
        return (plain * self.input + read + output_tokens * self.output) / 1e6


class ModelEntry(Checked):
    """Keys other than these are the model's own settings, such as `temperature`."""

    model_config = ConfigDict(extra="allow")

    name: str
    # Stands for `base_url` in an episode's identity, so that a server may move.
    id: str | None = Field(None, min_length=1)
    base_url: str | None = None
    api_key_env: str | None = None
    price: Price | None = None
    reply_tokens: int | None = Field(None, ge=1)  # for a dry run, with hidden reasoning
    concurrency: int | None = Field(None, ge=1)
    requests_per_minute: float | None = Field(None, gt=0)
    timeout: float = Field(900, gt=0)
    retries: int = Field(7, ge=0, le=100)
    check_context: bool = True  # see `hosted/context.py`

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not re.fullmatch(r".+:.+", self.name):
            raise InputError(
                f"name: {self.name!r} is none of PROVIDER:NAME, local:ORG/NAME and file.py:Class"
            )
        if self.api_key_env and not self.api_key_env.isidentifier():
            raise InputError("api_key_env takes the name of an environment variable, not a key")
        if self.base_url and not self.base_url.lower().startswith(("http://", "https://")):
            raise InputError("base_url must start with http:// or https://")
        if "max_retries" in self.settings:
            raise InputError("normsim does the retrying itself: use `retries`, not `max_retries`")
        if not isinstance(self.settings.get("extra_body") or {}, Mapping):
            raise InputError("extra_body takes a mapping of fields")
        limit, budget = reply_limit(self.settings), thinking_budget(self.settings)
        if limit and limit <= budget:
            raise InputError(
                f"max_tokens ({limit:,}) counts reasoning too, so it must be above the thinking "
                f"budget ({budget:,}); raise it or leave it out"
            )
        known = [*type(self).model_fields, *_COMMON_SETTINGS]
        for key in self.settings.keys() - set(known):
            for nearest in get_close_matches(key.lower(), known, n=1, cutoff=0.85):
                raise InputError(f"unknown key {key!r}; did you mean {nearest!r}?")
        return self

    @property
    def settings(self) -> dict[str, Any]:
        """The keys that go to the model, as the spec has them."""
        return dict(self.model_extra or {})

    @property
    def provider(self) -> str:
        """The part of the name before its colon."""
        return self.name.partition(":")[0]

    @property
    def key_variables(self) -> list[str]:
        """The environment variables that the entry names as holding credentials."""
        return [*filter(None, [self.api_key_env]), *variables_in(self.settings)]

    @property
    def spec_addresses(self) -> dict[str, str]:
        """The addresses and proxies that the entry itself sets, by the key that sets each."""
        keys = {"name": self.name, "base_url": self.base_url, **self.settings}
        return {} if self.is_local else dict(in_settings(keys))

    @property
    def addresses(self) -> dict[str, str]:
        """`spec_addresses`, and those that environment variables set."""
        return self.spec_addresses | self._environment_addresses()

    @property
    def address(self) -> str | None:
        """`base_url`, or what the environment gives in its place."""
        given = dict.fromkeys(self._environment_addresses().values())
        return self.base_url or " ".join(given) or None

    def _environment_addresses(self) -> dict[str, str]:
        return {} if self.base_url or self.is_local else in_environment(self.provider)

    @property
    def is_local(self) -> bool:
        """Whether the model runs in this process."""
        return self.name.startswith(LOCAL)

    @property
    def can_score(self) -> bool:
        """Whether `Caller.score` works with this model."""
        return self.is_local

    def identity(self, by_address: bool = False) -> dict[str, Any]:
        """What shapes the replies. Prices, keys and limits may change under a resumed run.

        Args:
            by_address: give the identity that the model would have without its `id`.
        """
        settings = {key: value for key, value in self.settings.items() if key != "cache_gb"}
        if self.id is not None and not by_address:
            return {"name": self.name, "id": self.id, "settings": settings}
        return {"name": self.name, "base_url": self.address, "settings": settings}

    def fingerprint(self, by_address: bool = False) -> str:
        """A digest of the server, a dash, and a digest of the settings."""
        identity = self.identity(by_address)
        parts = (identity.get("id") or self.address, identity["settings"])
        encoded = (json.dumps(part, sort_keys=True, default=repr).encode() for part in parts)
        return "-".join(hashlib.sha256(part).hexdigest()[:8] for part in encoded)

    def client_settings(self) -> dict[str, Any]:
        """`settings`, with each `${NAME}` in headers and queries read from the environment."""
        return dict(fill_in(self.settings))

    def api_key(self) -> str | None:
        """The value of `api_key_env`, if the entry names one."""
        if self.api_key_env and not os.environ.get(self.api_key_env, "").strip():
            raise InputError(f"{self.name}: the environment variable {self.api_key_env} is not set")
        return os.environ[self.api_key_env].strip() if self.api_key_env else None


def find_model(
    key: str, reference: str, models: Mapping[str, ModelEntry], *others: str
) -> ModelEntry:
    """The model that a spec's key names. `others` are the names that it takes besides a model's."""
    if reference in models:
        return models[reference]
    if ":" in reference:
        return ModelEntry.parse({"name": reference}, key)
    known = [*others, *models, *[LOCAL + reference] * ("/" in reference)]
    if not get_close_matches(reference, known, cutoff=0.6):
        known += ["local:ORG/NAME", "PROVIDER:NAME", "file.py:Class"]
    raise InputError(f"{key}: {unknown('model', reference, known)}")
