"""A stored run as plain rows: the episodes that its present spec plans, and no stale ones."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from normsim.errors import InputError
from normsim.experiments.setting import Data, find_setting
from normsim.experiments.store import Store

USAGE = ("calls", "input_tokens", "output_tokens", "dollars")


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

    def heading(self) -> Data:
        """The columns that start each of its rows."""
        return {"episode": self.number, **self.labels, "seed": self.seed}


class StoredRun:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.meta = store.meta()
        if "setting" not in self.meta:
            raise InputError(f"{store.folder} holds a run that never started")
        self.setting = find_setting(self.meta["setting"])
        factors = self.meta["factors"]
        self.cells = {
            cell: ({factor: json.loads(labels).get(factor) for factor in factors}, backbone)
            for cell, labels, backbone in store.query("SELECT cell, labels, backbone FROM cells")
        }
        self.planned = [
            StoredEpisode(number, id, seed, cell, *self.cells[cell], status, error, bool(is_scored))
            for number, id, seed, cell, status, error, is_scored in store.query(
                "SELECT number, id, seed, cell, status, error, scores_version = ? "
                "FROM plan JOIN episodes USING (number) LEFT JOIN results ON episode = id "
                "ORDER BY cell, seed",
                self.setting.SCORES_VERSION,
            )
        ]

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
                    "coalesce(sum(output_tokens), 0), sum(dollars) FROM calls WHERE episode = ?",
                    episode.id,
                )[0]
                yield {
                    **episode.heading(),
                    "status": episode.status,
                    "backbone": episode.backbone,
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
            if episode.is_scored:
                rows = json.loads(self.store.blob(episode.id, "debates"))
            else:
                rows = self.setting.score(self.record(episode))[1]
            yield from (episode.heading() | row for row in rows)

    def messages(self) -> Iterator[Data]:
        for episode in self._ok():
            yield from (
                episode.heading() | row for row in self.setting.messages(self.record(episode))
            )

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
                    "estimated": call.estimated,
                    "dollars": call.dollars,
                }

    def _ok(self) -> Iterator[StoredEpisode]:
        return (episode for episode in self.planned if episode.status == "ok")
