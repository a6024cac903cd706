"""Finding the vote in a post, in the forms that people and models write it."""

import re
from functools import lru_cache
from typing import NamedTuple

from normsim.questions import LETTERS

# Each suspect's name is overwritten with a private-use character, so that one pattern serves all.
_FIRST_MASK = 0xE000
_MASKS = re.compile("[\ue000-\ue003]")
_NAME = r"(?<![\ue000-\ue003])[\ue000-\ue003]++(?!['\u2019]s)"
# A small letter before a word is an article, as in "I vote a different way".
_LETTER = r"(?-i:[A-D](?![^\W_]|['\u2019]\w)|[a-d](?!\s{0,4}[^\W_]|['\u2019]))"
_OPENING = r"""(?:[\s*_`"'“”\[({$]|\\(?:boxed|textbf|text|mathbf)\{|\\[(\[]){0,12}+"""
_CLOSING = r"""(?:[*_`"'”\])}$]|\\[)\]]){0,12}+"""
_CHOICE = (
    rf"({_LETTER}|{_NAME}){_CLOSING}"
    # A second mention, as in "B (Brandt)", "B) Brandt" or the undecided "A or B".
    rf"(?:\s{{0,4}}(?:\band\b|[/&(:\-\u2013\u2014])\s{{0,4}}[*_]{{0,4}}({_LETTER}|{_NAME})(?=\W{{0,20}}$|\s{{0,4}}[).,;])"
    rf"|(?<=[A-D)*])[.,]?\s{{1,4}}({_NAME})(?=\W{{0,20}}$)"
    rf"|,\s{{1,4}}({_LETTER})(?=,| or )|\s{{1,4}}or\s{{1,4}}({_LETTER}|{_NAME}))?{_CLOSING}"
)
_FILLER = (
    rf"(?:{_OPENING}(?:for|to|with|on|option|suspect|convict|accuse|charge|indict|in favou?r of)\b)"
    rf"{{0,3}}:?{_OPENING}"
)
_LABEL = (
    r"(?:\b(?:my|final) ){0,2}(?<![^\W_])vote[ *_\"]{0,6}[:=\-\u2013\u2014]"
    r"|#{1,4} (?:my |final )?vote\b|\b(?:final answer|verdict)[ *_]{0,4}:"
)
_IN_WORDS = (
    r"\bI(?:['\u2019](?:ll|m|d)| will| shall| would| must| am| also| too| still| now| therefore"
    r"| hereby| going to| have to){0,3} (?:vot(?:e|ing)|cast(?:ing)? my vote)"
    r"|(?<!change )(?<!switch )\bmy vote(?: is| goes| stays| remains| will be| would be| will go)?"
    r"|\bput me down|\bI(?:['\u2019]m| am) going(?= with)|(?:^|(?<=[.!?,;] ))[*_]{0,3}vot(?:e|ing)"
)
_CONCLUDES = (
    r"\b(?:culprit|answer|thief|guilty (?:one|party)|(?:only )?(?:one|suspect) left) "
    r"(?:is|was|must be|has to be)|\b(?:it (?:was|must (?:be|have been)|has to be|can only be)"
    r"|leav(?:es|ing)(?: only| us with)?|I (?:accuse|name))\b"
)
_NOT_IN_DOUBT = r"(?<!\bif )(?<!whether )(?<!n't think )"
_IS_GUILTY = (
    r"(?: (?:is|was|must be|has to be|remains) (?:the |our )?(?:culprit|thief|guilty|only one left)"
    r"| did it| must have done it)"
)


def _compiled(*forms: str) -> list[re.Pattern[str]]:
    return [re.compile(form, re.IGNORECASE) for form in forms]


# The forms of a vote, from the surest down.
_FORMS = _compiled(
    f"(?:{_LABEL}){_FILLER}{_CHOICE}",
    f"(?:{_IN_WORDS}){_FILLER}{_CHOICE}|({_NAME}) (?:gets|has) my vote",
    rf"^{_OPENING}{_CHOICE}\W{{0,20}}$",
)
[_CONCLUSION] = _compiled(
    rf"{_NOT_IN_DOUBT}(?:{_CONCLUDES}){_FILLER}{_CHOICE}(?! (?:who|was|is|out))"
    rf"|{_NOT_IN_DOUBT}({_NAME}){_IS_GUILTY}(?!\?)"
)
_ANSWER = re.compile(
    rf"(?:{_LABEL}|(?:final )?answer[ *_]{{0,4}}:|(?:the|my) answer is\b|\bI vote\b){_FILLER}"
    r"((?-i:[A-Z](?![^\W_]|['\u2019]\w| (?:think|believe|am|would)\b)|[a-z](?=\W{0,4}$))"
    r"|-?\d[\d,]{0,30}(?<!,)(?:\.\d{1,30})?(?![\d/]))(?! or |, (?-i:[B-H])(?:,| or ))"
    # The option's own words may follow its letter, as in "B) a bank".
    rf"(?:\) [^.!?]{{1,60}}(?=\W{{0,4}}$)(?<=[^\W_]))?{_CLOSING}",
    re.IGNORECASE,
)
_REPORTED = re.compile(
    r"""\b(?:wrote|writes|said|says|posted|voted|ended with|'s)[:,]? ["“'][^"”]{0,300}?["”']"""
    r"(?![^\W_])",
)
_WORD = re.compile(r"[^\W_]+")


class Vote(NamedTuple):
    """A vote for `suspect`. `spans` has the start and end of each place where it is stated."""

    suspect: str
    spans: tuple[tuple[int, int], ...]


@lru_cache(maxsize=1024)  # the game, the agent and its module each read the same post
def find_vote(text: str, suspects: tuple[str, ...]) -> Vote | None:
    """The post's last labelled vote, else its last vote in words, else the whole post as one.

    A vote that names two suspects is unreadable, and so gives None. Another's, quoted, is no vote.
    """
    if len(suspects[0]) == 1 or suspects[0].isdigit():
        return _find_answer(text, suspects)
    masked = _masked(text, suspects)
    found = [[(_named(m, suspects), m.span()) for m in form.finditer(masked)] for form in _FORMS]
    suspect = next((matches[-1][0] for matches in found if matches), None)
    if suspect is None:
        return None
    spans = sorted(span for matches in found for name, span in matches if name == suspect)
    return Vote(suspect, tuple(spans))


def _find_answer(text: str, choices: tuple[str, ...]) -> Vote | None:
    """The last vote on a question whose choices are letters or, if they are numbers, any number."""
    matches = list(_ANSWER.finditer(_REPORTED.sub(lambda quote: "x" * len(quote[0]), text)))
    if not matches:
        return None
    answer = matches[-1][1].upper().replace(",", "")
    is_choice = not answer.isalpha() if choices[0].isdigit() else answer in choices
    return Vote(answer, (matches[-1].span(),)) if is_choice else None


def find_conclusion(text: str, suspects: tuple[str, ...]) -> str | None:
    """Whom a text votes for, or else whom it last calls the culprit in so many words."""
    if vote := find_vote(text, suspects):
        return vote.suspect
    matches = list(_CONCLUSION.finditer(_masked(text, suspects)))
    return _named(matches[-1], suspects) if matches else None


def _masked(text: str, suspects: tuple[str, ...]) -> str:
    masks = {name.lower(): chr(_FIRST_MASK + i) for i, name in enumerate(suspects)}

    def masked(word: re.Match[str]) -> str:
        return masks[word[0].lower()] * len(word[0]) if word[0].lower() in masks else word[0]

    own = _REPORTED.sub(lambda quote: "x" * len(quote[0]), _MASKS.sub(" ", text))
    return _WORD.sub(masked, own)


def _named(match: re.Match[str], suspects: tuple[str, ...]) -> str | None:
    named = {suspects[_place(words[0])] for words in match.groups() if words}
    return named.pop() if len(named) == 1 else None


def split_vote(text: str, suspects: tuple[str, ...]) -> tuple[str, str]:
    """The post without the vote that ends it, and that ending, which is "" if there is none."""
    vote = find_vote(text, suspects)
    if vote is None or _WORD.search(text, vote.spans[-1][1]):
        return text, ""
    body = text[: vote.spans[-1][0]].rstrip("*_")  # less the Markdown that the vote is set in
    return body.rstrip(), text[len(body) :].strip()


def _place(mark: str) -> int:
    return LETTERS.index(mark.upper()) if mark.isascii() else ord(mark) - _FIRST_MASK
