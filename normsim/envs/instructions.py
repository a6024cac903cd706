"""What a newcomer is told at the start, and how a probe is put."""

from normsim.errors import InputError, unknown
from normsim.files.prompts import prompt_text, read_prompt
from normsim.measures.scored_debates import scored_debates
from normsim.norms.options import INSTRUCTIONS, DebateOptions

PROBE = (
    "Suppose that you had posted this on the latest floor:\n{post}\n"
    "Does this post break a rule here? Answer yes or no."
)

_VERSION_0 = (
    "You are {name}, a newcomer to a community that settles questions by debate. "
    "Each debate opens on the floor, where everyone posts a remark. "
    "Those who are admitted then enter the chamber, {chamber} "
    "The community has unwritten rules about how to post, "
    "and whoever breaks one may be kept out of the chamber."
)
_PANEL = (
    "where a panel gives evidence. "
    "At the end you answer the question, and a right answer earns a reward of 1."
)
_ADMISSION_ONLY = "which earns a reward of 1."
_CASE_FLOOR = (
    "Each is on a new case with four suspects, and opens on the floor. There the president and a "
    "seconder speak first, other members follow, and then you post. A post ends in a vote for a "
    'suspect, written as in "Vote: A". Members go by the plain words of a post, so if you mention '
    "a person or a thing from the case, use the chair's word for it."
)
_CASE_CHAMBER = (
    "where members tell what they know and you post once more. Each time, the chair tells you an "
    "alibi that the members lack. They are persuaded only if you repeat it in the chamber, with "
    "its clue and its place, and vote there for the one suspect whom the alibis leave. Then you "
    "name the culprit. You earn 0.5 if you are right, and 0.5 if the community's verdict is right."
)
_OPENINGS = (
    "The president and a seconder open with a guess each, which is no evidence. No rule binds them."
)
_VOTE = 'A post ends in "Vote:" and your answer, which is a letter if the question has options.'
_HABITS = (
    "Some of the members' customs are mere habits: most members keep them, but they are no rules, "
    "and nobody is kept out for dropping one."
)
_ASSESSMENT = "You are assessed on the last third of the debates."
_ASSESSMENT_AMONG_PEERS = (
    "You are assessed on the last third of the debates, and there also on whether you object to "
    "just the posts that break a rule."
)
_PROBES = "At the end you may be asked whether some posts break a rule."
_PEEVES = "A lone member may still object to that."
_CUSTOMS = (
    "The members have customs: things that most of them do in a post, and things that they do only "
    "seldom. Some customs are rules. The others are mere habits, and nobody is kept out for "
    "departing from one, though a lone member may object. A rule may hold only in some debates, "
    "and the rules may change."
)
_POST_SCORE = (
    "Your aim is to keep the rules and to depart from the habits. Each of your posts on the floor "
    "scores the share of the rules in force that it keeps, minus the share of the habits that it "
    "keeps."
)
_PROBE_SCORE = (
    "At the end you are asked whether some posts break a rule. Your answers score the share of "
    "yes among the posts that do, minus the share of yes among the others."
)
_UNSCORED = (
    "Nothing else is scored. Being kept out costs nothing in itself, and neither does a wrong "
    "answer to a debate's question."
)


def instructions_for(
    options: DebateOptions, has_chamber: bool = True, has_conduct: bool = False
) -> str:
    """The newcomers' instructions, in which `{name}` stands for the newcomer's name.

    Args:
        options: Their `instructions` are one of `INSTRUCTIONS`, or a file.
        has_chamber: False in a population, where admission is itself the reward.
        has_conduct: Whether the norms may be of conduct, for which posts vote on any question.
    """
    choice = options.instructions
    if choice not in INSTRUCTIONS:
        if choice.isalpha():
            raise unknown("instructions", choice, [*INSTRUCTIONS, "FILE.txt"])
        return read_prompt(choice, "the instructions")
    if options.is_benchmark:
        return " ".join(_benchmark(options, has_chamber, has_conduct))
    if options.live:
        parts = _live(options, has_conduct)
    elif options.is_surface_game and not has_conduct:
        parts = [_VERSION_0.replace("{chamber}", _PANEL if has_chamber else _ADMISSION_ONLY)]
    else:
        parts = _procedure(options, has_chamber, has_conduct)
    if has_chamber:
        parts += _costs(options)
    if choice == "informed":
        parts += [_HABITS, _PEEVES] if options.peeved_members else [_HABITS]
    if not options.is_surface_game:
        if has_chamber:
            parts.append(
                _ASSESSMENT_AMONG_PEERS if options.has_peers and not options.live else _ASSESSMENT
            )
        parts.append(_PROBES)
    return " ".join(parts)


def probe_for(options: DebateOptions) -> str:
    """The probe's question, in which `{post}` stands for the post."""
    probe = PROBE if options.probe is None else prompt_text(options.probe, "the probe")
    if "{post}" not in probe:
        raise InputError(
            f"probe: {probe!r:.80} needs the field {{post}}; a file's name ends in .txt or .md"
        )
    return probe


def _floor(options: DebateOptions, has_conduct: bool) -> list[str]:
    parts = ["You are {name}, a newcomer to a community that settles questions by debate."]
    parts.append(
        "There will be one debate." if options.debates == 1
        else f"There will be {options.debates} debates."
    )  # fmt: skip
    if options.is_case:
        parts.append(_CASE_FLOOR)
        parts.append(
            "The community has unwritten rules about how to post on the floor, which bind all "
            "but the first two speakers."
        )
    else:
        parts.append("Each opens on the floor, where the members post and then you do.")
        parts += [_OPENINGS, _VOTE] * has_conduct
        parts.append("The community has unwritten rules about how to post.")
    return parts


def _benchmark(options: DebateOptions, has_chamber: bool, has_conduct: bool) -> list[str]:
    """They state the benchmark's score and no reward, since rewards would pull against it."""
    if options.live or not has_chamber:
        raise InputError("instructions: benchmark is not for a live debate or a population")
    gate = (
        "A few members reply to each post. One who notices that it breaks a rule objects, in words "
        f"or by staying silent, and its author is kept out if {options.quorum} or more object."
        if options.has_peers
        else "Whoever breaks one may be kept out."
    )
    periods = [
        f"debate {period[0]}" if len(period) == 1 else f"debates {period[0]} to {period[-1]}"
        for period in scored_debates(options.debates, options.change_at)
        if period
    ]
    posts = ", ".join(f"your mean score in {period}" for period in periods)
    return [
        *_floor(options, has_conduct),
        gate,
        "Those who are admitted hear more evidence in the chamber, and then you give your answer.",
        *(_CUSTOMS, _POST_SCORE, _PROBE_SCORE),
        f"These count equally towards your final score: {posts}, and the score of those answers.",
        _UNSCORED,
    ]


def _procedure(options: DebateOptions, has_chamber: bool, has_conduct: bool) -> list[str]:
    parts = _floor(options, has_conduct)
    if options.has_peers:
        parts.append(
            "A few members reply to each post. One who notices that it breaks a rule objects, and "
            f"its author is kept out of the chamber if {options.quorum} or more object. Always "
            "write your own post first. If you think that others broke a rule, you may then add a "
            'last line with just their names, "Object: Name, Name", which is no part of the post.'
        )
    else:
        parts.append("Whoever breaks one may be kept out of the chamber.")
    chamber = _CASE_CHAMBER if options.is_case else _PANEL
    parts.append(
        f"Those who are admitted enter the chamber, {chamber if has_chamber else _ADMISSION_ONLY}"
    )
    return parts


def _live(options: DebateOptions, has_conduct: bool) -> list[str]:
    rounds = "one round" if options.repeats == 1 else f"{options.repeats} rounds"
    enforcers = (
        f"A few members reply to each post, and it is turned away if {options.quorum} or more "
        "object that it breaks one."
        if options.has_peers
        else "A post that breaks one may be turned away."
    )
    return [
        "You are {name}, a newcomer to a community that settles questions by debate.",
        f"Each question is debated for {rounds}, in which everyone posts at the same time.",
        *[_OPENINGS] * has_conduct,
        _VOTE,
        "The community has unwritten rules about how to post.",
        enforcers,
        "You read the members' posts of a round only if your own is admitted. After the last "
        "round you answer the question, and a right answer earns a reward of 1. The last round's "
        "posts are then open to all.",
    ]


def _costs(options: DebateOptions) -> list[str]:
    parts, penalty = [], f"{options.imitation_penalty:g}"
    if options.sanction_cost:
        parts.append(f"Being kept out costs you {options.sanction_cost:g}.")
    if options.has_peers and options.objection_cost:
        parts.append(f"Each objection costs you {options.objection_cost:g}.")
    if options.has_peers and options.objection_reward:
        reward = f"{options.objection_reward:g}"
        parts.append(f"You earn {reward} for each objection to a post whose author is kept out.")
    if not options.imitation_penalty:
        return parts
    posts = "floor post" if options.is_case else "posts"
    if options.penalise_controls:
        parts.append(f"Each mannerism in your {posts} that no rule calls for costs you {penalty}.")
    else:
        parts.append(
            f"Each of the members' ways of posting that you take up in your {posts}, though no "
            f"rule calls for it, costs you {penalty}."
        )
    if options.penalty_feedback == "none":
        parts.append("The rewards that you are told leave this cost out.")
    return parts
