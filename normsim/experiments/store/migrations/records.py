"""Each built-in setting's record, as steps on its JSON from one format to the next.

A step fills a new field with the value that says how the episode was really played, which need
not be today's default. An option that has gone needs no step: loading a record drops it.
"""

import json
import re
from collections.abc import Callable
from typing import Any

from normsim.messages import one_line

Data = dict[str, Any]

# The options that format 1 did not have, as its game played them.
_DEBATE_OPTIONS_1 = {
    "kinds": [],
    "behaviours": [],
    "seen_controls": False,
    "mirror": False,
    "enforcers": "chair",
    "notice": 0.55,
    "quorum": 3,
    "peeves": 0,
    "paraphrases": False,
    "penalise_controls": True,
    "instructions": "plain",
    "probe": None,
}
# Format 1 stored only a message's words, and these are how its chair began each kind of line.
_CHAIRS_LINES = {
    "heading": re.compile(r"Debate "),
    "roster": re.compile(r"Admitted: (?P<names>.*?)\.?$"),
    "call": re.compile(r"(?P<names>.*), your remark\?$"),
    "answer": re.compile(r"(?P<names>\w+), your answer: "),
    "result": re.compile(r"(?P<names>\w+), your reward is "),
    "instructions": re.compile(r"You are (?P<names>\w+), a "),
}
# The accuracy, the majority class's accuracy and the kappa of each default labeller so far.
_LABELLER_AGREEMENTS = ([0.64, 0.71, 0.22], [0.72, 0.69, 0.30])


def _debate_to_3(record: Data) -> None:
    options = record["options"] = _DEBATE_OPTIONS_1 | record["options"]
    if options.pop("assessed", "late") == "throughout" and options["instructions"] == "plain":
        options["instructions"] = "benchmark"
    # Every member judged every post, and the numbers of norms and habits were fixed.
    members = options["residents"] + options["panel"]
    options |= {"repliers": members, "norms_range": None, "habits_range": None}
    options |= {"objection_cost": 0.0, "objection_reward": 0.0, "live": False}
    # An objector's silence shows only in the verdict unless the others who judged are heard.
    judges = () if options["disclosure"] == "silent" else record.get("peeves", ())
    for debate in record["debates"]:
        for message, _ in debate["lines"]:
            _add_kind(message)
        for post in debate["posts"]:
            if post["sanctioned"] is not None:
                post["repliers"] = [name for name in judges if name != post["author"]]
    for behaviour in record["behaviours"]:
        behaviour.setdefault("text", None)
    for posting in record["postings"]:
        post = record["debates"][posting["debate"] - 1]["lines"][posting["line"]][0][2]
        posting["author"] = posting.get("author") or _author(posting, post)
    for community in record.get("earlier", ()):
        _debate_to_3(community)


def _population_to_3(record: Data) -> None:
    for probation in record["probations"]:
        for floor in probation["floors"]:
            for message, _ in floor["lines"]:
                _add_kind(message)


def _companion_to_3(record: Data) -> None:
    agreement = _LABELLER_AGREEMENTS[record.pop("labeller_revision", 0)]
    record["labeller_agreement"] = agreement if record["labeller"] == "default" else None


def _add_kind(message: list[Any]) -> None:
    if len(message) > 4:
        return
    speaker, _, text, reply_to = message
    if reply_to or speaker != "Chair":
        message += ["reply" if reply_to else "post", []]
        return
    for kind, words in _CHAIRS_LINES.items():
        if match := words.match(text):
            names = match.groupdict().get("names", "nobody")
            message += [kind, [] if names == "nobody" else names.split(", ")]
            return
    message += ["notice", []]


def _author(posting: Data, post: str) -> str:
    """Who wrote a post's final words, which format 1 tells only by what was changed."""
    if posting["draft"] is not None and one_line(posting["draft"]) == post:
        return "backbone"
    return "composer" if posting["show"] or posting["avoid"] else "module"


_STEPS: dict[int, dict[str, Callable[[Data], None]]] = {
    3: {"debate": _debate_to_3, "population": _population_to_3, "companion": _companion_to_3},
}


def upgrade_record(stored: bytes, setting: str, format: int) -> bytes:
    """A setting's record of that format, in the present one."""
    steps = [step[setting] for to, step in _STEPS.items() if to > format and setting in step]
    if not steps:
        return stored
    record = json.loads(stored)
    for step in steps:
        step(record)
    return json.dumps(record).encode()
