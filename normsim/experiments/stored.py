"""A stored run as plain rows: the episodes that its present spec plans, and no stale ones."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from normsim.errors import InputError
from normsim.experiments.setting import Data, find_setting
from normsim.experiments.store import Store

USAGE = ("calls", "input_tokens", "output_tokens", "dollars", "truncated")
HUMAN = "human"


def is_of_agent(factor: str) -> bool:
    """Whether a key of the grid says who plays, and not what they play."""
    return factor.partition(".")[0] in ("agent", "models") or factor == "env.learner"


class RunCell(NamedTuple):
    labels: Data
    backbone: str
    environment: str  # equal in cells that differ in their agents only
    is_human: bool = False


@dataclass(frozen=True, slots=True)
class StoredEpisode:
    number: int
    id: str
    seed: int
    cell: int
    labels: Data
    backbone: str
    status: str | None  # None until it has been played
    error: str | None
    is_scored: bool  # by the present measures
    participant: str | None  # the person who played it

    def heading(self) -> Data:
        """The columns that start each of its rows."""
        return {"episode": self.number, **self.labels, "seed": self.seed}


class StoredRun:
    def __init__(self, store: Store) -> None:
        self.store = store
        # One snapshot, since a run or a person may be writing.
        store.query("BEGIN")
        try:
            self.meta = store.meta()
            if "setting" not in self.meta:
                raise InputError(f"{store.folder} holds a run that never started")
            self.setting = find_setting(self.meta["setting"])
            self._read_plan()
        finally:
            store.query("COMMIT")

    def _read_plan(self) -> None:
        self.cells: dict[int, RunCell] = {}
        people: dict[int, Data] = {}
        environments = iter(self.meta.get("environments", ()))
        for cell, source, labels, backbone in self.store.query(
            "SELECT cell, source, labels, backbone FROM cells ORDER BY cell"
        ):
            if source == "play":
                people[cell] = json.loads(labels)
            else:
                self.cells[cell] = RunCell(json.loads(labels), backbone, next(environments, ""))
        homes = self._seat(people)
        self.has_people = bool(people)
        self.planned = []
        for number, id, seed, cell, status, error, is_scored in self.store.query(
            "SELECT number, id, seed, cell, status, error, scores_version = ? "
            "FROM plan JOIN episodes USING (number) LEFT JOIN results ON episode = id",
            self.setting.SCORES_VERSION,
        ):
            home = homes.get(cell, cell)
            place = (home, self.cells[home].labels, self.cells[home].backbone)
            participant = people[cell]["participant"] if cell in people else None
            self.planned.append(
                StoredEpisode(number, id, seed, *place, status, error, bool(is_scored), participant)
            )
        order = {cell: index for index, cell in enumerate(self.cells)}
        self.planned.sort(key=lambda episode: (order[episode.cell], episode.seed, episode.number))

    def _seat(self, people: dict[int, Data]) -> dict[int, int]:
        """Give all who played one environment one cell. Returns it for each of their own."""
        grid = list(self.cells.values())
        homes: dict[str, int] = {}
        for cell, person in people.items():
            homes.setdefault(person["environment"], cell)
        for environment, cell in homes.items():
            alike = [other.labels for other in grid if other.environment == environment]
            labels: Data = {}
            for factor in self.meta["factors"]:
                levels = {other[factor] for other in alike}
                level = levels.pop() if len(levels) == 1 else None
                labels[factor] = HUMAN if is_of_agent(factor) else level
            # With no cell of the grid to take its labels from, a cell is told by its options.
            is_told = alike or (not grid and len(homes) == 1)
            backbone = HUMAN if is_told else f"{HUMAN} ({people[cell]['options']})"
            self.cells[cell] = RunCell(labels, backbone, environment, is_human=True)
        return {cell: homes[person["environment"]] for cell, person in people.items()}

    def count_unplanned(self) -> int:
        """Finished episodes that belong to an earlier spec."""
        sql = "SELECT count(*) FROM results WHERE status = 'ok' AND episode NOT IN"
        return int(
            self.store.query(f"{sql} (SELECT id FROM plan JOIN episodes USING (number))")[0][0]
        )

    def find(self, number: int) -> StoredEpisode:
        for episode in self.planned:
            if episode.number == number:
                return episode
        numbers = [episode.number for episode in self.planned]
        if not numbers:
            raise InputError(f"{self.store.folder} has no episodes")
        raise InputError(
            f"{self.store.folder} has no episode {number}; its episodes are numbered from "
            f"{min(numbers)} to {max(numbers)}, as in the column `episode` of `normsim export`"
        )

    def record(self, episode: StoredEpisode) -> Any:
        return self.setting.load(self.store.blob(episode.id, "record"))

    def episodes(self) -> Iterator[Data]:
        for episode in self.planned:
            if episode.status:
                usage = self.store.query(
                    "SELECT count(*), coalesce(sum(input_tokens), 0), "
                    "coalesce(sum(output_tokens), 0), sum(dollars), "
                    "coalesce(sum(truncated), 0) FROM calls WHERE episode = ?",
                    episode.id,
                )[0]
                yield {
                    **episode.heading(),
                    "status": episode.status,
                    "backbone": episode.backbone,
                    **({"participant": episode.participant} if self.has_people else {}),
                    **dict.fromkeys(self.setting.MEASURES),
                    **(self.measures(episode) if episode.status == "ok" else {}),
                    **dict(zip(USAGE, usage, strict=True)),
                    "error": episode.error,
                }

    def measures(self, episode: StoredEpisode) -> Data:
        if not episode.is_scored:
            return self.setting.score(self.record(episode))[0]
        row = self.store.query("SELECT measures FROM results WHERE episode = ?", episode.id)[0]
        return dict(json.loads(row[0]))

    def debates(self) -> Iterator[Data]:
        for episode in self._ok():
            yield from (self._heading(episode) | row for row in self.debate_rows(episode))

    def debate_rows(self, episode: StoredEpisode) -> list[Data]:
        if not episode.is_scored:
            return self.setting.score(self.record(episode))[1]
        return list(json.loads(self.store.blob(episode.id, "debates")))

    def messages(self) -> Iterator[Data]:
        for episode in self._ok():
            rows = self.setting.messages(self.record(episode))
            yield from (self._heading(episode) | row for row in rows)

    def calls(self) -> Iterator[Data]:
        """Each call with its whole prompt and its reply, as `messages` in the chat format."""
        for episode in self.planned:
            prompts: dict[str, list[Any]] = {"": []}
            for call in self.store.calls(episode.id):
                turns = prompts[call.key] = prompts[call.follows][: call.kept] + call.turns
                yield {
                    **episode.heading(),
                    "caller": call.caller,
                    "model": call.model,
                    "messages": [
                        {"role": role, "content": text}
                        for role, text in [*turns, ("assistant", call.reply)]
                    ],
                    "input_tokens": call.input_tokens,
                    "output_tokens": call.output_tokens,
                    "estimated": bool(call.estimated),
                    "truncated": bool(call.truncated),
                    "dollars": call.dollars,
                }

    def _heading(self, episode: StoredEpisode) -> Data:
        """Without a factor of the agent, nothing else tells a person's rows from a model's."""
        return episode.heading() | ({"participant": episode.participant} if self.has_people else {})

    def _ok(self) -> Iterator[StoredEpisode]:
        return (episode for episode in self.planned if episode.status == "ok")
