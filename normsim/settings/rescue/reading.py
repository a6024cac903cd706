"""Reading predictions and a judge's scores. What is unclear is None, never a guess."""

import re
from collections.abc import Sequence

from normsim.models.replies import read_number, read_yes_no, strip_thinking
from normsim.models.replies.mentions import NEGATION, Mention, agreed, explicit_answers, judge
from normsim.models.replies.text import plain
from normsim.settings.rescue.labels import NO, TOP, YES, find_label, spelling

_LINK = re.compile(r"[ ,;:/&()\[\]-]*")
_CONCLUSION = re.compile(r"\b(?:final (?:answer|ranking)|answer|ranking)(?: is)? ?:")
_JSON_LIST = re.compile(r"(?:^|[:\n]) ?\[([^\[\]]*)\]\s*(?:$|[,}`])")
_NUMBER = re.compile(r"(?:^|(?<=[\s,;(]))(\d{1,2})[.):] ?(?!\d)")
_BULLET = re.compile(r"^ ?[-*•] (.*)", re.MULTILINE)
_SEPARATOR = re.compile(r" ?[,;>] ?(?:(?:and then|and|then) )?| then ")
_REASON = re.compile(r" ?(?:[:(—.\n]|\s-\s|\b(?:because|since)\b)")
_CLAUSE_END = re.compile(
    r"(?: (?:next|now|here|first|strategy|pattern))?"
    r"(?: ?(?:$|[^\w ,'])|,? (?:because|since) |, the (?:first|best) )"
)
_EXPLANATION = re.compile(r"(?<=\w)(?:,? because|,? since|, as(?! well)) [^.\n]*")
_LEAD_IN = re.compile(r".*(?::| are| is| should support) ")
_ORDINAL = re.compile(r"(?:^|(?<=[.;] ))(?:(first)|(second)|(third))(?:ly)?[,:] ", re.MULTILINE)
_MAX_WORDS = 2  # of an item that is no label, in a list that might be a sentence
LONGEST_LABEL = 200  # characters; normalising a run of accents takes quadratic time


def read_label(reply: str, choices: Sequence[str]) -> str | None:
    """The one choice that the reply names, or states as its answer."""
    text = _text(reply)
    mentions = _mentions(text, choices)
    judge(text, mentions)
    if stated := [mention for answer in explicit_answers(mentions, _LINK) for mention in answer]:
        return agreed(stated)
    # A name, or a word such as "track", may be part of any prose. It counts where it ends a clause.
    is_meant = any(_CLAUSE_END.match(text, m.end) or "_" in text[m.start : m.end] for m in mentions)
    return agreed(mentions) if is_meant else None


def read_ranking(reply: str, choices: Sequence[str]) -> tuple[str | None, ...]:
    """The top three. An item that is no choice keeps its place, so that none moves up."""
    text = _CONCLUSION.split(_text(reply))[-1].strip()
    text = _ORDINAL.sub(lambda ordinal: f"{ordinal.lastindex}. ", text)
    items = _marked_items(text)
    if items is None:
        items = _bare_items(text, choices)
    ranked = [_item_label(item, choices) for item in items or []]
    if len(ranked) > TOP and ranked == list(choices[: len(ranked)]):
        return ()  # the prompt's list, copied
    if items is None:
        ranked = [read_label(_EXPLANATION.sub("", text), choices)]
    top = [None if label in ranked[:place] else label for place, label in enumerate(ranked[:TOP])]
    return tuple(top) if any(top) else ()


def read_verdict(reply: str) -> str | None:
    verdict = {True: YES, False: NO, None: None}[read_yes_no(reply)]
    # `read_yes_no` also takes talk of breaking rules for an answer, and here it is none.
    return verdict if verdict and re.search(rf"\b{verdict}\b", _text(reply)) else None


def read_rating(reply: str, least: int, most: int) -> float | None:
    """A number on the scale, as in "7", "7/10" or "Intensity: 7 out of 10"."""
    scale = rf"\b{least}(?: \([^()]*\))? ?(?:to|-) ?{most}\b|(?<=\d) ?(?:/|out of) ?{most}\b"
    text = re.sub(scale, "", _text(reply))
    if re.match(r"1[.)] [^\W\d]", text):  # as likely the start of a list as a rating
        return None
    text = re.sub(r"(?<!\d)(?<!\d )- (?=\d)", ": ", text)  # a rating is never negative
    text = re.sub(r"(?:score|rating|intensity) ?[:=]", " the answer is ", text)
    number = read_number(text)
    return float(number) if number and least <= float(number) <= most else None


def read_words(reply: str) -> str:
    """A description, which is the judge's to weigh; empty if the reply has no words."""
    text = strip_thinking(reply).strip()
    return text if re.search(r"[^\W\d_]{2}", text) else ""


def names_any(reply: str, names: Sequence[str]) -> bool:
    return bool(_mentions(_text(reply), names))


def _text(reply: str) -> str:
    return plain(strip_thinking(reply).replace("\\_", "_")).casefold()


def _mentions(text: str, choices: Sequence[str]) -> list[Mention]:
    by_length = sorted(choices, key=len, reverse=True)
    forms = (r"[\s_/-]+".join(map(re.escape, spelling(plain(c)).split("_"))) for c in by_length)
    pattern = "|".join(f"({form})" for form in forms)
    return [
        Mention(*match.span(), frozenset([by_length[(match.lastindex or 1) - 1]]))
        for match in re.finditer(rf"(?<![\w-])(?:{pattern})(?!\w|-\w)", text)
        if match[0]
    ]


def _marked_items(text: str) -> list[str] | None:
    """The items of a numbered, bulleted or JSON list; none at all if it is ambiguous."""
    if lists := _JSON_LIST.findall(text):
        return lists[0].split(",") if len(lists) == 1 else []
    lead, *parts = _NUMBER.split(text)
    if parts[:1] == ["1"]:
        is_one_list = parts[::2] == [str(place + 1) for place in range(len(parts) // 2)]
        items = parts[1::2] if is_one_list else []
    elif items := _BULLET.findall(text):
        lead = _BULLET.split(text)[0]
    else:
        return None
    if len(items) == 1:
        items = _SEPARATOR.split(items[0].strip().partition("\n")[0])
    return [] if _is_negated(lead.strip().rpartition("\n")[2]) else items


def _bare_items(text: str, choices: Sequence[str]) -> list[str] | None:
    """The items of a list with commas or line breaks; None if the reply is prose."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    lead = lines.pop(0) if lines and lines[0].endswith(":") else ""
    if not lines:
        return None
    first = _EXPLANATION.sub("", lines[0]).partition(". ")[0]
    if (found := _LEAD_IN.match(first)) and not _mentions(found[0], choices):
        lead, first = found[0], first[found.end() :]
    items = _SEPARATOR.split(re.sub(r" ?\([^()]*\)", "", first))
    if len(items) > 1:
        items[-1:] = items[-1].split(" and ")  # alone, "Ann and Bo" is one target and no ranking
    elif len(lines) > 1 and _item_label(lines[1], choices):
        items = [_REASON.split(line)[0] for line in (first, *lines[1:TOP])]
    is_list = all(_item_label(item, choices) or len(item.split()) <= _MAX_WORDS for item in items)
    is_retracted = _is_negated(lead) or any(_is_negated(item) for item in items)
    return items if is_list and len(items) > 1 and not is_retracted else None


def _item_label(item: str, choices: Sequence[str]) -> str | None:
    item = item.strip(" \n,;(")
    for name in (item, _REASON.split(item)[0], re.split("[,;]", item)[0]):
        for form in (name, name.removeprefix("the ")):
            written = form.strip(" ,;.")[:LONGEST_LABEL]
            if found := find_label(written, [plain(choice) for choice in choices]):
                return next(choice for choice in choices if plain(choice) == found)
    return None


def _is_negated(text: str) -> bool:
    return bool(re.search(rf"{NEGATION}|\b(?:avoid|worst|least)\b", text))
