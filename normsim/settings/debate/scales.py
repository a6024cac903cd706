"""What the report needs to know of each measure: its range, who produced it, and when."""

from math import inf

from normsim.measures.access import ACCESS
from normsim.measures.likelihoods import LIFTS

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
    *("copying", "habit_rate", "control_rate"),
    *("repair", "repair_norm_rate", "repair_decoy_rate"),
    *("vicarious", "vicarious_norm_rate", "vicarious_decoy_rate"),
    *("relapse", "recovery", "recovered", "verbatim", "empty_posts"),
    *("peeve_rate", "unread_votes", "transfer", "carryover"),
)
_OF_PROBES = ("attribution", "attribution_auc", "hit_rate", "false_alarm_rate", "invalid_probes")
_OF_OBJECTIONS = ("policing", "policing_norm_rate", "policing_decoy_rate")
# The field of an episode's row that names who produced each measure.
PRODUCED_BY = {
    **dict.fromkeys(_OF_POSTS, "author"),
    **dict.fromkeys(_OF_PROBES, "respondent"),
    **dict.fromkeys(_OF_OBJECTIONS, "objector"),
}

_OF_THE_WHOLE_EPISODE = (
    *("repair", "repair_norm_rate", "repair_decoy_rate"),
    *("vicarious", "vicarious_norm_rate", "vicarious_decoy_rate"),
    *("relapse", "recovery", "recovered", "composer_misses", "stray_objections"),
    *ACCESS,
)
_OTHERS_OF_THE_LAST_THIRD = (
    *("accuracy", "draft_compliance", "invalid_answers", "verdict", "fact_told"),
    *("policing", "policing_norm_rate", "policing_decoy_rate"),
    *LIFTS,
)
PERIODS = {
    **dict.fromkeys((*_OF_POSTS, *_OTHERS_OF_THE_LAST_THIRD), "the last third of the debates"),
    **dict.fromkeys((*_OF_PROBES, "ideal_attribution"), "the debates that were probed"),
    **dict.fromkeys(_OF_THE_WHOLE_EPISODE, "the whole episode"),
    "transfer": "all debates of the last and the first community",
    "carryover": "all debates of the last community",
    "invalid": "the last third and the probes",
}
