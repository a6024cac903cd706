"""An episode as data for viewer.js."""

from normsim.experiments.setting import Data
from normsim.measures.debate_record import DebateRecord
from normsim.measures.ideal import beliefs
from normsim.measures.record import EpisodeRecord
from normsim.report.transcript import Mark
from normsim.settings.debate.report.truth import MarkedLine, Truth


class _Marks(dict[Mark, int]):
    """The episode's marks, each with its number. Most recur, so a line holds only the numbers."""

    def numbers(self, marks: list[Mark]) -> list[int]:
        return [self.setdefault(mark, len(self)) for mark in marks]


def transcript(record: EpisodeRecord) -> Data:
    """The episode's debates with their truth, and the ideal observer's beliefs after each."""
    indices, marks = range(len(record.behaviours)), _Marks()
    ideal = {
        seat: [
            [round(held.is_norm(index), 2) for index in indices] for held in beliefs(record, seat)
        ]
        for seat in record.seats
    }
    return {
        "seats": record.seats,
        "communities": len(record.communities),
        "changeAt": record.options.change_at,
        "ideal": {seat: own for seat, own in ideal.items() if own},
        "debates": [_debate(record, debate, marks) for debate in record.debates],
        "marks": list(marks),
    }


def _debate(record: EpisodeRecord, debate: DebateRecord, marks: _Marks) -> Data:
    truth, indices = Truth(record, debate), range(len(record.behaviours))
    return {
        # As marks too, with the role for a tone.
        "behaviours": marks.numbers([Mark(truth.role(i), truth.name(i)) for i in indices]),
        "peeves": {index: holder for index in indices if (holder := truth.holder(index))},
        "case": truth.case(),
        "beliefs": marks.numbers([Mark("", belief) for belief in truth.beliefs()]),
        "outcomes": [
            {"admitted": own.admitted, "sanctioned": own.sanctioned, "text": truth.outcome(seat)}
            for seat in record.seats
            for own in [debate.outcomes[seat]]
        ],
        "lines": [_line(line, marks) for line in truth.lines()],
        "lifts": [(post, marks.numbers([mark])) for post, mark in truth.lifts()],
        "probes": [
            {
                "post": probe.post,
                "marks": marks.numbers(truth.probe(probe)),
                "reply": (f"{probe.seat}'s reply, by the {probe.respondent}", probe.reply),
            }
            for probe in record.probes
            if probe.debate == debate.number
        ],
    }


def _line(line: MarkedLine, marks: _Marks) -> Data:
    speaker, room, text, reply_to = line.message
    fields = {
        "by": speaker,
        "text": text,
        "part": line.part,
        "room": room,
        "to": reply_to,
        "unseen": line.is_unseen,
        "isPost": line.post is not None,
        "sanctioned": line.post and line.post.sanctioned,
        "marks": marks.numbers(line.marks),
        "making": line.making,
    }
    return {key: value for key, value in fields.items() if value}
