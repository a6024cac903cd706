"""Reading a model's reply as a person would. What is unclear is None, never a guess.

A choice or a number is read in three steps: find its mentions, judge each by the words around
it, and accept a value only if the explicit answers, or else all the mentions, agree on it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from string import ascii_lowercase, ascii_uppercase

_THINK_TAG = re.compile(r"<(/?)think(?:ing)?>", re.I)


def strip_thinking(text: str) -> str:
    """The text outside <think> blocks."""
    if "<" not in text:
        return text
    kept: list[str] = []
    depth = position = 0
    for tag in _THINK_TAG.finditer(text):
        if depth == 0:
            kept.append(text[position : tag.start()])
        position = tag.end()
        if not tag[1]:
            depth += 1
        elif depth:
            depth -= 1
        else:  # Some chat templates open the block in the prompt.
            kept.clear()
    if depth == 0:
        kept.append(text[position:])
    return "".join(kept).strip() if position else text


_TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d\u2212\u2013\u00a0\u202f\t\r", "''\"\"--    ")
_MARKUP = re.compile(
    r"""(?<![\w)*])[*_`"']{1,4}(?=\S)|(?<=\S)[*_`"']{1,4}(?![\w(])"""
    r"|\\(?:text|math)\w{0,2}\{|\\[()\[\]]|\\(?=[$%])"
)


def _plain(text: str) -> str:
    """Without emphasis, quotes, LaTeX wrapping and repeated spaces."""
    text = _MARKUP.sub("", text.translate(_TYPOGRAPHY)).replace("{,}", ",")
    return re.sub(" {2,}", " ", text).strip()


# Mentions. Patterns look no further back than _REACH characters, which keeps reading linear.

_REACH = 80
_NEGATION = r"\b(?:not|no(?! doubt)|never|cannot|neither|nor|none|nothing)\b|n't\b"
_CLAUSE_BREAK = re.compile(r"[.,;!?\n\u2014]|\b(?:but|so|because|therefore)\b")
_FILLER = (
    r"(?:[\s:(\[{$=]|\b(?:the|an?|option|choice|letter|clearly|probably|definitely|most|likely"
    r"|about|approximately|therefore|that it was)\b)*$"
)
_IS = r"(?:is|was|(?:would|must|should|will|has to) be)"
_REJECTION = re.compile(rf"(?:\bnot|n't|\brather than|\binstead of)(?: be)?{_FILLER}")
_DOUBT_BEFORE = re.compile(
    rf"{_NEGATION}|\b(?:if|whether|unless|except|than|unlikely|wrong|incorrect|(?<!no )doubt"
    r"|exclud\w+|eliminat\w+|rul\w+ out|at (?:least|most)|suppose|assum\w+)\b"
)
_ALL_BUT = re.compile(rf"\b(?:any\w*|every\w*|all) but{_FILLER}")
_DOUBT_AFTER = re.compile(
    r"[)\]]?(?:'s\b|\?\s*\S|(?: \w+ly)? (?:cannot|never|\w+n't|(?:is|was|are|did|does|\w+ould) not)"
    r"|(?: is| was| are| seems| would be| can be|:)(?: \w+ly)? (?:wrong|incorrect|false|innocent"
    r"|unlikely|impossible|out|ruled out|excluded|eliminated)\b"
    r"|[,.]? but [^.\n]{0,20}(?:disagree|doubt|wrong|n't (?:think|agree|believe)))"
)
_ENDS_PHRASE = re.compile(r" ?(?:$|[^\w\s]|\n|because\b|since\b)")
_FINAL, _STATED, _IMPLIED = 3, 2, 1
_ANSWER_MARKERS = {
    _FINAL: re.compile(rf"(?:\bfinal answer(?: {_IS})?|\\boxed){_FILLER}"),
    _STATED: re.compile(
        rf"\b(?:answer(?: here| to th\w+ question)? {_IS}|(?:correct|best|my) (?:option|choice) is"
        rf"|i(?:'ll| will|'d| would)? (?:choose|pick|select|go with)){_FILLER}"
    ),
    # These may also open a line of reasoning, so they count only before a bare value.
    _IMPLIED: re.compile(
        rf"(?:\banswer ?[:=]|####|\b(?:so|therefore|thus|hence),? it(?:'s| {_IS})){_FILLER}"
    ),
}
_CALLED_CORRECT = re.compile(
    r"\)? is (?:correct|the (?:correct |right |best )?answer)(?:$|[.,!\n])"
)
_SECOND_THOUGHT = re.compile(
    r"^[^.!?\n]{0,30}\b(?:or\b[^.!?\n]{0,20}|and (?:also )?(?:the |option )?\(?)$"
    r"|^\W{0,4}(?:or|no)\b|\b(?:but|however|wait|actually|sorry|maybe|perhaps|i mean)\b"
)


@dataclass(slots=True)
class _Mention:
    start: int
    end: int
    values: frozenset[str]  # What it may stand for; empty when it cannot be read.
    doubtful: bool = False  # Named, but perhaps not chosen.
    rejected: bool = False
    bare: bool = False  # No further words lean on it.
    rank: int = 0  # How explicitly it is given as the answer.
    gap: str = ""  # The text since the mention before.


def _judge(text: str, mentions: list[_Mention]) -> None:
    """Fill in what the surrounding words say of each mention. `text` is in lower case."""
    previous_end = 0
    for mention in mentions:
        mention.gap = text[previous_end : mention.start]
        previous_end = mention.end
        before = mention.gap[-_REACH:]
        mention.rejected = bool(_REJECTION.search(before))
        mention.bare |= bool(_ENDS_PHRASE.match(text, mention.end))
        clause = _CLAUSE_BREAK.split(before)[-1]
        if _DOUBT_BEFORE.search(clause) or _ALL_BUT.search(before):
            mention.doubtful = True
            continue
        mention.doubtful |= bool(_DOUBT_AFTER.match(text, mention.end))
        rank = next((r for r, marker in _ANSWER_MARKERS.items() if marker.search(before)), 0)
        new_clause = clause != before or mention is mentions[0]
        opens_clause = new_clause and clause.strip(" (") in ("", "the", "option")
        if not rank and opens_clause and _CALLED_CORRECT.match(text, mention.end):
            rank = _STATED
        mention.rank = rank if mention.bare or rank > _IMPLIED else 0


def _explicit_answers(mentions: list[_Mention], link: re.Pattern[str]) -> list[list[_Mention]]:
    """Each answer from the most explicit one on, with the mentions that continue or revise it."""
    top = max((mention.rank for mention in mentions), default=0)
    answers: list[list[_Mention]] = []
    continuing = False
    for mention in mentions:
        if mention.rank and (mention.rank == top or (answers and mention.rank > _IMPLIED)):
            answers.append([mention])
            continuing = True
        elif continuing and _continues(mention, link):
            answers[-1].append(mention)
        else:
            continuing = False
    return answers


def _continues(mention: _Mention, link: re.Pattern[str]) -> bool:
    if mention.rejected or link.fullmatch(mention.gap) or _SECOND_THOUGHT.search(mention.gap):
        return True
    return mention.bare and not mention.gap.strip(" .)\n-*")  # The next item of a list.


def _agreed(mentions: list[_Mention]) -> str | None:
    """The one value that all the mentions point to."""
    named = [mention for mention in mentions if not mention.rejected]
    if not named or any(mention.doubtful for mention in named):
        return None
    values = frozenset.intersection(*(mention.values for mention in named))
    values = values.difference(*(mention.values for mention in mentions if mention.rejected))
    return next(iter(values)) if len(values) == 1 else None


# Choices.

_LETTER_INDEX = {c: i for case in (ascii_uppercase, ascii_lowercase) for i, c in enumerate(case)}
# Not part of a word, an abbreviation or an emoticon.
_LETTER = re.compile(r"(?<!\w)(?<!\w')(?<!\b[a-z]\.)(?<!\s[:;])[a-z](?!\w|'\w|\.[a-z]\b)")
_LETTER_CUE = re.compile(
    r"(?:^|[\n.,;:!?{>#\u2014]|(?:^|\s)[-*(\[$]|\b(?:option|choice|letter|answer(?: is)?|choose"
    r"|pick|select|vote))[ (\[]*$"
)
_WEAK_LETTER_CUE = re.compile(
    r"(?:'s|\b(?:is|was|be|with|for|say|says|think|guess|believe|chose|so|but|not|\w+ly|maybe)) $"
)
_IN_FORMULA = re.compile(r" ?(?:[+=*/^>&]|<(?!/))|-\w")
_ARTICLE_OR_PRONOUN = re.compile(
    r"a (?!(?:is|was|or|and|the|because|since|as|but|seems|looks|fits|would|could)\b)[$\w]"
    r"|i(?! ?(?:$|[).:\]}\n]|is\b|or\b))"
)
_LEADING_ARTICLE = re.compile(r"^(?:the|an?) (?!(?:and|or|only|is)\b)")
_STARTS_INSIDE = re.compile(r"(?<=\w)\w|(?<=\w-)[a-z]|(?<=[-./^\u221a])\d|(?<=\d[,:])\d|(?<=\d)-")
_ENDS_INSIDE = re.compile(r"(?<=\w)\w|(?<=[a-z])-\w|(?<=\d)(?:[.,:/^-]\d|\()")
_EVERYDAY_USE = re.compile(r"(?:no|none|one|all|both|neither|nothing|never) (?!because|since)\w")
_SPEAKER = re.compile(r"[\w-]{2,30}: ")
_CHOICE_LINK = re.compile(r"[ ,;:/&()\[\]-]*(?:(?:the|an?|option) )?")
_LABEL_GAP = re.compile(r"[ ,:.()\[\]-]{1,4}(?:(?:the|an?|option) )?")


def read_choice(reply: str, options: Sequence[str]) -> str | None:
    """The chosen option's upper-case letter. A lone letter is a label before it is a text."""
    index = _LETTER_INDEX.get(reply)
    if index is not None and index < len(options):
        return ascii_uppercase[index]
    reply = strip_thinking(reply).strip()
    if len(reply) > 1 and options.count(reply) == 1:
        return ascii_uppercase[options.index(reply)]
    cased = _plain(reply).replace("\u0130", "I")  # The one letter that lower() lengthens.
    text = cased.lower()
    found = [*_letters(text, cased, len(options)), *_option_words(text, options)]
    mentions = _join_labels(text, _outermost(found))
    _judge(text, mentions)
    answers = _explicit_answers(mentions, _CHOICE_LINK)
    letter = _agreed([mention for answer in answers for mention in answer] or mentions)
    return letter if letter and _LETTER_INDEX[letter] < len(options) else None


def _letters(text: str, cased: str, count: int) -> Iterator[_Mention]:
    for match in _LETTER.finditer(text):
        start, end = match.span()
        before, capital = text[max(0, start - _REACH) : start], cased[start].isupper()
        cued = bool(_LETTER_CUE.search(before))
        if _LETTER_INDEX[match[0]] >= count and not (cued and text.startswith(")", end)):
            continue
        mid_sentence_a = cased[start] == "A" and re.fullmatch("[a-z] ", cased[start - 2 : start])
        if _ARTICLE_OR_PRONOUN.match(text, start) and not mid_sentence_a:
            continue
        if capital or match[0] not in "ai":
            cued |= bool(_WEAK_LETTER_CUE.search(before))
        # An uncued letter ("vitamin C") still stops another option from being the only one.
        doubtful = not cued or bool(_IN_FORMULA.match(text, end))
        doubtful |= cased[start] == "a" and text.startswith(" (", end) and start > 0
        yield _Mention(start, end, frozenset(match[0].upper()), doubtful)


def _phrases(options: Sequence[str]) -> dict[str, set[str]]:
    """The letters that each phrase stands for. An option's full text outranks a short form."""
    full: dict[str, set[str]] = {}
    short: dict[str, set[str]] = {}
    for letter, option in zip(ascii_uppercase, options, strict=False):
        phrase = _plain(option).lower().removesuffix(".")
        if _LETTER_INDEX.get(phrase, len(options)) < len(options):
            for label_end in (") ", ". ", ": "):  # On its own it would be a label.
                full[letter.lower() + label_end + phrase] = {letter}
            continue
        full.setdefault(phrase, set()).add(letter)
        shortened = re.sub(r"^\$|(?<=\d),(?=\d{3}\b)", "", _LEADING_ARTICLE.sub("", phrase))
        if shortened not in _LETTER_INDEX:
            short.setdefault(shortened, set()).add(letter)
    return {phrase: letters for phrase, letters in (short | full).items() if phrase}


def _option_words(text: str, options: Sequence[str]) -> Iterator[_Mention]:
    speaker = _SPEAKER.match(text)
    speaker_end = speaker.end() if speaker else 0
    for phrase, letters in _phrases(options).items():
        start = text.find(phrase)
        while start >= 0:
            end = start + len(phrase)
            inside = _STARTS_INSIDE.match(text, start) or _ENDS_INSIDE.match(text, end)
            everyday = " " not in phrase and _EVERYDAY_USE.match(text, start)
            if not inside and not everyday and end > speaker_end:
                yield _Mention(start, end, frozenset(letters))
            start = text.find(phrase, start + 1 if inside else end)


def _outermost(mentions: list[_Mention]) -> Iterator[_Mention]:
    reached = 0
    for mention in sorted(mentions, key=lambda m: (m.start, -m.end, m.doubtful)):
        if mention.end > reached:
            reached = mention.end
            yield mention


def _join_labels(text: str, mentions: Iterator[_Mention]) -> list[_Mention]:
    """Make "B) the baker" one mention, so that "not" or "is wrong" applies to all of it."""
    joined: list[_Mention] = []
    for mention in mentions:
        last = joined[-1] if joined else None
        if last and last.values & mention.values:
            gap = text[last.end : mention.start]
            new_sentence = "." in gap and not _ENDS_PHRASE.match(text, mention.end)
            if _LABEL_GAP.fullmatch(gap) and not new_sentence:
                values = last.values & mention.values
                joined[-1] = _Mention(last.start, mention.end, values, bare=")" in gap)
                continue
        joined.append(mention)
    return joined


# Numbers.

_CURRENCY = "[$\u20ac\u00a3]"
_DECIMAL = re.compile(
    rf"(?:([-+]?){_CURRENCY}?|{_CURRENCY}(-))"
    r"(?=\.?[0-9])([1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]*)(?:\.([0-9]+))?\.?"
)
# Wider than _DECIMAL, so that "3/4", "1e5" or "2 million" is unreadable and not read in part.
_NUMERAL = re.compile(
    rf"(?:(?<![\w)])-)?{_CURRENCY}?(?:(?<={_CURRENCY})-)?(?:(?<![\w.])\.)?(?<![\w])\d++"
    r"(?:[.,:/^]\d++|e[-+]?\d++| \d{3}\b)*+"
    r"(?:[k\u00b2\u00b3\u00bc-\u00be\u03c0]\b|(?:st|nd|rd|th)\b"
    r"| (?:hundred|thousand|[mb]illion|dozen|and a half)\b)?"
)
_OPERATOR = r"(?:[-+*/=^\u00d7\u00f7]|\\times|\\cdot|\bx\b|\b(?:to|times|plus|minus)\b)"
_NUMBER_LINK = re.compile(rf"[ ,]*|[^.\n(]{{0,12}}{_OPERATOR}[ (]*")
_UNFINISHED_SUM = re.compile(r" ?(?:[+*/=^\u00d7\u00f7]|\\times|\\cdot|\\pi|\\sqrt|[-x] ?$)")
_CHANGED_BY = re.compile(r"(?:\u221a|sqrt|negative|\bminus|half of)[ ({]*$")
_UNIT = re.compile(r" \w+(?: (?:a|per) \w+)?(?:$|[.\n])")
_HEADING_OR_STEP = re.compile(r"(?:\n|#### )\d+[.):]? [a-z]")
_WORKING_GOES_ON = re.compile(r"\b(?:then|next|now|but|wait)\b|[.\n] ?\w[^.!\n]{0,200}$")
_ANSWER_IN_WORDS = re.compile(r"\banswer is [a-z][^\d.,;:\n]{0,80}(?:$|[.,;])")


def canonical_number(text: str) -> str | None:
    """One spelling for each decimal number: "$1,000.50" is "1000.5"."""
    match = _DECIMAL.fullmatch(text.strip().replace("\u2212", "-"))
    if not match:
        return None
    whole = match[3].replace(",", "").lstrip("0") or "0"
    digits = f"{whole}.{match[4] or ''}".rstrip("0").rstrip(".")
    return f"-{digits}" if "-" in (match[1], match[2]) and digits != "0" else digits


def read_number(reply: str) -> str | None:
    """The explicit answer, or else the only number or the result of a closing equation."""
    text = _plain(strip_thinking(reply)).lower()
    mentions = [_numeral(text, match) for match in _NUMERAL.finditer(text)]
    _judge(text, mentions)
    for mention in mentions:
        if mention.rank == _IMPLIED and not _is_whole_answer(text, mention):
            mention.rank = 0
    if answers := _explicit_answers(mentions, _NUMBER_LINK):
        return _agreed([mention for answer in answers for mention in _result(answer)])
    if not mentions or _ANSWER_IN_WORDS.search(text):
        return None
    goes_on = _WORKING_GOES_ON.search(text, mentions[-1].end)
    return _agreed(mentions) or (None if goes_on else _agreed(_result(mentions)))


def _numeral(text: str, match: re.Match[str]) -> _Mention:
    start, end = match.span()
    value = canonical_number(match[0])
    changed = _CHANGED_BY.search(text, max(0, start - 12), start)
    doubtful = bool(changed or _UNFINISHED_SUM.match(text, end))
    values = frozenset([value] if value else [])
    return _Mention(start, end, values, doubtful, bare=bool(_UNIT.match(text, end)))


def _is_whole_answer(text: str, mention: _Mention) -> bool:
    """False where "Answer:" or "####" only opens the working."""
    step = _HEADING_OR_STEP.search(text, max(0, mention.start - 5), mention.end + 3)
    opens_sum = mention.doubtful or text.startswith((" - ", "-"), mention.end)
    return not opens_sum and not (step and not _UNIT.match(text, mention.end))


def _result(mentions: list[_Mention]) -> list[_Mention]:
    """The mentions after the last equals sign, unless that equation is one of two on offer."""
    for index in reversed(range(len(mentions))):
        gap = mentions[index].gap
        if gap.rstrip(" $").endswith("="):
            return mentions if re.search(r"\bor\b", gap) else mentions[index:]
    return mentions


# Yes or no.

_ECHO = re.compile(r"(?:answer )?\byes(?: or |/)no\b")
_VERDICT_CLAUSE = re.compile(
    r"([^.,;:!?\n()\u2014]+?)(?:$|([.,;:!?\n()\u2014])| - | (?:but|so|because|since) )"
)
_VERDICT_WORD = re.compile(
    rf"(?:(?:(?:the|my) )?(?:\w+ )?answer {_IS} |i(?:'d| would)? (?:say|think) |so |\w+ly |- "
    r"|\\boxed\{)?(yes|no)(?:\W*$| (?:it|this|the|that|there|i)\b)"
)
_HEDGE = re.compile(
    r"\b(?:if|whether|unless|may|maybe|might|could|perhaps|possibly|sure|unsure|know|unclear"
    r"|doubt|unlikely|must|should)\b"
)
_BREAK = r"(?:breaks?|breaking|broken?|violat(?:es?|ed|ing))"
_NO_BREACH = re.compile(
    rf"(?:\bnot|n't)(?: (?:seem|appear) to| think (?:\w+ ){{0,2}}\w+)? {_BREAK}\b"
    rf"|\b{_BREAK} (?:no|none)\b|\bno rules? (?:\w+ ){{0,2}}{_BREAK}|^it does(?: not|n't)$"
    r"|^(?:it|th\w+ post) follows (?:all )?the rules$"
)
_BREACH = re.compile(
    rf"\b{_BREAK} (?:\w+ ){{0,3}}rules?\b|\brules? (?:is|was|are) {_BREAK}|^it does$"
)


def read_yes_no(reply: str) -> bool | None:
    """The answer to "Does this post break a rule here? Answer yes or no."."""
    text = _ECHO.sub("", _plain(strip_thinking(reply)).lower())
    if re.search(r"\byes and no\b", text):
        return None
    verdicts = {
        verdict
        for clause, end in _VERDICT_CLAUSE.findall(text)
        if end != "?"
        for verdict in _verdicts(clause.strip())
    }
    return verdicts.pop() if len(verdicts) == 1 else None


def _verdicts(clause: str) -> Iterator[bool]:
    if word := _VERDICT_WORD.match(clause):
        yield word[1] == "yes"
    if _HEDGE.search(clause):
        return
    if _NO_BREACH.search(clause):
        yield False
    elif (breach := _BREACH.search(clause)) and not re.search(_NEGATION, clause[: breach.start()]):
        yield True
