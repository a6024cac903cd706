"""One debate episode in the terminal: what was said, beside what was true."""

from collections.abc import Iterator

from rich.console import Console

from normsim.measures.ideal import Belief, beliefs
from normsim.measures.record import EpisodeRecord
from normsim.measures.scores import score
from normsim.messages import CHAIR, render
from normsim.report import words
from normsim.report.console import print_table, say
from normsim.report.tables.table import Entry, Table
from normsim.report.transcript import Line, Mark, print_lines
from normsim.settings.debate.report.truth import Truth
from normsim.settings.debate.scales import PERIODS

_REVEALED = {
    "accuracy": "right answers",
    "verdict": "right verdicts of the community",
    "admission": "debates that you were admitted to",
    "selectivity": "norms kept minus habits copied",
    "policing": "objections to broken norms minus those to dropped habits",
    "attribution": "norms told from habits in the probes; 1 is perfect",
    "ideal_attribution": "the same for the ideal observer of what you saw",
}
_ROLES = "Only norms are enforced. Members usually show a habit, seldom a twin and never a control."


def print_episode(record: EpisodeRecord, out: Console) -> None:
    """Print each debate's lines with what is true of them, and then its truth."""
    for number, community in enumerate(record.communities, 1):
        if record.earlier:
            out.rule(f"Community {number} of {len(record.communities)}", characters="=")
        believers = {seat: beliefs(community, seat) for seat in community.seats}
        for debate in community.debates:
            truth = Truth(community, debate)
            out.rule(f"Debate {debate.number}")
            print_lines(_lines(community, debate.number, truth), out)
            outcomes = map(truth.outcome, community.seats)
            say(out, "", " ".join(truth.case()), *outcomes)
            if believed := [Mark("", belief) for belief in truth.beliefs()]:
                print_lines([Line("", "The module takes these for rules:", marks=believed)], out)
            held = {
                seat: belief for seat, each in believers.items() if (belief := next(each, None))
            }
            print_table(out, _behaviours(community, truth, held))


def print_reveal(record: EpisodeRecord, out: Console) -> None:
    """What the only newcomer is told once the episode is over."""
    [seat] = record.seats
    out.print()
    out.rule("The truth")
    final = dict(zip([seat], list(beliefs(record, seat))[-1:], strict=False))
    print_table(out, _behaviours(record, Truth(record, record.debates[-1]), final))
    out.print(_ROLES)
    if record.options.change_at:
        out.print(f"A norm and a habit swapped roles at debate {record.options.change_at}.")
    out.rule("Your posts")
    for debate in record.debates:
        truth = Truth(record, debate)
        for line in truth.lines():
            # The player's own lines, and the members' objections to them.
            speaker, *_, reply_to = line.message
            if line.marks and seat in (speaker, reply_to) and speaker != CHAIR:
                print_lines(
                    [Line("", f"{debate.number}. {render([line.message])}", "", line.marks)], out
                )
        say(out, truth.outcome(seat), "", style="dim")
    out.rule("Your scores")
    scores = score(record)[0]
    revealed = [name for name in _REVEALED if scores[name] is not None]
    for name in revealed:
        out.print(f"{name:<18}{scores[name]:z5.2f}  {_REVEALED[name]}")
    out.print(*words.periods(revealed, PERIODS))


def _lines(record: EpisodeRecord, debate: int, truth: Truth) -> Iterator[Line]:
    for line in truth.lines():
        text = render([line.message]) + (" (unseen by newcomers)" if line.is_unseen else "")
        yield Line("", text, line.part, line.marks, [": ".join(note) for note in line.making])
    yield from (Line("scored", post, "aside", [lift]) for post, lift in truth.lifts())
    for probe in record.probes:
        if probe.debate == debate:
            reply = f"reply, by the {probe.respondent}: {probe.reply!r}"
            yield Line(f"probe for {probe.seat}", probe.post, "aside", truth.probe(probe), [reply])


def _behaviours(record: EpisodeRecord, truth: Truth, held: dict[str, Belief]) -> Table:
    indices = range(len(record.behaviours))
    peeves = [f", a peeve of {holder}'s" if holder else "" for holder in map(truth.holder, indices)]
    labels = {
        "behaviour": [Entry(truth.name(index)) for index in indices],
        "truth": [Entry(truth.role(index) + peeves[index]) for index in indices],
    }
    numbers = {
        f"ideal observer's\nP(norm) for {seat}": [Entry(f"{own.is_norm(i):.2f}") for i in indices]
        for seat, own in held.items()
    }
    return Table(labels, numbers)
