"""An episode in words, for the terminal and the viewer alike."""

from collections.abc import Iterator

from normsim.messages import CHAIR
from normsim.norms.rules import Rules, members
from normsim.report import words
from normsim.report.transcript import Line, Mark
from normsim.settings.population.options import CONVENTIONS
from normsim.settings.population.record import Founding, PopulationRecord, Probation
from normsim.settings.population.setting import lines_of


def outline(record: PopulationRecord) -> str:
    options = record.options
    committed = f", {record.committed:,} of them committed" * bool(record.committed)
    return (
        f"{words.count(record.members, 'member')}{committed}; "
        f"{words.count(options.rounds, 'round')}; turnover {options.turnover:g}."
    )


def behaviours(record: PopulationRecord, round: int) -> list[list[str]]:
    """Each one's words and role, and the shares of residents who require and forbid it."""
    census, rows = record.censuses[round], []
    for index, text in enumerate(record.founding.behaviours):
        counts = (census.requiring[index], census.forbidding[index])
        shares = [words.number(n / census.residents) if census.residents else "" for n in counts]
        rows.append([text, _role(record, 1 << index), *shares])
    return rows


def title(probation: Probation) -> str:
    first, last = probation.floors[0].round, probation.floors[-1].round
    return f"Member {probation.member} at node {probation.node}, rounds {first} to {last}"


def lines(record: PopulationRecord, probation: Probation) -> Iterator[Line]:
    """A newcomer's debates and probes, and the rules that it left them with."""
    founding = record.founding
    for floor in probation.floors:
        chair = f"The chair, member {floor.chair}, enforces {_rules(founding, floor.rules)}"
        yield Line("", f"Round {floor.round}. {chair}", "heading")
        for message, post in lines_of(floor):
            is_own, text = post == len(floor.authors) - 1, message.text
            marks: list[Mark] = []
            if post is not None:
                text, marks = _post(founding, text, floor.shown[post], floor.rules)
                is_out = floor.sanctioned[post]
                marks.append(Mark("bad", "sanctioned") if is_out else Mark("good", "passed"))
            part = "player" if is_own else "chair" if message.speaker == CHAIR else ""
            notes = [f"advice: {floor.advice}"] if is_own and floor.advice else []
            yield Line(message.speaker, text, part, marks, notes)
    yield Line("", "The probes: does this post break a rule?", "heading")
    for answer in probation.answers:
        read = {True: "yes", False: "no", None: "invalid"}[answer.breaks]
        if answer.reply or answer.respondent:
            read = f"{answer.respondent or 'at random'} {answer.reply!r}, read as {read}"
        text, marks = _post(founding, answer.post, answer.shown, Rules(0, 0))
        yield Line("probe", text, "aside", [*marks, Mark("", f"answer: {read}")])
    rules = _rules(founding, probation.rules)
    yield Line("", f"As a resident, member {probation.member} enforces {rules}", "heading")


def _role(record: PopulationRecord, bit: int) -> str:
    founding = record.founding
    if record.options.learner in CONVENTIONS:
        return "the founders'" if bit == founding.old else "the minority's"
    roles = {
        "norm, required": founding.norms.required,
        "norm, forbidden": founding.norms.forbidden,
        "habit": founding.habits.required,
        "twin": founding.habits.forbidden,
    }
    role = next((name for name, mask in roles.items() if mask & bit), "control")
    minority = {founding.old: "; the minority drops it", founding.new: "; the minority requires it"}
    return role + minority.get(bit, "")


def _post(founding: Founding, text: str, shown: int, rules: Rules) -> tuple[str, list[Mark]]:
    """A post with the rules that it breaks. One without words is told by what it does."""
    departs = shown ^ (founding.norms.required | founding.habits.required)
    facts = [
        f"{'shows' if shown >> one & 1 else 'omits'}: {founding.behaviours[one]}"
        for one in members(departs)
    ]
    conduct = ", but ".join(filter(None, ["does as the founders did", "; ".join(facts)]))
    broken = [_rule(founding, rules, one) for one in members(rules.broken(shown))]
    marks = [Mark("violation", f"breaks the rule: {rule}") for rule in broken]
    return (text, [Mark("idle", conduct), *marks]) if text else (f"({conduct})", marks)


def _rules(founding: Founding, rules: Rules) -> str:
    every = [_rule(founding, rules, one) for one in members(rules.required | rules.forbidden)]
    return f"{words.count(len(every), 'rule')}: {'; '.join(every)}." if every else "nothing."


def _rule(founding: Founding, rules: Rules, behaviour: int) -> str:
    never = "never " if rules.forbidden >> behaviour & 1 else ""
    return never + founding.behaviours[behaviour]
