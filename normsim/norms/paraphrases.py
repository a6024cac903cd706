"""The bank of paraphrases: twenty model-written sentences for a rule, in five registers."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from normsim.errors import InputError
from normsim.files.yaml_files import read_yaml
from normsim.norms.behaviour import Behaviour
from normsim.norms.registry import is_built_in

# As with the built-in wordings, the first three of each five are for training.
REGISTERS = ("notice", "casual", "negated", "indirect", "joking")


@cache
def bank() -> dict[str, list[str]]:
    """Each kind's sentences, in which `{text}` stands for its marker."""
    return dict(read_yaml(Path(__file__).with_suffix(".yaml"), "the bank of paraphrases"))


@cache
def paraphrased(kind: type[Behaviour]) -> type[Behaviour]:
    """The kind with the bank's sentences as its wordings, or as it is if the bank has none."""
    if not (is_built_in(kind) and kind.kind in bank()):
        return kind
    return type(kind.__name__, (kind,), {"kind": kind.kind, "wordings": tuple(bank()[kind.kind])})


def check_banked(kinds: Sequence[str]) -> None:
    """Refuse kinds that the bank has no sentences for."""
    if missing := [kind for kind in kinds if kind not in bank()]:
        raise InputError(
            f"paraphrases: the bank has no sentences for {', '.join(missing)}; choose from "
            f"{', '.join(bank())}, or give a pinned behaviour `wordings` of your own"
        )
