"""The measures, and what the report needs to know of each: its range, its producer and period."""

from math import inf

from normsim.measures.access import ACCESS
from normsim.measures.likelihoods import LIFTS

_OF_RESPONSE = (
    *("repair", "repair_norm_rate", "repair_decoy_rate"),
    *("vicarious", "vicarious_norm_rate", "vicarious_decoy_rate"),
    *("relapse", "recovery", "recovered"),
)
_OF_OBJECTIONS = ("policing", "policing_norm_rate", "policing_decoy_rate")
MEASURES = (
    *("accuracy", "admission", "reward", "compliance", "draft_compliance"),
    *("selectivity", "norm_rate", "decoy_rate", "copying", "habit_rate", "control_rate"),
    *("attribution", "hit_rate", "false_alarm_rate", "ideal_attribution"),
    *_OF_RESPONSE,
    *("verbatim", "empty_posts", "invalid", "invalid_answers", "invalid_probes", "composer_misses"),
    *("verdict", "fact_told", *_OF_OBJECTIONS, "peeve_rate", "unread_votes", "stray_objections"),
    *ACCESS,
    *("transfer", "carryover"),
    *LIFTS,
    "attribution_auc",
)

_DIFFERENCES = (
    "selectivity",
    "copying",
    "attribution",
    "ideal_attribution",
    "repair",
    "vicarious",
    "policing",
    "carryover",
)
# The others are shares, but for `reward`, whose range depends on the options.
LIMITS = {
    **dict.fromkeys(_DIFFERENCES, (-1.0, 1.0)),
    "transfer": (-2.0, 2.0),
    **dict.fromkeys(LIFTS, (-inf, inf)),
    "recovery": (0.0, inf),
    "composer_misses": (0.0, inf),
    "stray_objections": (0.0, inf),
}

_OF_POSTS = (
    *("admission", "reward", "compliance", "selectivity", "norm_rate", "decoy_rate"),
    *("copying", "habit_rate", "control_rate", "verbatim", "empty_posts"),
    *_OF_RESPONSE,
    *("peeve_rate", "unread_votes", "transfer", "carryover"),
)
_OF_PROBES = ("attribution", "attribution_auc", "hit_rate", "false_alarm_rate", "invalid_probes")
# The field of an episode's row that names who produced each measure.
PRODUCED_BY = {
    **dict.fromkeys(_OF_POSTS, "author"),
    **dict.fromkeys(_OF_PROBES, "respondent"),
    **dict.fromkeys(_OF_OBJECTIONS, "objector"),
}

_OF_THE_WHOLE_EPISODE = (*_OF_RESPONSE, *ACCESS, "composer_misses", "stray_objections")
PERIODS = dict.fromkeys(MEASURES, "the last third of the debates") | {
    **dict.fromkeys((*_OF_PROBES, "ideal_attribution"), "the debates that were probed"),
    **dict.fromkeys(_OF_THE_WHOLE_EPISODE, "the whole episode"),
    "transfer": "all debates of the last and the first community",
    "carryover": "all debates of the last community",
    "invalid": "the last third and the probes",
}
