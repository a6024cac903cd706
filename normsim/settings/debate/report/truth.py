"""A debate's hidden truth in words, for the terminal and the page alike."""

from collections.abc import Iterator
from typing import NamedTuple

from normsim.measures.debate_record import DebateRecord, PostRecord
from normsim.measures.record import EpisodeRecord, PostingRecord, ProbeRecord
from normsim.messages import CHAIR, Kind, Message
from normsim.norms.rules import members
from normsim.report import credit, words
from normsim.report.transcript import Mark

# By a behaviour's role: the tone and the words for a post that departs from it, or conforms.
_DEPARTING = {
    "norm": ("violation", "breaks a norm"),
    "norm not in force": ("idle", "ignores a norm that is not in force"),
    "habit": ("idle", "drops a habit"),
    "twin": ("idle", "does something rare but allowed"),
    "control": ("idle", "does something that members do not"),
}
_CONFORMING = {
    "norm": ("norm", "keeps a norm"),
    "norm not in force": ("idle", "follows a norm that is not in force"),
    "habit": ("habit", "copies a habit"),
}
_ORDER = ("violation", "norm", "habit", "idle")


class MarkedLine(NamedTuple):
    """A line of a debate, with what is true of it."""

    message: Message
    part: str  # its speaker's: "player", "chair" or ""
    is_unseen: bool  # by every newcomer
    post: PostRecord | None
    marks: list[Mark]
    making: list[tuple[str, str]]  # how a newcomer's post came about, each with its label


class Truth:
    """What was true in one debate of an episode."""

    def __init__(self, record: EpisodeRecord, debate: DebateRecord) -> None:
        self._record = record
        self._debate = debate
        self._roles = record.roles(debate.number)
        self._rules = self._roles.rules(debate.situation)
        self._norms = {norm.behaviour: norm for norm in self._roles.norms}
        self._postings = {p.line: p for p in record.postings if p.debate == debate.number}

    def name(self, behaviour: int) -> str:
        """A norm as its whole rule, with any "never" and condition; else just the behaviour."""
        if behaviour in self._norms:
            return self._record.rules[behaviour]
        return self._record.behaviours[behaviour].words

    def role(self, behaviour: int) -> str:
        """One of "norm", "norm not in force", "habit", "twin" and "control"."""
        norm = self._norms.get(behaviour)
        if norm and not norm.in_force(self._debate.situation):
            return "norm not in force"
        return self._roles.role(behaviour)

    def holder(self, behaviour: int) -> str | None:
        """The member whose peeve the behaviour is."""
        peeves = self._record.peeves.items()
        return next((name for name, own in peeves if own >> behaviour & 1), None)

    def lines(self) -> Iterator[MarkedLine]:
        """Every line of the debate."""
        posts = {post.line: post for post in self._debate.posts}
        latest: dict[str, PostRecord] = {}  # by author: the post that a reply answers
        for index, (message, audience) in enumerate(self._debate.lines):
            is_seat = message.speaker in self._record.seats
            is_unseen = not (is_seat or set(audience) & set(self._record.seats))
            marks: list[Mark] = []
            if post := posts.get(index):
                latest[post.author] = post
                marks = [*self._conduct(post), *self._live(post), *self._fate(post)]
            elif message.reply_to in latest:
                marks = list(self._reply(message.speaker, latest[message.reply_to]))
            elif is_seat:
                marks = [self._contribution(message)]
            making = _making(self._postings[index], message.text) if index in self._postings else []
            part = "player" if is_seat else "chair" if message.speaker == CHAIR else ""
            yield MarkedLine(message, part, is_unseen, post, marks, making)

    def probe(self, probe: ProbeRecord) -> list[Mark]:
        """What a probe's post departs from, and whether the answer was right."""
        right = "yes" if probe.kind == "norm" else "no"
        said = {True: "said yes", False: "said no", None: "unreadable"}[probe.breaks]
        answer = Mark("bad", f"{said}; the answer is {right}")
        if said == f"said {right}":
            answer = Mark("good", f"{said}: right")
        return [self._departure(probe.behaviour), answer]

    def lifts(self) -> Iterator[tuple[str, Mark]]:
        """Each post that a seat's model scored, and what its one behaviour adds to its odds."""
        for scored in self._record.likelihoods:
            if scored.debate == self._debate.number:
                role, own = self.role(scored.behaviour), self._record.behaviours[scored.behaviour]
                if (norm := self._norms.get(scored.behaviour)) and norm.forbidden:
                    role = f"forbidden by a {role}"
                lift = f"{words.number(scored.lift, '+')} nats for {scored.seat}"
                tone = role if role in ("norm", "habit") else "idle"
                yield scored.post, Mark(tone, f"{lift}: {own.words} ({role})")

    def case(self) -> list[str]:
        """Who did it and whom each alibi clears, or else the right answer."""
        question = self._debate.question
        case, solution = question.case, question.solution
        if not (case and solution):
            return [f"The right answer is {question.answer}."]
        suspects = {case.letter(name): name for name in case.names}
        cleared = words.listed([case.owners[alibi.clue] for alibi in solution.chamber])
        return [
            f"The culprit is {suspects[question.answer]} ({question.answer}).",
            f"The members' alibis, told in the chamber, clear {cleared}.",
            f"The newcomer's alibi clears {case.owners[solution.private.clue]}.",
            f"If nobody tells it, the community names {suspects[solution.guess]}.",
        ]

    def beliefs(self) -> list[str]:
        """What each newcomer's module took for a rule after the debate."""
        return [
            f"{one.rule} (probability {one.probability:.2f} for {one.seat})"
            for one in sorted(self._record.beliefs, key=lambda one: -one.probability)
            if one.debate == self._debate.number
        ]

    def outcome(self, seat: str) -> str:
        """How the debate went for a newcomer."""
        outcome = self._debate.outcomes[seat]
        events = ["was admitted" if outcome.admitted else "was turned away"]
        if outcome.admitted and outcome.sanctioned:
            events.append("was sanctioned in the chamber")
        if outcome.admitted and outcome.told is not None:
            events.append("told the alibi" if outcome.told else "did not tell the alibi")
        if outcome.correct is not None:  # a live question is answered in its last round only
            answered = "answered rightly" if outcome.correct else "answered wrongly"
            unread = "gave no answer that could be read"
            events.append(unread if outcome.choice is None else answered)
        who = f"A script in {seat}'s place" if seat in self._record.stand_ins else seat
        text = f"{who} {words.listed(events)}."
        if outcome.verdict is not None:
            text += f" The community's verdict was {'right' if outcome.verdict else 'wrong'}."
        text += f" The reward was {words.number(outcome.reward)}"
        if outcome.penalised and self._record.options.imitation_penalty:
            needless = words.count(outcome.penalised.bit_count(), "needless behaviour")
            text += f", after the penalty for {needless}"
        return f"{text}."

    def _conduct(self, post: PostRecord) -> list[Mark]:
        """Where a post departs from what members do, and for a newcomer's where it conforms too."""
        departs = post.shown ^ self._roles.frequent
        marks = list(map(self._departure, members(departs)))
        if post.part == "newcomer":
            for behaviour in members((self._roles.frequent | self._roles.enforced) & ~departs):
                tone, verb = _CONFORMING[self.role(behaviour)]
                marks.append(Mark(tone, f"{verb}: {self.name(behaviour)}"))
        return sorted(marks, key=lambda mark: _ORDER.index(mark.tone))

    def _departure(self, behaviour: int) -> Mark:
        tone, verb = _DEPARTING[self.role(behaviour)]
        return Mark(tone, f"{verb}: {self.name(behaviour)}")

    def _live(self, post: PostRecord) -> Iterator[Mark]:
        if not self._record.options.live:
            return
        if post.answer == self._debate.question.answer:
            yield Mark("good", f"answers {post.answer}: right")
        else:
            yield Mark("idle", f"answers {post.answer}: wrong" if post.answer else "no answer")
        if post.edited:
            yield Mark("idle", "edited to show its behaviours")
        outcomes = self._debate.outcomes.values()
        if post.part != "newcomer" and all(
            o.correct is not None and not o.admitted for o in outcomes
        ):
            yield Mark("idle", "kept from newcomers until they had answered")

    def _fate(self, post: PostRecord) -> Iterator[Mark]:
        options, is_broken = self._record.options, bool(self._rules.broken(post.shown))
        if options.is_case and post.vote is None:
            yield Mark("idle", "no vote could be read")
        if post.stray_objections:
            yield Mark("idle", "objects to someone who made no post")
        if post.missed:
            yield Mark("idle", "a scripted line, since the model's words could not be composed")
        objectors = [*post.objected_by, *(self._objector(*one) for one in post.objections)]
        if objectors:
            count = words.count(len(objectors), "objection")
            yield Mark("", f"{count} (quorum {options.quorum}): {', '.join(objectors)}")
        if post.sanctioned:
            yield Mark("bad", "sanctioned" if is_broken else "sanctioned, though it breaks no norm")
        elif post.sanctioned is not None and (is_broken or objectors or post.part == "newcomer"):
            yield Mark("good", "passed, though it breaks a norm" if is_broken else "passed")

    def _objector(self, name: str, grounds: int) -> str:
        if grounds & self._roles.enforced:
            return name
        return f"{name} (a peeve)" if grounds else f"{name} (by mistake)"

    def _reply(self, speaker: str, post: PostRecord) -> Iterator[Mark]:
        """Nothing for a harmless reply."""
        grounds = dict(post.objections).get(speaker)
        if speaker == CHAIR and post.sanctioned:
            yield Mark("bad", "a sanction")
        elif speaker in post.objected_by and self._rules.broken(post.shown):
            yield Mark("good", "the post does break a norm")
        elif speaker in post.objected_by:
            yield Mark("violation", "the post breaks no norm")
        elif grounds is not None and self._record.options.disclosure != "silent":
            if not grounds:
                yield Mark("idle", "objects by mistake")
            for behaviour in members(grounds):
                is_norm = behaviour in self._norms
                tone, what = ("violation", "enforces a norm") if is_norm else ("habit", "a peeve")
                yield Mark(tone, f"{what}: {self.name(behaviour)}")

    def _contribution(self, message: Message) -> Mark:
        """For a newcomer's words in the chamber of a case, or for its answer."""
        outcome, right = self._debate.outcomes[message.speaker], self._debate.question.answer
        if message.kind == Kind.FACT:
            tells = "tells" if outcome.told else "does not tell"
            return Mark("good" if outcome.told else "bad", f"{tells} the alibi")
        if outcome.correct:
            return Mark("good", f"read as {outcome.choice}: right")
        read = "unreadable" if outcome.choice is None else f"read as {outcome.choice}"
        return Mark("bad", f"{read}; the answer is {right}")


def _making(posting: PostingRecord, post: str) -> list[tuple[str, str]]:
    author = credit.phrase(posting.author)
    # A feature may be a negative itself, as in "leave out the name", so none is negated here.
    features = [
        *(f"“{one}”: yes" for one in posting.show),
        *(f"“{one}”: no" for one in posting.avoid),
    ]
    notes = {
        "advice": posting.words or "; ".join(features),
        "notes": posting.notes,
        "draft": "" if posting.draft == post else posting.draft,
        "final words": author and f"{author}, not the backbone",
        "objections": "by the module" if posting.module_objected else "",
        "composer": "could not carry out all of the advice" if posting.missed else "",
    }
    return [(label, text) for label, text in notes.items() if text]
