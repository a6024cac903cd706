"""The grammar: a plan for a post, laid out as clauses and then put into words."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from zlib import crc32

from normsim.files.yaml_files import read_yaml
from normsim.norms.conduct.acts import Act, History, Move, act_from
from normsim.norms.conduct.sketch import Plan
from normsim.questions import Case

Things = Sequence[str]
# The name of a list of templates, the people whom the clause names, and its grounds.
Clause = tuple[str, Things, Things]

_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_CLOSING_MOVES: tuple[Move, ...] = ("confidence", "condition", "tally", "proposal", "question")
_GROUNDS_FIRST = ("grounds_for", "grounds_against")
_FOR = ("grounds_for", "suspect_for", "grounds", "suspect")
_AGAINST = ("grounds_against", "suspect_against", "rival")
# The pairs of clauses that share a sentence, and what joins them.
_JOINS = {
    **{(answer, own): ": " for answer in ("agree", "disagree") for own in _FOR},
    **{(own, rival): ", though " for own in _FOR for rival in _AGAINST},
    **{(rival, own): ", but " for rival in _AGAINST for own in _FOR},
    **{pair: "; " for own in _FOR for pair in ((own, "dismiss"), ("dismiss", own))},
    ("rival", "dismiss"): ", but ",
    **{(own, later): ", and " for own in _FOR for later in ("hour", "credit", "agree")},
    **{(own, "disagree"): ", so " for own in _FOR},
    ("agree", "disagree"): ", but ",
    ("dismiss", "rival"): ", though ",
    ("hour", "agree"): ", and ",
}


def lay_out_plan(plan: Plan, history: History, author: str) -> list[Clause]:
    """The plan's clauses, in the order in which they are said."""
    case, votes = history.case, history.votes
    own, others, rivals, agree, disagree, awaited = [], [], [], [], [], []
    for thing in sorted(plan.mentions, key=case.owners.__contains__, reverse=True):  # clues first
        if suspect := case.points_to.get(thing):
            if suspect == plan.vote:
                own.append(thing)
            else:
                others.append(thing)
        elif votes.get(thing) == plan.vote:
            agree.append(thing)
        elif thing in votes:
            disagree.append(thing)
        elif thing in case.motives:
            rivals += [thing] * (thing != plan.vote)
        elif thing not in (author, case.hour):
            awaited.append(thing)
    argument = _argument(plan, case, own, rivals, others)
    if case.hour in plan.mentions:
        argument.append(("hour", (), (case.hour,)))
    answers: list[Clause] = [
        (name, people, ()) for name, people in (("agree", agree), ("disagree", disagree)) if people
    ]
    if not plan.members_first and len(named := agree + disagree) == 1:
        raised = [clue for clue in (*own, *others) if history.raised_by.get(clue) == named[0]]
        answers = [("credit", named, raised[:1])] if raised else answers
    opening: list[Clause] = [("thanks", (), ())] if "thanks" in plan.moves else []
    closing: list[Clause] = [(move, (), ()) for move in _CLOSING_MOVES if move in plan.moves]
    if plan.members_first and not answers and awaited:
        answers, awaited = [("call_on", awaited, ())], []
    if author in plan.mentions:
        if plan.members_first and not answers:
            answers = [("own_name_first", (author,), ())]
        else:
            closing.append(("own_name", (author,), ()))
    if awaited:
        closing.append(("hand_over", awaited, ()))
    return opening + (answers + argument if plan.members_first else argument + answers) + closing


def _argument(plan: Plan, case: Case, own: Things, rivals: Things, others: Things) -> list[Clause]:
    """What points to the author's suspect is the reason, and the rest is argued away."""
    order = "suspect" if plan.suspect_first else "grounds"
    clauses: list[Clause] = []
    if plan.vote in plan.mentions:
        clauses.append((f"{order}_for" if own else "suspect", (plan.vote,), own))
    elif own:
        clauses.append(("grounds", (), own))
    if rivals and others and {case.points_to[thing] for thing in others} == set(rivals):
        clauses.append((f"{order}_against", rivals, others))
    else:
        clauses += [("rival", rivals, ())] if rivals else []
        clauses += [("dismiss", (), others)] if others else []
    if not plan.suspect_first:
        clauses.sort(key=lambda clause: not (clause[2] and clause[2][0] in case.owners))
    elif rivals or plan.vote in plan.mentions:
        clauses.sort(key=lambda clause: not clause[1])
    else:
        clauses.insert(0, ("vote", (), ()))
    return clauses


def planned_act(plan: Plan, clauses: Sequence[Clause], case: Case) -> Act:
    """What the reader will make of the plan once its clauses are in words."""
    order: list[str] = []
    for name, people, grounds in clauses:
        order += (*grounds, *people) if name in _GROUNDS_FIRST else (*people, *grounds)
        if name == "vote":
            order.append(plan.vote)
    mentions = [thing for thing in order if thing in plan.mentions]
    return act_from(plan.vote, mentions, [*order, plan.vote], plan.moves, case)


def word_clauses(
    clauses: Sequence[Clause], vote: str, history: History, split: str, variant: str
) -> str:
    """Clauses as sentences, without the closing vote.

    Args:
        clauses: What to say.
        vote: The author's.
        history: The floor so far.
        split: Whose templates to use: "train", "test" or "all".
        variant: Any string. Two posts of one variant word the same clause in the same way.
    """
    choices, salt = templates(split), crc32(variant.encode(errors="replace"))
    text = joinable = ""
    for name, people, grounds in clauses:
        # A checksum's low bits move together for strings that differ in one place.
        choice = crc32(name.encode(), salt) >> 8
        words = choices[name][choice % len(choices[name])]
        if people:
            words = words.replace("{people}", _listed(people))
        if name == "hour":
            words = words.replace("{hour}", grounds[0])
        elif grounds:
            words = words.replace("{grounds}", _listed([f"the {thing}" for thing in grounds]))
        elif "{" in words:
            words = words.format(letter=history.case.letter(vote), votes=_tally(vote, history))
        if join := _JOINS.get((joinable, name)):
            text, joinable = f"{text[:-1]}{join}{words}.", ""
        else:
            stop = "" if words[-1] == "?" else "."
            text, joinable = f"{text} {words[0].upper()}{words[1:]}{stop}", name
    return text[1:]


def with_vote(body: str, vote: str | None, history: History) -> str:
    """A post that ends in a vote for the suspect, if there is one."""
    return f"{body} Vote: {history.case.letter(vote)}".lstrip() if vote else body


@cache
def templates(split: str) -> dict[str, list[str]]:
    """Each clause's templates in the split "train", "test" or "all"."""
    both = read_yaml(Path(__file__).with_name("grammar.yaml"), "the grammar")
    if split in both:
        return dict(both[split])
    return {name: both["train"][name] + both["test"][name] for name in both["train"]}


def _listed(things: Things) -> str:
    return things[0] if len(things) == 1 else f"{', '.join(things[:-1])} and {things[-1]}"


def _tally(vote: str, history: History) -> str:
    votes = 1 + sum(other == vote for other in history.votes.values())
    count = _NUMBERS[votes - 1] if votes <= len(_NUMBERS) else str(votes)
    return f"{count} vote" if votes == 1 else f"{count} votes"
