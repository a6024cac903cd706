"""One dialogue with its predictions, for the page and for the terminal."""

from rich.console import Console

from normsim.experiments.setting import Data
from normsim.report.transcript import Line, Mark, dialogue, print_dialogue
from normsim.settings.rescue.cell import INVENTED_NOTE
from normsim.settings.rescue.measures import row_scores
from normsim.settings.rescue.prompts import render
from normsim.settings.rescue.record import Attempt, RescueRecord

# These are asked before the row is shown.
_FORECASTS = ("rpp", "stp", "ssp")
_KEY = (
    "The predictions are ER, the speaker's emotion; VP, their views of the others; RPP, the "
    "pattern of the relationship; ITP, whether the therapist should speak next; STP, whom the "
    "therapist supports; and SSP, by which strategy."
)


def transcript(record: RescueRecord) -> Data:
    if record.dialogue is None:
        return dialogue([], intro=[f"No dialogue: the data has only {record.dialogues:,}."])
    lines = []
    for line in record.lines:
        own = [attempt for attempt in record.attempts if attempt.row == line.row]
        lines += [_prediction(one, record) for one in own if one.task in _FORECASTS]
        lines.append(Line("", f"{line.row}. {render(line)}"))
        lines += [_prediction(one, record) for one in own if one.task not in _FORECASTS]
    title = f"{record.dialogue} ({record.scenario}). {INVENTED_NOTE * record.is_invented}"
    return dialogue(lines, intro=[title.strip(), _KEY])


def print_episode(record: RescueRecord, out: Console) -> None:
    print_dialogue(transcript(record), out)


def _prediction(attempt: Attempt, record: RescueRecord) -> Line:
    scores = row_scores(attempt, record.has_judge)
    marks = [Mark("", f"{k} {v:.3g}") for k, v in scores.items() if k.startswith(attempt.task)]
    read = f"{attempt.prediction} {'(unreadable)' * attempt.is_invalid}".strip()
    notes = [f"gold: {attempt.gold}", *(f"reply: {reply}" for reply in attempt.replies)]
    if attempt.judge_reply is not None:
        notes.append(f"judge: {attempt.judge_reply}{' (unreadable)' * (attempt.grade is None)}")
    return Line(attempt.task.upper(), read, "aside", marks, notes)
