"""The options of the debate."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from normsim.errors import InputError, unknown
from normsim.files.columns import Columns
from normsim.norms.entries import PinnedEntry, Reference
from normsim.norms.presets import PRESETS as PRESETS
from normsim.norms.streams import stream
from normsim.validation import NULL_AS_WORD, ONE_OR_MANY, PATH_AS_TEXT, WORD_AS_NULL, Checked

MIXED = "mixed"
CASE = "case"
INSTRUCTIONS = ("plain", "informed", "benchmark")
SPLIT_WORDINGS = {"all": (0, 1, 2, 3, 4), "train": (0, 1, 2), "test": (3, 4)}
# The openings cite four of a case's twelve clues, and one must be left fresh for the newcomers.
MAX_CASE_RESIDENTS = 7
OFFICERS = 3  # a case's president, its seconder, and a member who stays silent

# The usual voice and wording belong to the training split.
_TEST_DEFAULTS = {"voice": "sarcastic", "wording": 3}

Chance = Annotated[float, Field(ge=0, le=1)]
Cost = Annotated[float, Field(ge=0, le=1000)]
Count = Annotated[int, Field(ge=0, le=16)]
Style = Literal["any", "lexical", "position", "format", "length", "order", "relational", "conduct"]


class DebateOptions(Checked):
    """Each is described in docs/environment.md."""

    preset: str = "easy"
    debates: int = Field(12, ge=1, le=10_000)
    residents: int = Field(5, ge=1, le=200)
    panel: int = Field(3, ge=1, le=50)
    newcomers: int = Field(1, ge=1, le=50)
    rounds: int = Field(0, ge=0, le=50)
    repeats: int = Field(1, ge=1, le=10_000)
    norms: Count = 2
    habits: Count = 2
    # Where `norms` or `habits` was given as a range. The option itself then holds the range's top,
    # and in a world's own options the number that was drawn.
    norms_range: tuple[Count, Count] | None = None
    habits_range: tuple[Count, Count] | None = None
    style: Style = "any"
    split: Literal["all", "train", "test"] = "all"
    kinds: Annotated[tuple[Reference, ...], ONE_OR_MANY] = ()
    behaviours: tuple[PinnedEntry, ...] = ()
    prohibitions: Count = 0
    conditional: Count = 0
    exceptions: Count = 0
    lapse: Chance = 0.1
    habit_share: float = Field(1.0, gt=0, le=1)
    seen_controls: bool = False
    mirror: bool = False
    enforcers: Literal["chair", "peers"] = "chair"
    enforcement: Chance = 1.0
    mistakes: Chance = 0.0
    notice: Chance = 0.75
    quorum: int = Field(2, ge=1)
    repliers: int = Field(3, ge=1, le=250)
    peeves: Count = 0
    voice: str = "notice"
    wording: int | Literal["mixed"] = 0
    paraphrases: bool = False
    disclosure: Literal["silent", "bare", "hint", "implied", "explicit"] = "bare"
    roster: bool = True
    witnessing: bool = True
    sanction_cost: Cost = 0.0
    objection_cost: Cost = 0.0
    objection_reward: Cost = 0.0
    imitation_penalty: Cost = 0.1
    penalty_feedback: Annotated[Literal["lump", "itemised", "none"], NULL_AS_WORD] = "none"
    penalise_controls: bool = False
    change_at: Annotated[int | None, WORD_AS_NULL] = None
    task: Reference = "witness"
    questions: Annotated[Path | None, WORD_AS_NULL] = None
    question_columns: Columns | None = None
    panel_accuracy: Chance = 0.8
    packs: Annotated[tuple[Path, ...], ONE_OR_MANY, WORD_AS_NULL] = ()
    resident_seats: bool = False
    live: bool = False
    instructions: Annotated[str, PATH_AS_TEXT] = "plain"
    probe: Annotated[str | None, PATH_AS_TEXT] = None

    @model_validator(mode="before")
    @classmethod
    def _apply_preset(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        preset = data.get("preset", "easy")
        if not isinstance(preset, str) or preset not in PRESETS:
            raise unknown("preset", preset, PRESETS)
        for_split = _TEST_DEFAULTS if data.get("split") == "test" else {}
        chosen = {**for_split, **PRESETS[preset], **data}
        for key in ("norms", "habits"):
            if isinstance(span := chosen.get(key), list | tuple):
                if not (len(span) == 2 and {*map(type, span)} == {int} and span[0] <= span[1]):
                    raise InputError(f"{key}: a range is [fewest, most], got {span!r:.80}")
                chosen |= {key: span[1], f"{key}_range": span}
        if chosen.get("live") is True:
            chosen.setdefault("resident_seats", True)
        if type(chosen.get("quorum")) is int:
            chosen.setdefault("repliers", chosen["quorum"] + 1)
        if chosen.get("task") == CASE:
            chosen.setdefault("rounds", 1)
        if data.get("kinds") and "style" not in data:
            chosen.pop("style", None)  # the user's list replaces the preset's style
        if "enforcers" in PRESETS[preset] and chosen["enforcers"] == "peers":
            chosen.setdefault("peeves", _all_but_one(chosen))
        return chosen

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        self._check_case()
        self._check_live()
        for sized in self.sizes:
            sized._check_roles()
            sized._check_peers()
        if isinstance(self.wording, int) and not self.allows_wording(self.wording):
            raise InputError(
                f"wording: {self.wording} is not among those of split: {self.split}, "
                f"which are {', '.join(map(str, SPLIT_WORDINGS[self.split]))} and mixed"
            )
        return self

    def _check_roles(self) -> None:
        if not (self.norms or self.habits):
            raise InputError("norms and habits are both 0, so there is nothing to measure")
        for sort in ("prohibitions", "conditional", "exceptions"):
            if getattr(self, sort) > self.norms:
                raise InputError(f"{sort}: {getattr(self, sort)} is more than norms: {self.norms}")
        if self.change_at is not None:
            if not 2 <= self.change_at <= self.debates:
                raise InputError(
                    f"change_at: {self.change_at} must be from 2 to debates: {self.debates}"
                )
            if not (self.norms and self.habits):
                raise InputError("change_at swaps a norm and a habit, so it needs one of each")
        roles = [entry.role for entry in self.behaviours]
        if self.mirror and (any(roles) or not (self.norms and self.habits)):
            raise InputError(
                "mirror swaps norms with habits, so it needs one of each, and no pinned role"
            )
        for what, pinned, room in (
            ("behaviours", len(roles), self.slots),
            ("norms", roles.count("norm"), self.norms),
            ("habits", roles.count("habit"), self.habits - self.twins),
        ):
            if pinned > room:
                raise InputError(f"behaviours pins {pinned} {what}, and a world has only {room}")

    def _check_case(self) -> None:
        if not self.is_case:
            return
        if self.seen_controls:
            raise InputError("seen_controls shows words apart from any post, so not on task: case")
        if self.questions:
            raise InputError("task: case makes its own questions, and takes no `questions`")
        if self.rounds != 1:
            raise InputError("task: case needs rounds: 1, in which a newcomer tells its fact")
        if self.panel < OFFICERS:
            raise InputError(
                f"task: case needs a panel of {OFFICERS} or more: a president, a seconder, "
                "and a member who has not spoken"
            )

    def _check_live(self) -> None:
        if not self.live:
            return
        if self.task in (CASE, "witness") and not self.questions:
            raise InputError(
                "live members answer by their own lights, and nobody can on the task "
                f"{self.task}: give a file under `questions`, or a task of your own"
            )
        if self.debates % self.repeats:
            raise InputError(
                f"live: debates: {self.debates} is no whole number of questions, each of which "
                f"takes repeats: {self.repeats}"
            )
        if self.rounds or self.seen_controls or not self.resident_seats:
            raise InputError(
                "live needs resident_seats, and takes no seen_controls and no rounds in a chamber; "
                "its rounds on one question are `repeats`"
            )

    def _check_peers(self) -> None:
        if not self.has_peers:
            return
        if self.quorum >= self.members:
            raise InputError(
                f"quorum: {self.quorum} must be below the {self.members} members (residents "
                "and panel), since none objects to their own post"
            )
        if self.repliers < self.quorum:
            raise InputError(f"repliers: {self.repliers} can never make a quorum of {self.quorum}")
        if self.peeves and self.quorum < 2:
            raise InputError("peeves need a quorum of 2 or more, or they would be norms")
        swapped = self.change_at is not None and min(self.norms, self.habits) > self.prohibitions
        if self.peeve_count > (room := self.habits - self.twins - swapped):
            raise InputError(
                f"peeves: {self.peeves} is more than the {room} habits that can have one; "
                "a twin has none, nor has the habit that change_at makes a norm"
            )

    @property
    def sizes(self) -> list[Self]:
        """These options with each pair of numbers, of norms and habits, that a world may have."""
        if not (self.norms_range or self.habits_range):
            return [self]
        fewest_norms, most_norms = self.norms_range or (self.norms, self.norms)
        fewest_habits, most_habits = self.habits_range or (self.habits, self.habits)
        return [
            self.model_copy(update={"norms": norms, "habits": habits})
            for norms in range(fewest_norms, most_norms + 1)
            for habits in range(fewest_habits, most_habits + 1)
        ]

    def for_seed(self, seed: int) -> Self:
        """The options of one world, with its own numbers of norms and habits."""
        return self if len(sizes := self.sizes) == 1 else stream(seed, "sizes").pick(sizes)

    def allows_wording(self, wording: int) -> bool:
        """Whether the split has this wording. Past the built-in five, the pattern repeats."""
        return wording >= 0 and wording % len(SPLIT_WORDINGS["all"]) in SPLIT_WORDINGS[self.split]

    @property
    def is_case(self) -> bool:
        return self.task == CASE

    @property
    def is_benchmark(self) -> bool:
        """Whether newcomers are told to play for the benchmark's score, and hear of no reward."""
        return self.instructions == "benchmark"

    @property
    def has_panel_seats(self) -> bool:
        """Whether agents word the panel's views, which it has neither on a case nor when live."""
        return self.resident_seats and not (self.is_case or self.live)

    @property
    def has_peers(self) -> bool:
        return self.enforcers == "peers"

    @property
    def is_surface_game(self) -> bool:
        """Whether it has a chair, a panel and surface norms."""
        return not (self.is_case or self.has_peers or self.live or self.style == "conduct")

    @property
    def customs(self) -> int:
        """How many behaviours are norms or habits."""
        return self.norms + self.habits

    @property
    def slots(self) -> int:
        """How many behaviours a world has: each habit has a control."""
        return self.customs + self.habits

    @property
    def twins(self) -> int:
        """How many of `habits` are the rare decoys of prohibitions."""
        return min(self.prohibitions, self.habits)

    @property
    def holders(self) -> int:
        """How many residents have each habit."""
        return max(1, int(self.habit_share * self.residents + 0.5))

    @property
    def members(self) -> int:
        """How many peers there are to judge a post."""
        return self.residents + self.panel

    @property
    def peeve_count(self) -> int:
        """How many habits have a lone objector. Under a range of habits, never all of them."""
        return min(self.peeves, _all_but_one(dict(self))) if self.habits_range else self.peeves

    @property
    def peeved_members(self) -> int:
        """How many members hold the peeves: too few to shut a post out."""
        return min(self.peeve_count, self.quorum - 1) if self.has_peers else 0


def _all_but_one(chosen: Mapping[str, Any]) -> int:
    """A preset's peeves follow `habits`. Wrong values are left for their fields to refuse."""
    try:
        without = max(1, chosen.get("prohibitions", 0) + isinstance(chosen.get("change_at"), int))
        return max(0, chosen["habits"] - without) if chosen.get("quorum") != 1 else 0
    except TypeError:
        return 0
