"""Each kind of conduct's precision and recall, on replies that were written without the reader.

python -m benchmarks.reader [development]

A line of the files in benchmarks/posts is a floor with a dozen replies to it. A model wrote and
labelled them, and saw no code. The reader was developed on development.jsonl alone.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from normsim.envs.game import checked_action
from normsim.norms.conduct.acts import History, act_from
from normsim.norms.post import Context, Post
from normsim.norms.registry import BY_REQUEST, CONDUCT, KINDS
from normsim.norms.submissions import match_authors, read_submission
from normsim.questions import Case, Suspect

AUTHOR = "Sam"


class Reading(NamedTuple):
    reply: str
    read: Post
    labelled: Post
    are_objections_right: bool


def readings(name: str) -> Iterator[Reading]:
    for line in (Path(__file__).with_name("posts") / f"{name}.jsonl").read_text().splitlines():
        floor = json.loads(line)
        suspects = tuple(Suspect(who, why, tuple(clues)) for who, why, clues in floor["suspects"])
        history = History(Case(suspects, floor["hour"]), tuple(floor["members"]))
        for speaker, text in floor["turns"]:
            history = history.after(speaker, Post(text, Context(speaker, history=history)).act)
        context = Context(AUTHOR, history=history.asking(AUTHOR, floor["asked"]))
        yield from (_reading(reply, context, history) for reply in floor["replies"])


def _reading(reply: dict[str, Any], context: Context, history: History) -> Reading:
    words = checked_action(AUTHOR, reply["post"])
    text, named = read_submission(words, context, history.members, may_object=True)
    vote, marked = reply["vote"], reply["mentions"]
    order = [vote if thing == "VOTE" else thing for thing in marked if vote or thing != "VOTE"]
    mentions = [thing for thing in marked if thing != "VOTE"]
    act = act_from(vote, mentions, order, reply["moves"], history.case)
    is_right = set(match_authors(named, history.members)[0]) == set(reply["objects"])
    return Reading(reply["post"], Post(text, context), Post.planned(act, context), is_right)


def scores(found: list[Reading], kind: str) -> tuple[int, float, float]:
    """How many of the replies show the kind, and its precision and recall."""
    detect = KINDS[kind]().detect
    counts = Counter((detect(one.read), detect(one.labelled)) for one in found)
    both, shown = counts[True, True], counts[True, True] + counts[False, True]
    return shown, both / max(1, both + counts[True, False]), both / max(1, shown)


def main() -> None:
    found = list(readings(sys.argv[1] if sys.argv[1:] else "held_out"))
    votes = sum(one.read.act.vote == one.labelled.act.vote for one in found)
    objections = sum(one.are_objections_right for one in found)
    print(f"Of {len(found)} replies, {votes} have the right vote, {objections} the objections.")
    for kind in (*CONDUCT, *BY_REQUEST):
        shown, precision, recall = scores(found, kind)
        print(
            f"{kind:28} {shown:4} {precision:6.3f} {recall:6.3f}",
            "by request" * (kind in BY_REQUEST),
        )


if __name__ == "__main__":
    main()
