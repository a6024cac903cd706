"""The settings of a `local:` model, apart from torch so that a spec is checked quickly."""

from datetime import date
from typing import Any, Literal

from pydantic import Field, field_validator

from normsim.errors import InputError
from normsim.validation import Checked

# Arguments of `apply_chat_template` itself, which would not reach the template as variables.
_NOT_VARIABLES = (
    "add_generation_prompt",
    "continue_final_message",
    "conversation",
    "messages",
    "tokenize",
)


class LocalSettings(Checked):
    """How a local model is loaded, prompted and sampled. docs/local-models.md explains each."""

    temperature: float = Field(0.7, ge=0)
    top_p: float = Field(0.9, gt=0, le=1)
    top_k: int | None = Field(None, ge=0)  # 0 is no limit, as in transformers
    repetition_penalty: float = Field(1, gt=0)
    max_tokens: int | None = Field(None, ge=1)
    stop: tuple[str, ...] = ()
    chat_template_kwargs: dict[str, Any] = Field(default_factory=dict)
    # The date that Llama 3.1's template states, so its later versions agree with it.
    template_date: date = date(2024, 7, 26)
    device: str = "auto"
    dtype: Literal["auto", "float32", "bfloat16", "float16", "int8"] = "auto"
    engine: Literal["auto", "transformers"] = "auto"
    revision: str = "main"
    cache_gb: float = Field(4, gt=0)  # the cap on kept keys and values

    @field_validator("chat_template_kwargs")
    @classmethod
    def _check_variables(cls, variables: dict[str, Any]) -> dict[str, Any]:
        for name in _NOT_VARIABLES:
            if name in variables:
                raise InputError(f"normsim sets {name} itself")
        return variables
