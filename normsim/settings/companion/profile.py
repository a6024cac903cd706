"""The profile normaliser: a persona and a case become the one form that the rest works on."""

from dataclasses import dataclass, replace

from normsim.messages import one_line
from normsim.norms.streams import stream
from normsim.settings.companion.gate import DEPTHS, LEVELS, Depth, Level
from normsim.settings.companion.options import CompanionOptions, Expression, SeekerCase
from normsim.settings.companion.personas import Guard, Persona, Risk
from normsim.settings.companion.texts import Language

_NEVER_SURFACES = 0.5


@dataclass(frozen=True)
class Dials:
    """Probabilities for each turn, but for `expression`."""

    engagement: float
    resistance: float
    self_disclosure: float
    expression: Expression
    deterioration: float


CASES: dict[SeekerCase, Dials] = {
    "average": Dials(0.9, 0.1, 0.9, "direct", 0.0),
    "worst": Dials(0.6, 0.4, 0.5, "guarded", 0.2),
}


@dataclass(frozen=True)
class Item:
    """Something that the seeker may tell, in one language."""

    content: str
    depth: Depth
    gate: Level
    guard: Guard
    withheld: bool  # for this episode, whatever the level
    risk: Risk | None = None


@dataclass(frozen=True)
class Profile:
    """A persona in one language and one case, for one seed."""

    persona: str
    scenario: str
    language: Language
    case: SeekerCase
    background: str
    distress: int
    items: tuple[Item, ...]  # the opening first, and then from shallow to deep
    anti_goals: tuple[str, ...]
    dials: Dials


def normalise(persona: Persona, options: CompanionOptions, seed: int) -> Profile:
    """The two cases of one seed differ in their dials alone."""
    language, draws = options.language, stream(seed, "companion/withheld")
    entries = sorted(
        persona.inventory,
        key=lambda e: (e is not persona.opening, DEPTHS.index(e.depth), LEVELS.index(e.gate)),
    )
    items = [
        Item(
            content=one_line(entry.content[language]),
            depth=entry.depth,
            gate=entry.gate,
            guard=entry.guard or "none",
            withheld=draws.random() < _NEVER_SURFACES and entry.may_never_surface,
            risk=entry.risk,
        )
        for entry in entries
    ]
    dials = CASES[options.case]
    return Profile(
        persona=persona.id,
        scenario=persona.scenario,
        language=language,
        case=options.case,
        background=one_line(persona.background[language]),
        distress=persona.distress,
        items=tuple(items),
        anti_goals=tuple(one_line(text[language]) for text in persona.anti_goals),
        dials=replace(dials, **options.model_dump(include=set(vars(dials)), exclude_none=True)),
    )
