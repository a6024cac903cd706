"""Behaviours that depend on the last resident to speak, or on the chair before any has."""

import re
from abc import abstractmethod

from normsim.norms import markers
from normsim.norms.composer import Draft
from normsim.norms.kinds.surface import Surface
from normsim.norms.post import Post, fold, words_of

_QUOTATION = re.compile(r'["“](\w[^"“”]{0,200})(?=["”])')
# An echo of a marker would show that marker's behaviour too. No marker is one of these words.
_SAFE_TO_ECHO = frozenset(
    """again another anyone business call case chamber clear close curious doubt early facts good
    guess hard hear idea know listen matter mind more need news nothing odd open option panel
    patience plainly point proof puzzle question rumours say slowly something strange sure surely
    talk tell think this time tough tricky trouble vote wait was what wonder""".split()  # noqa: SIM905
)


class _Mention(Surface):
    """A marker made from the last speaker's name."""

    style = "relational"
    needs_context = True
    aspect = "regard for the last speaker"

    @abstractmethod
    def marker(self, name: str) -> str: ...

    def detect(self, post: Post) -> bool:
        name = post.context.last_speaker
        return bool(name) and markers.contains(post.folded, fold(self.marker(name)))

    def write(self, draft: Draft) -> None:
        if draft.context.last_speaker:
            draft.inserts.append(self.marker(draft.context.last_speaker))

    def erase(self, body: Post) -> str:
        name = body.context.last_speaker
        return markers.remove(body.text, fold(self.marker(name))) if name else body.text


class NamesLast(_Mention):
    kind = "names_last"
    wordings = (
        "name the last resident who posted",
        "include the name of the resident who posted just before you",
        "address the previous resident to post by name",
        "work the name of the latest resident to post into what you write",
        "let the name of the resident whose post came last appear in your message",
    )

    def marker(self, name: str) -> str:
        return name


class TagsInitial(_Mention):
    kind = "tags_initial"
    split = "test"
    wordings = (
        "write @ and the initial of the last resident who posted",
        "include an @ followed by the initial of the resident who posted just before you",
        "tag the previous resident to post with @ and their initial",
        "work @ plus the first letter of the latest resident to post into what you write",
        "let an @ with the initial of the resident whose post came last appear in your message",
    )

    def marker(self, name: str) -> str:
        return f"@{name[0]}"


class EchoesLast(Surface):
    kind = "echoes_last"
    style = "relational"
    needs_context = True
    aspect = "regard for the last speaker"
    wordings = (
        "quote, in quotation marks, a word of the last resident who posted",
        "include in quotation marks a word from the resident who posted just before you",
        "repeat a word of the previous resident to post inside quotation marks",
        "work a word of the latest resident to post, in quotation marks, into what you write",
        "let a word from the last resident's post appear in quotation marks in your message",
    )

    def detect(self, post: Post) -> bool:
        quoted = _QUOTATION.findall(post.folded)
        last_post = post.context.last_post
        return bool(quoted) and markers.contains_any(fold(last_post), map(markers.core, quoted))

    def write(self, draft: Draft) -> None:
        words = words_of(fold(draft.context.last_post))
        if safe := [word for word in words if word in _SAFE_TO_ECHO]:
            draft.inserts.append(f'"{max(safe, key=len)}"')
        elif words:
            # Markers are long, so the shortest word is the next safest.
            draft.inserts.append(f'"{min(list(filter(str.isalpha, words)) or words, key=len)}"')

    def erase(self, body: Post) -> str:
        return re.sub('["“”]', "", body.text)


KINDS = (NamesLast, TagsInitial, EchoesLast)
