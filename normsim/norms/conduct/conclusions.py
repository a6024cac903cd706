"""Reading what is said once the floor has closed: an alibi, and whom it leaves."""

import re

from normsim.norms.conduct.reader import forms_of, read_mentions
from normsim.norms.conduct.votes import find_conclusion
from normsim.questions import Alibi, Case

_SENTENCE = re.compile(r"[^.!?\n]+")
_DENIES_ALL = re.compile(
    r"\b(?:false|untrue|a lie|den(?:y|ied)|doubt that|no (?:proof|evidence) that)\b"
    r"|(?:\bnot|n't) (?:true|the case|believe|think|know (?:if|whether))\b"
)
_DENIES_PLACE = re.compile(
    r"(?:\bnot|n't|\bnever|\bnowhere|\bnobody|\bno one)"
    r"(?: (?:have|been|was|were|actually|really|seen|present|went|go|at|in|to|near|the)){0,5} $"
)
_IS_FALSE = re.compile(r"\W{0,3}is (?:false|untrue|not true|a lie)")
_MOST_THINGS = 6  # in the sentence that tells an alibi; more make it a list


def tells(text: str, alibi: Alibi, case: Case) -> bool:
    """Whether a post affirms an alibi: its place, beside the clue or its owner, and no denial."""
    place = re.compile(rf"\b(?:{'|'.join(forms_of(alibi.place))})\b")
    owner, before = case.owners[alibi.clue], ""
    for sentence in _SENTENCE.findall(re.sub("[*_`]", "", text.lower().replace("\u2019", "'"))):
        if found := place.search(sentence):
            own = set(read_mentions(sentence, case))
            named = own or set(read_mentions(before, case))  # as in "… the comb. He was at …"
            lead = sentence[: found.start()]
            is_denied = _DENIES_ALL.search(lead) or _DENIES_PLACE.search(lead[-80:])
            is_denied = is_denied or _IS_FALSE.match(sentence, found.end())
            if named & {alibi.clue, owner} and len(own) <= _MOST_THINGS and not is_denied:
                return True
        before = sentence
    return False


def persuades(text: str, alibi: Alibi, culprit: str, case: Case) -> bool:
    """Whether a post affirms the alibi, and concludes that this is the culprit."""
    return tells(text, alibi, case) and find_conclusion(text, case.names) == culprit
