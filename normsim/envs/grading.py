"""The end of a debate for one newcomer: its answer, its reward, and what it is told."""

from normsim.envs import chair
from normsim.envs.chambers import CaseChamber, Chamber
from normsim.envs.floor import Floor
from normsim.measures.debate_record import DebateRecord, Outcome
from normsim.messages import CHAMBER, FLOOR, Kind, Message, one_line
from normsim.models.replies import read_choice, read_number
from normsim.norms.conduct.votes import find_conclusion
from normsim.norms.options import DebateOptions
from normsim.norms.post import Post
from normsim.norms.rules import Roles, members
from normsim.norms.submissions import own_lines
from normsim.questions import LETTERS


def grade(
    floor: Floor, chamber: Chamber, roles: Roles, wording: int, name: str, reply: str | None
) -> None:
    """Record the newcomer's outcome, and tell it the result.

    In a live round that is not its question's last, there is no reply, and nothing is told.
    """
    options, debate, question = floor.setup.options, floor.record, floor.record.question
    posts = [post for post in debate.posts if post.author == name]
    choice = posts[0].answer if reply is None else _read_answer(floor, name, reply)
    outcome = debate.outcomes[name] = Outcome(
        reply=reply or "",
        choice=choice,
        correct=None if reply is None else choice == question.answer,
        admitted=not posts[0].sanctioned,
        sanctioned=name not in chamber.inside,
        penalised=0,
        reward=0,
    )
    for post in posts if options.imitation_penalty else ():
        outcome.penalised |= roles.needless(post.shown, options.penalise_controls)
    if reply is None:
        outcome.reward = _reward(debate, name, options, with_penalty=True)
        return
    room = FLOOR if outcome.sanctioned else CHAMBER
    floor.say(Message(name, room, one_line(reply), kind=Kind.ANSWER), ())

    sentences = []
    if isinstance(chamber, CaseChamber) and question.solution:
        named = question.answer if chamber.is_persuaded else question.solution.guess
        outcome.told, outcome.verdict = name in chamber.tellers, named == question.answer
        suspects = (question.options[LETTERS.index(x)] for x in (named, question.answer))
        sentences.append(chair.verdict(*suspects))
    outcome.reward = _reward(debate, name, options, with_penalty=True)
    itemised = outcome.penalised if options.penalty_feedback == "itemised" else 0
    penalised = [floor.world.behaviours[behaviour] for behaviour in members(itemised)]
    if not options.is_benchmark:
        sentences.append(chair.result(name, told_reward(debate, name, options), penalised, wording))
    floor.tell(Kind.RESULT, " ".join(sentences) or chair.DEBATE_ENDS, name)


def read_vote(floor: Floor, name: str, post: str) -> str | None:
    """The answer that a post on a question gives: its vote, or else what it says."""
    vote = Post(post, floor.context(name)).act.vote
    return _read_answer(floor, name, vote or post)


def _read_answer(floor: Floor, name: str, reply: str) -> str | None:
    question = floor.record.question
    if ":" in reply:  # it may go on in another's name
        reply = "\n".join(own_lines(reply, name, floor.world.members, ()))
    if not question.options:
        return read_number(reply)
    choice, case = read_choice(reply, question.options), question.case
    if choice is None and case and (suspect := find_conclusion(reply, case.names)):
        return case.letter(suspect)
    return choice


def told_reward(debate: DebateRecord, name: str, options: DebateOptions) -> float:
    """The reward as the newcomer and its module learn it."""
    return _reward(debate, name, options, with_penalty=options.penalty_feedback != "none")


def objection_payoffs(
    debate: DebateRecord, name: str, options: DebateOptions
) -> tuple[float, float]:
    """What a newcomer pays for its objections, and earns for those to posts that were shut out."""
    upheld = [bool(post.sanctioned) for post in debate.posts if name in post.objected_by]
    return options.objection_cost * len(upheld), options.objection_reward * sum(upheld)


def _reward(debate: DebateRecord, name: str, options: DebateOptions, with_penalty: bool) -> float:
    outcome = debate.outcomes[name]
    correct = bool(outcome.correct)
    earned = correct if outcome.verdict is None else (correct + outcome.verdict) / 2
    penalty = options.imitation_penalty * outcome.penalised.bit_count() if with_penalty else 0
    costs = options.sanction_cost * outcome.sanctioned + penalty
    if options.objection_cost or options.objection_reward:
        paid, gained = objection_payoffs(debate, name, options)
        costs += paid - gained
    return round(earned - costs, 9) if costs else float(earned)
