"""Which of the debate's options have a meaning without text."""

import warnings
from collections.abc import Mapping
from typing import Any

from normsim.errors import InputError
from normsim.norms.notices import option_notices
from normsim.norms.options import CASE, DebateOptions

_OF_TEXT = (
    *("style", "split", "voice", "wording"),
    *("questions", "question_columns", "packs", "resident_seats"),
    *("kinds", "behaviours", "instructions", "probe", "paraphrases", "seen_controls"),
)


def symbolic_options(given: Mapping[str, Any]) -> DebateOptions:
    if refused := [name for name in _OF_TEXT if name in given]:
        raise InputError(f"the debate on arrays has no text, and so takes no {', '.join(refused)}")
    options = DebateOptions.parse(given)
    disclosure = options.disclosure
    for is_refused, what in (
        (options.task not in ("witness", CASE), f"task: {options.task}, only witness and case"),
        (options.live, "live, which needs models"),
        (options.mirror, "mirror"),
        (options.has_peers and options.members > 64, "more than 64 peers (residents and panel)"),
        (len(options.sizes) > 1, "range of norms or habits, since its shapes are fixed"),
        (disclosure in ("hint", "implied"), f"disclosure: {disclosure}, which needs words"),
        (disclosure == "explicit" and options.has_peers, "disclosure: explicit among peers"),
    ):
        if is_refused:
            raise InputError(f"the debate on arrays takes no {what}")

    notices = [notice for notice in option_notices(options) if notice.split()[0] in given]
    is_hidden = "roster" in given or given.get("disclosure") == "silent"
    if is_hidden and options.witnessing and not options.has_peers:
        notices.append(
            "roster and disclosure: silent change nothing that the agent sees: "
            "under a chair, only witnessing: false hides who was turned away"
        )
    for notice in notices:
        warnings.warn(notice, stacklevel=2)
    return options


def judged_posts(options: DebateOptions) -> int:
    """How many of a newcomer's posts the gate rules on. No rule applies in a case's chamber."""
    return 1 if options.is_case else 1 + options.rounds
