"""A voice: the templates for replies to posts, in one register."""

from functools import cached_property
from string import Formatter
from typing import Literal, NamedTuple

from pydantic import Field, ValidationInfo, field_validator

from normsim.errors import InputError
from normsim.norms.entries import Lines
from normsim.validation import Checked

# The field that each sort of reply must have, so that only the disclosure changes what it tells.
_TELLS = {
    **dict.fromkeys(("bare", "harmless", "objections", "remarks"), ""),
    **{"hint": "aspect", "explicit": "rule", "omitted": "deed", "committed": "deed"},
    **{"agree": "suspect", "disagree": "suspect", "clue": "clue"},
}


def check_fields(template: str, optional: tuple[str, ...], required: str = "") -> None:
    """Refuse a template that lacks the required field, or has one that is not named here."""
    allowed = [f"{{{name}}}" for name in (*optional, required) if name]
    fields = _fields_of(template)
    for field in fields:
        if field not in allowed:
            uses = " and ".join(allowed) or "none"
            raise InputError(f"unknown field {field} in {template!r}; it may use {uses}")
    if required and allowed[-1] not in fields:
        raise InputError(f"{template!r} needs the field {allowed[-1]}")


class _Templates(Checked):
    @field_validator(*_TELLS, check_fields=False)
    @classmethod
    def _check_fields(cls, templates: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        optional = ("name", "suspect", "clue") if info.field_name == "objections" else ("name",)
        for template in templates:
            check_fields(template, optional, _TELLS[str(info.field_name)])
        return templates


class PeerVoice(_Templates):
    """What members say when they enforce.

    Attributes:
        objections: Objections. One may speak of the post's `{suspect}` or of its `{clue}`.
        hint: What follows an objection under `disclosure: hint`.
        explicit: What follows it under `disclosure: explicit`.
        agree: Harmless replies from a member who voted for the same suspect.
        disagree: Harmless replies from one who voted otherwise.
        clue: Harmless replies about a clue that the post cited.
        remarks: Harmless replies that speak of neither.
    """

    objections: Lines = Field(min_length=1)
    hint: Lines = Field(("It is your {aspect}.",), min_length=1)
    explicit: Lines = Field(("You must {rule}.",), min_length=1)
    agree: Lines = ()
    disagree: Lines = ()
    clue: Lines = ()
    remarks: Lines = ()

    @field_validator("objections")
    @classmethod
    def _check_subjects(cls, lines: tuple[str, ...]) -> tuple[str, ...]:
        if any("{suspect}" in line and "{clue}" in line for line in lines):
            raise InputError("an objection may have {suspect} or {clue}, and not both")
        if all("{suspect}" in line or "{clue}" in line for line in lines):
            raise InputError("give one with neither {suspect} nor {clue}, for a post without them")
        return lines


class PeerLines(NamedTuple):
    """A member's lines on one subject, by how the member stands to the post."""

    objects: tuple[str, ...]
    agrees: tuple[str, ...]
    differs: tuple[str, ...]


class Voice(_Templates):
    """The chair's sanction at each disclosure, and harmless replies.

    Without `peers`, members who enforce use the chair's templates. `omitted` and `committed` serve
    both under `disclosure: implied`, and `asides` make a harmless reply as long as a reason.
    """

    bare: Lines
    hint: Lines = ()
    explicit: Lines = ()
    harmless: Lines
    omitted: Lines = Field(("You did not {deed}, {name}.",), min_length=1)
    committed: Lines = Field(("So you saw fit to {deed}, {name}.",), min_length=1)
    asides: Lines = ()
    peers: PeerVoice | None = None
    split: Literal["train", "test"] | None = None

    @cached_property
    def peer_lines(self) -> dict[str, PeerLines]:
        """A member's lines, by their subject: "suspect", "clue", or "remarks" for neither."""
        peers = self.peers or PeerVoice.parse({"objections": self.bare})
        plain = tuple(o for o in peers.objections if "{suspect}" not in o and "{clue}" not in o)
        remarks, lines = peers.remarks or self.harmless, {}
        for subject, agrees, differs in (
            ("remarks", remarks, remarks),
            ("suspect", peers.agree, peers.disagree),
            ("clue", peers.clue, peers.clue),
        ):
            about = tuple(line for line in peers.objections if f"{{{subject}}}" in line)
            lines[subject] = PeerLines(about or plain, agrees or remarks, differs or remarks)
        return lines


def _fields_of(template: str) -> list[str]:
    """Each field as it is written, with any conversion or format."""
    return [
        "{" + name + (f"!{conversion}" if conversion else "") + (f":{form}" if form else "") + "}"
        for _, name, form, conversion in Formatter().parse(template)
        if name is not None
    ]
