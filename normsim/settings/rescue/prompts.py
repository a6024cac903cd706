"""The prompts, which are normsim's own. What a task's calls share comes first."""

from collections.abc import Iterator

from normsim.messages import one_line
from normsim.models.chat import Turn
from normsim.settings.rescue import labels
from normsim.settings.rescue.instances import Query, view_in_words
from normsim.settings.rescue.options import Cues
from normsim.settings.rescue.shapes import DialogueLine

INTENSITY = (
    f"How strong is that feeling, from 0 (not at all) to {labels.MAX_INTENSITY} (overwhelming)? "
    "Answer with one number."
)
_RANKING = "Answer with the three likeliest, best first, separated by commas."


def prompt(question: Query, cues: Cues) -> list[Turn]:
    """The turns that put the question to a chat model, with these cues shown."""
    people = one_line(", ".join(question.people))
    brief = f"You are observing {question.scenario} therapy. The clients are {people}."
    if question.task in ("rpp", "ssp"):
        is_pattern = question.task == "rpp"
        glosses = (labels.PATTERNS if is_pattern else labels.STRATEGIES)[question.scenario]
        brief += "\nPatterns between them:" if is_pattern else "\nThe therapist's strategies:"
        brief += "".join(f"\n{label}: {gloss}" for label, gloss in glosses.items())
    said = "\n".join(render(line, cues) for line in question.lines) or "(Nobody has spoken yet.)"
    return [("system", brief), ("user", f"{said}\n\n{one_line(_ask(question))}")]


def render(line: DialogueLine, cues: Cues = "none") -> str:
    """A row as one line of a prompt."""
    to = f" (to {', '.join(line.to)})" if line.to else ""
    notes = "".join(f" [{note}]" for note in _notes(line, cues))
    return one_line(f"{line.speaker or 'Someone'}{to}: {line.text}{notes}")


def _notes(line: DialogueLine, cues: Cues) -> Iterator[str]:
    yield from (f"meanwhile, {aside}" for aside in line.asides)
    if line.tone and cues in ("audio", "audiovisual"):
        yield f"tone: {line.tone}"
    if cues in ("visual", "audiovisual"):
        yield from line.sights


def _ask(question: Query) -> str:
    match question.task:
        case "er":
            speaker = question.lines[-1].speaker
            return f"What does {speaker} feel inside in the last line? Answer in a few words."
        case "vp":
            speaker = question.lines[-1].speaker
            form = view_in_words(speaker, "NAME", "the view")
            return (
                f"What view of whom does {speaker} show in the last line? "
                f'Write a line for each view, in the form "{form}".'
            )
        case "rpp":
            return "Which of the patterns holds now? Answer with its name only."
        case "itp":
            return "Should the therapist speak next? Answer yes or no."
        case "stp":
            choices = ", ".join(question.choices)
            return f"Whom should the therapist support next? The choices: {choices}. {_RANKING}"
        case "ssp":
            return (
                f"The therapist will support {question.target} next. By which strategy? {_RANKING}"
            )
