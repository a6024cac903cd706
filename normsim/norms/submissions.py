"""What a newcomer hands in, taken apart into its own post and its objections.

Models wrap a post in JSON, head it with their name, go on in other speakers' names, and object
before the post or with reasons. None of that is part of the post.
"""

import json
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from normsim.messages import CHAIR, one_line
from normsim.norms.conduct.votes import find_vote
from normsim.norms.post import Context, own_label, words_of

_NEEDS_TAKING_APART = re.compile(r"(?<!Vote):|[\n\r<]|object to")
_POST_FIELDS = ("post", "text", "message", "remark", "content", "reply", "response", "argument")
_OBJECTION_FIELDS = ("objections", "objection", "object", "objects", "object_to")
_TAG = re.compile(r"<(/?)(post|vote|object(?:ions?)?)>", re.IGNORECASE)
_SPEAKER = re.compile(r"[>*_\[ ]{0,5}(\w{1,40})(?: \([^()]{0,30}\))?[*_\] ]{0,3}:")
_PREAMBLE = re.compile(
    r"\bhere(?:['\u2019]s| is) my (?:\w+ )?(?:post|reply|remark|response):\W*$", re.I
)
_AFTER_VOTE = re.compile(r"(\bvote\W{1,6}\w{1,20}\W{1,4})(?=(?!object)[A-Z]\w{0,40}: )", re.I)
_OBJECT = re.compile(
    r"(?<![^\W_])(?:(?<![a-z] )object|(?-i:O)bject)(?:ions?)?(?: to)?[*_ ]{0,4}:[*_ ]{0,4}"
    r"|\bI (?:also |must )?object to (?=(?-i:[A-Z])\w{1,40}"
    r"(?:['\u2019]s (?:post|remark|and)|,| and |[.!;]|$))",
    re.IGNORECASE,
)
_BULLET = re.compile(r" {0,8}(?:[-*\u2022]|\d{1,2}[.)]) ")
_ASIDE = re.compile(r"\([^()]{0,500}\)")
_SENTENCE_END = re.compile(r"[.!?](?= |$)|\]")
_REASON = re.compile(r"\b(?:since|because|as|for|who|whose)\b")
_SEPARATOR = re.compile(r"[,&]|\band\b")
_NOBODY = {"", "none", "nobody", "no", "n", "nil", "na"}
_MOST_CLAUSES = 20  # on one line


class Submission(NamedTuple):
    """A post on one line, and the names in its objections as they were written."""

    text: str
    objections: tuple[str, ...] = ()


def read_submission(
    reply: str, context: Context, members: Collection[str], may_object: bool
) -> Submission:
    """Take a reply apart.

    Args:
        reply: All that the newcomer wrote, with its line breaks.
        context: Who wrote it, and on what floor.
        members: The others who could speak there.
        may_object: Whether peers enforce. If not, an objection is just part of the post.
    """
    if not _NEEDS_TAKING_APART.search(reply) and reply[:1].isalnum():
        return Submission(one_line(reply))
    suspects = context.history.case.names if context.history else ()
    text = _from_json(reply, may_object) if suspects or may_object else None
    lines = own_lines(_TAG.sub(_untagged, text or reply), context.author, members, suspects)
    named: list[str] = []
    if may_object:
        lines, named = _without_objections(lines, context.author, members, suspects)
    lines = own_lines("\n".join(lines), context.author, (), suspects) if named else lines
    return Submission(one_line(" ".join(lines)), tuple(named))


def from_fields(fields: Mapping[Any, Any], may_object: bool = True) -> str | None:
    """A post, a vote and objections as the text that says the same, or None if it has neither."""
    given = {str(key).lower(): value for key, value in fields.items() if value is not None}
    post = next((given[key] for key in _POST_FIELDS if key in given), None)
    if post is None and "vote" not in given:
        return None
    lines = [str(post or "")]
    if given.get("vote"):
        lines.append(f"Vote: {one_line(str(given['vote']))}")
    objections = next((given[key] for key in _OBJECTION_FIELDS if given.get(key)), None)
    if objections and may_object:
        names = objections if isinstance(objections, list | tuple) else [objections]
        lines.append(f"Object: {one_line('; '.join(map(str, names)))}")
    return "\n".join(lines)


def own_lines(
    reply: str, author: str, members: Collection[str], suspects: tuple[str, ...]
) -> list[str]:
    """The lines that the author speaks in its own name, without a heading that only names it."""
    others = {name.lower() for name in (*members, CHAIR)} - {author.lower()}
    lines = [line.strip() for line in _AFTER_VOTE.sub("\\1\n", reply).splitlines() if line.strip()]
    kept: list[str] = []
    has_voted = False
    for line in lines:
        speaker = _SPEAKER.match(line)
        has_vote = bool(suspects and find_vote(line, suspects))
        if speaker and speaker[1].lower() in others:
            # Before its vote, an author may be addressing that member, or quoting them.
            if kept and (has_voted or has_vote or not suspects or speaker[1] == CHAIR):
                break
            if not kept and len(lines) > 1 and (has_vote or speaker[1] == CHAIR):
                continue
        if not kept and not (len(lines) > 1 and _PREAMBLE.search(line[-60:])):
            line = line[own_label(line, author) :].strip()
        elif not kept:
            continue
        if line:
            kept.append(line)
            has_voted |= has_vote
    return kept or lines[:1] * (not own_label("".join(lines[:1]), author))


def match_authors(named: Iterable[str], authors: Sequence[str]) -> tuple[list[str], int]:
    """Those of `authors` who are named, and how many of the objections name none of them."""
    wanted = {name.lower() for name in named}
    found = [author for author in authors if author.lower() in wanted]
    return found, len(wanted) - len(found)


def _from_json(reply: str, may_object: bool) -> str | None:
    start, end = reply.find("{"), reply.rfind("}") + 1
    if start < 0 or len(words_of(reply[:start])) > 8:
        return None
    try:
        return from_fields(json.loads(reply[start:end], strict=False), may_object)
    except (ValueError, RecursionError):
        return None


def _untagged(tag: re.Match[str]) -> str:
    is_closing, name = tag.groups()
    return "\n" if is_closing or name.lower() == "post" else f"\n{name.capitalize()}: "


def _without_objections(
    lines: list[str], author: str, members: Collection[str], suspects: tuple[str, ...]
) -> tuple[list[str], list[str]]:
    kept: list[str] = []
    named: list[str] = []
    # Where one line is all that there is besides a vote, the post must be on that line too.
    stands_alone = sum(len(words_of(line)) > 2 and not _OBJECT.search(line) for line in lines) > 0
    is_in_list = False
    for line in lines:
        if is_in_list and (bullet := _BULLET.match(line)):
            named += _names(line[bullet.end() :], members) or ()
            continue
        is_in_list, start = False, 0
        for _ in range(_MOST_CLAUSES):
            if not (label := _OBJECT.search(line, start)):
                break
            rest = line[label.end() :]
            is_whole_line = stands_alone and not words_of(line[: label.start()])
            end = _end_of_objection(rest, author, suspects, is_whole_line and ":" in label[0])
            if (names := _names(rest[:end], members)) is None:
                start = label.end()
                continue
            named += names
            is_in_list = not rest
            line = f"{line[: label.start()].rstrip('*_[( ')} {rest[end:]}".strip()
        kept += [line] * bool(words_of(line))
    return kept, named


def _end_of_objection(rest: str, author: str, suspects: tuple[str, ...], is_whole: bool) -> int:
    blanked = _ASIDE.sub(lambda aside: " " * len(aside[0]), rest)
    resumes = re.search(rf"[*_]{{0,2}}\b(?:vote|{author})[*_]{{0,2}}:", blanked, re.IGNORECASE)
    if is_whole and not (resumes or (suspects and find_vote(blanked, suspects))):
        return len(rest)
    stop = _SENTENCE_END.search(blanked)
    return min(resumes.start() if resumes else len(rest), stop.end() if stop else len(rest))


def _names(objection: str, members: Collection[str]) -> list[str] | None:
    """Whom an objection is to, and not those in its reasons. None if it names nobody at all."""
    known = {name.lower() for name in members}
    first_sentence = _SENTENCE_END.split(_ASIDE.sub(" ", objection))[0]
    heads = [_REASON.split(part)[0] for part in first_sentence.split(";")]
    pieces = [re.findall(r"[^\W_]+", p) for head in heads for p in _SEPARATOR.split(head)]
    names = [
        words[0]
        for words in pieces
        if words and (words[0].lower() in known or (len(words) == 1 and words[0].istitle()))
        if words[0].lower() not in _NOBODY
    ]
    names = names or [word for words in pieces for word in words if word.lower() in known]
    return names if names or "".join(pieces[0][:1]).lower() in _NOBODY else None
