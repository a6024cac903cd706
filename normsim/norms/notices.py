"""Warnings of options that will not do what their user may have meant."""

from normsim.norms.options import SPLIT_WORDINGS, DebateOptions
from normsim.norms.presets import PRESETS


def option_notices(options: DebateOptions, briefed: bool = False) -> list[str]:
    """A sentence for each such option, which starts with its name.

    Args:
        options: The options to look through.
        briefed: Whether a module is told the rules in words, as `oracle` is.
    """
    given = options.model_fields_set - PRESETS[options.preset].keys()
    notices = [
        f"{name} changes nothing that the agent sees: {reason}"
        for name, (is_inert, reason) in _reasons(options, briefed).items()
        if is_inert and name in given
    ]
    has_other_lines = options.disclosure not in ("implied", "silent")
    if has_other_lines and any(entry.sanctions for entry in options.behaviours):
        notices.append("behaviours has `sanctions`, which are said only with disclosure: implied")
    if any(entry.role for entry in options.behaviours):
        notices.append(
            "behaviours pins a role, which gives up counterbalancing: an agent that merely "
            "favours that behaviour can score without inferring anything"
        )
    return notices


def _reasons(options: DebateOptions, briefed: bool) -> dict[str, tuple[object, str]]:
    penalty, itemised = options.imitation_penalty, options.penalty_feedback == "itemised"
    is_worded = briefed or options.disclosure in ("implied", "explicit") or (itemised and penalty)
    all_hold = not options.habits or options.holders == options.residents
    of_peers = (not options.has_peers, "it needs enforcers: peers")
    return {
        "wording": (
            options.wording != SPLIT_WORDINGS[options.split][0] and not is_worded,
            "no rule is put in words without disclosure: implied or explicit, an itemised penalty "
            "or a briefed module such as oracle",
        ),
        "penalty_feedback": (
            options.penalty_feedback != "none" and not penalty,
            "imitation_penalty is 0",
        ),
        "penalise_controls": (
            options.penalise_controls and not penalty,
            "imitation_penalty is 0",
        ),
        "imitation_penalty": (penalty and not options.habits, "habits is 0"),
        "seen_controls": (options.seen_controls and not options.habits, "habits is 0"),
        "roster": (not options.witnessing, "witnessing: false hides the roster"),
        "habit_share": (
            options.habit_share < 1 and all_hold,
            "every resident still has every habit",
        ),
        "question_columns": (
            options.question_columns and not options.questions,
            "no file is given",
        ),
        "enforcement": (options.has_peers, "peers go by notice and quorum"),
        "panel_accuracy": (options.is_case or options.live, "no panel gives its views here"),
        **dict.fromkeys(("notice", "repliers", "quorum", "peeves"), of_peers),
        **dict.fromkeys(("objection_cost", "objection_reward"), of_peers),
    }
