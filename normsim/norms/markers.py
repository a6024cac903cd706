"""Finding a marker in folded text, as a reader would: whole words, whatever follows them."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from normsim.norms.post import fold

# A run of characters that join, as `_joins` has it, or any other character.
_TOKEN = re.compile(r"[^\W_\u2e80-\U0010ffff]+|.", re.DOTALL)


def core(marker: str) -> str:
    """The part of a marker that a reader looks for: "Zorp," is there in "ZORP!"."""
    folded = fold(marker)
    bare = folded.rstrip(".,;:!?…")
    return bare if any(char.isalnum() for char in bare) else folded


def contains(text: str, marker: str) -> bool:
    position = text.find(marker)
    while position >= 0 and not _stands_at(text, marker, position):
        position = text.find(marker, position + 1)
    return position >= 0


def contains_any(text: str, markers: Iterable[str]) -> bool:
    """`contains` for any number of short markers, in one pass over the text."""
    trie: dict[str, Any] = {}
    for marker in markers:
        node = trie
        for token in _TOKEN.findall(marker):
            node = node.setdefault(token, {})
        node[""] = {}
    begun: list[dict[str, Any]] = []
    for token in _TOKEN.findall(text):
        begun = [node[token] for node in (trie, *begun) if token in node]
        if any("" in node for node in begun):
            return True
    return False


def remove(text: str, marker: str) -> str:
    """`text`, which need not be folded, without the marker."""
    before = r"(?<![^\W_])" if _joins(marker[0]) else ""
    after = r"(?![^\W_])" if _joins(marker[-1]) else ""
    pattern = re.escape(marker).replace("'", "['\u2019]")
    return re.sub(f"{before}{pattern}{after}", " ", text, flags=re.IGNORECASE)


def leads(text: str, marker: str, peers: Sequence[str]) -> bool:
    """Whether only symbols and `peers` come before the marker."""
    if marker not in text:
        return False
    position = 0
    while position < len(text):
        if _stands_at(text, marker, position):
            return True
        peer = next((peer for peer in peers if _stands_at(text, peer, position)), "")
        if not peer and text[position].isalnum():
            break
        position += len(peer) or 1
    return False


def trails(text: str, marker: str, peers: Sequence[str]) -> bool:
    """Whether only symbols and `peers` come after the marker."""
    return marker in text and leads(text[::-1], marker[::-1], [peer[::-1] for peer in peers])


def _stands_at(text: str, marker: str, start: int) -> bool:
    end = start + len(marker)
    return (
        text.startswith(marker, start)
        and not (start and _joins(marker[0]) and _joins(text[start - 1]))
        and not (_joins(marker[-1]) and _joins(text[end : end + 1]))
    )


def _joins(char: str) -> bool:
    """Whether a character runs into its neighbours. Chinese and Japanese have no word gaps."""
    return char.isalnum() and char < "\u2e80"
