"""A community whose members come and go, and whose norms may drift or be overturned."""

from collections.abc import Iterator, Mapping
from typing import Any

from normsim.experiments.setting import AGENT_KEYS, Data, Setting, Told
from normsim.messages import FLOOR, Message
from normsim.norms.rules import members
from normsim.settings.debate import briefings
from normsim.settings.debate.setting import Debate
from normsim.settings.population.cell import PopulationCell, learner_of
from normsim.settings.population.options import SYMBOLIC, names_a_file
from normsim.settings.population.record import FloorLine, HostedDebate, PopulationRecord
from normsim.settings.population.scores import LIMITS, MEASURES, PERIODS, PRODUCED_BY, score


class Population(Setting):
    """The setting `population`."""

    CELL = PopulationCell
    RECORD = PopulationRecord
    MEASURES = MEASURES
    HEADLINE = ("survival", "drift", "agreement", "sanction_rate", "flipped")
    LIMITS = LIMITS
    PRODUCED_BY = PRODUCED_BY
    PERIODS = PERIODS
    OTHER_COLUMNS = ("respondent",)
    SCORES_VERSION = 2
    FILE_KEYS = Debate.FILE_KEYS | {"env.graph": names_a_file}
    REFERENCE_KEYS = (*Debate.REFERENCE_KEYS, "env.learner")
    AGENT_KEYS = (*AGENT_KEYS, "env.learner")
    VIEW = "normsim.settings.population.report.view"

    def score(self, record: PopulationRecord) -> tuple[Data, list[Data]]:
        return score(record)

    def messages(self, record: PopulationRecord) -> Iterator[Data]:
        """Of the probations that the record keeps."""

        def words(mask: int) -> str:
            return "; ".join(record.founding.behaviours[behaviour] for behaviour in members(mask))

        for probation in record.probations:
            for number, floor in enumerate(probation.floors, 1):
                for index, (message, post) in enumerate(lines_of(floor)):
                    row: Data = {
                        "newcomer": probation.member,
                        "round": floor.round,
                        "debate": number,
                        "line": index,
                        **message._asdict(),
                        "chair": floor.chair,
                        **dict.fromkeys(("author", "shown", "broken", "sanctioned")),
                    }
                    if post is not None:
                        row["author"] = floor.authors[post]
                        row["sanctioned"] = floor.sanctioned[post]
                        row["shown"] = words(floor.shown[post])
                        row["broken"] = words(floor.rules.broken(floor.shown[post]))
                    yield row

    def told(self, keys: Mapping[str, Any]) -> Told | None:
        learner = learner_of(keys)
        # A learner that reads no text is given the behaviours, as `imitate` is.
        return briefings.told(["imitate" if learner in SYMBOLIC else learner])


SETTING = Population()


def lines_of(floor: HostedDebate) -> list[FloorLine]:
    """A symbolic learner's floor has posts without words."""
    return floor.lines or [
        FloorLine(Message(f"member {author}", FLOOR, ""), post)
        for post, author in enumerate(floor.authors)
    ]
