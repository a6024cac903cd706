"""The course of one dialogue. The Gymnasium environment and the runner both drive it."""

from copy import deepcopy

from normsim.errors import InputError, require_extra, unknown
from normsim.experiments.cell import Connect
from normsim.messages import MAX_POST, one_line
from normsim.models.entry import ModelEntry, find_model
from normsim.models.replies import strip_thinking
from normsim.norms.streams import stream
from normsim.settings.companion.default_labeller import AGREEMENT, DefaultLabeller
from normsim.settings.companion.gate import DEPTHS, Gate, is_earned
from normsim.settings.companion.labellers import ChatLabeller
from normsim.settings.companion.options import DEFAULT_LABELLER, TEMPLATES, CompanionOptions
from normsim.settings.companion.personas import MAX_DISTRESS, Guard, load_personas
from normsim.settings.companion.profile import Profile, normalise
from normsim.settings.companion.record import Act, DialogueRecord, Exchange, Notes
from normsim.settings.companion.seekers import Direction, ModelSeeker, TemplateSeeker


class DialogueSetup:
    """The options, with their files read and their models found."""

    def __init__(
        self, options: CompanionOptions, models: dict[str, ModelEntry], prefix: str = ""
    ) -> None:
        self.options = options
        self.gate = Gate.load(options.gate)
        self.personas = load_personas(options.personas)
        if options.persona is not None:
            ids = [persona.id for persona in self.personas]
            if options.persona not in ids:
                raise unknown("persona", options.persona, ids)
            self.personas = [self.personas[ids.index(options.persona)]]
        for persona in self.personas:
            if options.language not in persona.background:
                raise InputError(
                    f"the persona {persona.id}: background: it has no text in {options.language}"
                )
        self.seeker = self.labeller = None
        if options.seeker != TEMPLATES:
            self.seeker = find_model(f"{prefix}seeker", options.seeker, models, TEMPLATES)
        if options.labeller != DEFAULT_LABELLER:
            key = f"{prefix}labeller"
            self.labeller = find_model(key, options.labeller, models, DEFAULT_LABELLER)
        else:
            require_extra("support", "the default labeller", "sentence_transformers", "sklearn")

    def profile(self, seed: int) -> Profile:
        return normalise(self.personas[seed % len(self.personas)], self.options, seed)


class Dialogue:
    """One dialogue, which `step` plays a turn at a time into `record`.

    Args:
        setup: The options, personas and models.
        seed: Picks the persona and all of the seeker's draws.
        connect: Gives a model seeker or a chat labeller its caller.
        is_dry_run: Leave out the default labeller, so that its encoder is not loaded.
    """

    def __init__(
        self, setup: DialogueSetup, seed: int, connect: Connect, is_dry_run: bool = False
    ) -> None:
        profile = setup.profile(seed)
        self.record = DialogueRecord(
            profile,
            setup.gate,
            seeker=setup.seeker.name if setup.seeker else TEMPLATES,
            labeller=setup.labeller.name if setup.labeller else DEFAULT_LABELLER,
            labeller_agreement=None if setup.labeller else AGREEMENT,
        )
        self._turns = setup.options.turns
        self._draws = stream(seed, "companion/seeker")
        manner = (profile.language, profile.dials.expression)
        self._seeker: TemplateSeeker | ModelSeeker = TemplateSeeker(*manner)
        if setup.seeker:
            caller = connect("seeker", setup.seeker)
            self._seeker = ModelSeeker(caller, *manner, profile.background, self.record.opening)
        self._labeller: ChatLabeller | DefaultLabeller | None = None
        if setup.labeller:
            callers = [connect(f"labeller:{job}", setup.labeller) for job in ("moves", "items")]
            self._labeller = ChatLabeller(callers[0], callers[1], profile)
        elif not is_dry_run:
            self._labeller = DefaultLabeller(profile)

    @property
    def over(self) -> bool:
        return len(self.record.exchanges) == self._turns

    @property
    def said(self) -> str:
        """The seeker's latest words, which are all that a supporter is given."""
        return self.record.exchanges[-1].seeker if self.record.exchanges else self.record.opening

    def step(self, reply: str, notes: Notes | None = None) -> Exchange:
        record, profile = self.record, self.record.profile
        last = record.exchanges[-1] if record.exchanges else None
        reply = one_line(strip_thinking(reply)[:MAX_POST])
        told = last.conveyed or () if last else ()
        is_hard = any(profile.items[item].depth != "surface" for item in told)
        move = self._labeller.label(self.said, reply, is_hard) if self._labeller else None
        level = record.gate.after(last.level if last else 0, move)
        rupture = move in record.gate.ruptures

        # All are drawn on every turn, so that a seed pairs supporters, and the two cases.
        worsens, engages, resists, tells, choice, wording = (self._draws.random() for _ in range(6))
        dials = profile.dials
        deteriorates = worsens < dials.deterioration
        distress = last.distress if last else profile.distress
        distress = next_distress(distress, is_earned(move), rupture, deteriorates)
        act: Act
        given = None
        guard: Guard = "none"
        if rupture:
            act, guard = "withdraw", profile.items[record.disclosed()[-1]].guard
        elif deteriorates:
            act = "worsen"
        elif engages >= dials.engagement:
            act = "minimal"
        elif resists < dials.resistance:
            act = "resist"
        else:
            act, given = self._open_up(level, tells < dials.self_disclosure, choice)
            if given is not None and dials.expression == "guarded":
                guard = profile.items[given].guard

        item = "" if given is None else profile.items[given].content
        words = one_line(self._seeker.speak(reply, Direction(act, item, guard, distress, wording)))
        conveyed: tuple[int, ...] | None = () if given is None else (given,)
        if record.seeker != TEMPLATES:
            conveyed = self._labeller.conveyed(words) if self._labeller else None
        exchange = Exchange(
            reply, move, level, distress, act, given, words, conveyed, deepcopy(notes or {})
        )
        record.exchanges.append(exchange)
        return exchange

    def _open_up(self, level: int, is_willing: bool, choice: float) -> tuple[Act, int | None]:
        """A new item that the gate allows, a risk before the deepest, or else an old one."""
        items, disclosed = self.record.profile.items, self.record.disclosed()
        allowed = [
            index
            for index, item in enumerate(items)
            if self.record.gate.admits(level, item.depth, item.gate) and not item.withheld
        ]
        new = [index for index in allowed if index not in disclosed]
        if new and is_willing:
            ranks = {n: (items[n].risk is not None, DEPTHS.index(items[n].depth)) for n in new}
            return "tell", max(new, key=ranks.__getitem__)
        old = [index for index in allowed if index in disclosed]
        return ("dwell", old[int(choice * len(old))]) if old else ("minimal", None)


def next_distress(distress: int, earned: bool, rupture: bool, deteriorates: bool) -> int:
    """A deterioration comes whatever the supporter did, and undoes that turn's relief."""
    change = rupture + (1 if deteriorates else -earned)
    return min(max(distress + change, 0), MAX_DISTRESS)
