"""A stored run as plain rows: the episodes that its present spec plans, and no stale ones."""

import json
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from normsim.errors import InputError
from normsim.experiments.setting import SETTINGS, Data, Setting, find_setting, loaded_settings
from normsim.experiments.store.database import Store, Totals, read_meta
from normsim.experiments.store.stored_setting import StoredRecord, StoredSetting
from normsim.models.tools import assistant_message, chat_message
from normsim.plugins import plugin_file, short_name

USAGE = ("calls", "input_tokens", "output_tokens", "dollars", "truncated", "refused")
HUMAN = "human"
# The columns of `episodes` that are the same in every setting.
RESERVED_COLUMNS = (
    *("episode", "seed", "status", "backbone", "participant", "respondent", "caveat", "error"),
    *USAGE,
)
# What reading a damaged result raises. Pydantic's and JSON's errors are ValueErrors.
DAMAGE = (zlib.error, ValueError, TypeError, LookupError)
FOUND_DAMAGED = ".damaged"  # where readers name such episodes for the next run


def load_setting(folder: Path) -> None:
    """Run the code of the run's setting, so that this process opens the run with it."""
    meta = read_meta(folder)
    if "setting" in meta:
        use_setting(meta, find_setting(_reference(folder, meta)))


def use_setting(meta: Data, setting: Setting) -> None:
    """Open the run of this `meta` with a setting that is loaded already."""
    loaded_settings[_source(meta)] = setting


def code_needed(folder: Path, is_drawn: bool) -> str | None:
    """The run's setting, if it is not loaded, and its tables or its view are missed."""
    meta = read_meta(folder)
    outline = meta.get("outline", {})
    is_missed = "tables" not in outline or (is_drawn and outline.get("has_view"))
    if "setting" in meta and is_missed and isinstance(_setting_of(meta), StoredSetting):
        return _reference(folder, meta)
    return None


def common_setting(runs: Collection["StoredRun"]) -> Setting:
    """The setting by which several runs are read together. Each of them is given it."""
    if any(isinstance(run.setting, StoredSetting) for run in runs):
        shared = StoredSetting([run.meta.get("outline", {}) for run in runs])
        for run in runs:
            run.setting = shared
    return next(iter(runs)).setting


def _reference(folder: Path, meta: Data) -> str:
    """The setting's file where it was played, or else the run's copy of it."""
    original = plugin_file(meta["setting"])
    if original and not original.exists():
        return str(folder.absolute() / meta["inputs"]["spec"]["setting"])
    return str(meta["setting"])


def _source(meta: Data) -> tuple[str, str | None]:
    return meta["setting"], meta.get("setting_digest")


def _setting_of(meta: Data) -> Setting:
    if meta["setting"] in SETTINGS:
        return find_setting(meta["setting"])
    return loaded_settings.get(_source(meta)) or StoredSetting([meta.get("outline", {})])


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
    original: "StoredEpisode | None" = None  # in its own run, where several are read as one

    def heading(self) -> Data:
        """The columns that start each of its rows."""
        own = {"episode_in_run": self.original.number} if self.original else {}
        return {"episode": self.number, **self.labels, "seed": self.seed, **own}


class StoredRun:
    """The plan of an open store, and its episodes' scores, records and calls on demand."""

    def __init__(self, store: Store) -> None:
        self.store = store
        # One snapshot, since a run or a person may be writing.
        store.query("BEGIN")
        try:
            self.meta = store.meta()
            if "setting" not in self.meta:
                raise InputError(f"{store.folder} holds a run that never started")
            self.setting = _setting_of(self.meta)
            self.setting_name = short_name(self.meta["setting"])
            self.agent_keys = self.setting.AGENT_KEYS
            self.user_measures: dict[str, Data] = {
                measure["name"]: measure for measure in self.meta["measures"]
            }
            self.measure_names = [*self.setting.MEASURES, *self.user_measures]
            self.measure_failures: dict[str, str] = self.meta["measure_failures"]
            self._read_plan()
        finally:
            store.query("COMMIT")

    def _read_plan(self) -> None:
        self.cells: dict[int, RunCell] = {}
        people: dict[int, Data] = {}
        environments = iter(self.meta["environments"])
        for cell, source, labels, backbone in self.store.query(
            "SELECT cell, source, labels, backbone FROM cells ORDER BY cell"
        ):
            if source == "play":
                people[cell] = json.loads(labels)
            else:
                self.cells[cell] = RunCell(json.loads(labels), backbone, next(environments, ""))
        homes = self._merge_people(people)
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

    def _merge_people(self, people: dict[int, Data]) -> dict[int, int]:
        """Merge participants who played the same environment into one cell.

        Returns the merged cell for each participant's own.
        """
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
                labels[factor] = HUMAN if self.setting.is_of_agent(factor) else level
            # With no cell of the grid to take its labels from, a cell is named by its options.
            is_labelled = alike or (not grid and len(homes) == 1)
            backbone = HUMAN if is_labelled else f"{HUMAN} ({people[cell]['options']})"
            self.cells[cell] = RunCell(labels, backbone, environment, is_human=True)
        return {cell: homes[person["environment"]] for cell, person in people.items()}

    def cell_keys(self) -> dict[int, Data]:
        """Each cell's keys, with absolute paths."""
        return {cell: json.loads(k) for cell, k in self.store.query("SELECT cell, keys FROM cells")}

    def totals(self) -> Totals:
        return self.store.totals()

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
        if 0 <= number < 2**63 and self.store.query(
            "SELECT 1 FROM episodes WHERE number = ?", number
        ):
            raise InputError(
                f"episode {number} of {self.store.folder} belongs to an earlier spec, or to an "
                "earlier version of one of its files; the column `episode` of `normsim export` "
                "has the present numbers"
            )
        raise InputError(
            f"{self.store.folder} has no episode {number}; its episodes are numbered from "
            f"{min(numbers)} to {max(numbers)}, as in the column `episode` of `normsim export`"
        )

    def record(self, episode: StoredEpisode) -> Any:
        """The record of a finished episode."""
        with self._naming_damage(episode):
            record = self.setting.load(self.store.record(episode.id, self.meta["setting"]))
            if isinstance(record, StoredRecord):
                sql = "SELECT measures, tables FROM results WHERE episode = ?"
                [(measures, tables)] = self.store.query(sql, episode.id)
                record.scores = json.loads(measures), self.store.debates(episode.id)
                record.tables = json.loads(zlib.decompress(tables)) if tables else {}
            return record

    def episodes(self) -> Iterator[Data]:
        for episode in self.planned:
            if episode.status:
                yield {
                    **episode.heading(),
                    "status": episode.status,
                    "backbone": episode.backbone,
                    **({"participant": episode.participant} if self.has_people else {}),
                    **dict.fromkeys(self.measure_names),
                    **(self.measures(episode) if episode.status == "ok" else {}),
                    **self.usage(episode),
                    "error": episode.error,
                }

    def usage(self, episode: StoredEpisode) -> Data:
        """An episode's calls, tokens and cost, with those that it reused from another."""
        [counts] = self.store.query(
            "SELECT count(*), coalesce(sum(input_tokens), 0), coalesce(sum(output_tokens), 0), "
            "sum(dollars), coalesce(sum(truncated), 0), coalesce(sum(refused), 0) "
            "FROM calls WHERE episode = ?",
            episode.id,
        )
        return dict(zip(USAGE, counts, strict=True))

    def measures(self, episode: StoredEpisode) -> Data:
        """The setting's measures of a finished episode, and then the user's."""
        if episode.is_scored:
            row = self.store.query("SELECT measures FROM results WHERE episode = ?", episode.id)[0]
            with self._naming_damage(episode):
                measures = dict(json.loads(row[0]))
        else:
            measures = self.setting.score(self.record(episode))[0]
        values = {name: self._user_values.get((episode.id, name)) for name in self.user_measures}
        return dict.fromkeys(self.setting.MEASURES) | measures | values

    @cached_property
    def _user_values(self) -> dict[tuple[str, str], float | None]:
        sql = "SELECT episode, value FROM user_measures WHERE name = ? AND digest = ?"
        return {
            (episode, name): value
            for name, measure in self.user_measures.items()
            for episode, value in self.store.query(sql, name, measure["digest"])
        }

    def debates(self) -> Iterator[Data]:
        for episode in self._ok():
            yield from (self._heading(episode) | row for row in self.debate_rows(episode))

    def debate_rows(self, episode: StoredEpisode) -> list[Data]:
        if not episode.is_scored:
            return self.setting.score(self.record(episode))[1]
        with self._naming_damage(episode):
            return self.store.debates(episode.id)

    def rows(self, table: str) -> Iterator[Data]:
        """The rows of `episodes`, `debates`, `messages`, `calls` or one of the setting's tables."""
        if table in self.setting.TABLES:
            return self._from_records(table, self.setting.TABLES[table])
        return getattr(self, table)()

    def messages(self) -> Iterator[Data]:
        return self._from_records("messages", self.setting.messages)

    def _from_records(self, table: str, rows_of: Callable[[Any], Iterable[Data]]) -> Iterator[Data]:
        for episode in self._ok():
            if isinstance(record := self.record(episode), StoredRecord):
                record.check_stored(table)
            yield from (self._heading(episode) | row for row in rows_of(record))

    def calls(self) -> Iterator[Data]:
        for episode in self.planned:
            yield from (episode.heading() | row for row in self.call_rows(episode))

    def call_rows(self, episode: StoredEpisode) -> Iterator[Data]:
        """Each call with its whole prompt and its reply, as `messages` in the chat format."""
        prompts: dict[str, list[Any]] = {"": []}
        for call in self.store.calls(episode.id):
            turns = prompts[call.key] = prompts[call.follows][: call.kept] + call.turns
            details = json.loads(call.details or "{}")
            yield {
                "caller": call.caller,
                "model": call.model,
                "messages": [*map(chat_message, turns), assistant_message(call.reply, details)],
                "input_tokens": call.input_tokens,
                "output_tokens": call.output_tokens,
                "estimated": bool(call.estimated),
                "truncated": bool(call.truncated),
                "refused": bool(call.refused),
                "cached_tokens": call.cached_tokens,
                "dollars": call.dollars,
                "reused": call.reused_from is not None,
                "finish_reason": call.finish_reason,
                "reasoning": call.reasoning,
                "logprobs": json.dumps(details["logprobs"]) if "logprobs" in details else None,
            }

    def _heading(self, episode: StoredEpisode) -> Data:
        """Without a factor of the agent, nothing else tells a person's rows from a model's."""
        return episode.heading() | ({"participant": episode.participant} if self.has_people else {})

    @contextmanager
    def _naming_damage(self, episode: StoredEpisode) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except DAMAGE:
            with suppress(OSError), (self.store.folder / FOUND_DAMAGED).open("a") as noted:
                print(episode.id, file=noted)
            raise InputError(
                f"the record of episode {episode.number} in {self.store.folder} is damaged; "
                "run the study again to replay it from its stored calls"
            ) from None

    def _ok(self) -> Iterator[StoredEpisode]:
        return (episode for episode in self.planned if episode.status == "ok")
