"""What a run stores of a user's setting, so that it opens without running the setting's code."""

import json
import zlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from normsim.errors import InputError
from normsim.experiments.setting import Data, Setting, Told
from normsim.plugins import describe_failure

# Plain data only. A stored `VIEW` or `RECORD` would be imported or evaluated.
_ATTRIBUTES = (
    *("MEASURES", "HEADLINE", "AGENT_KEYS", "SCORES_VERSION"),
    *("COUNTED", "LIMITS", "PRODUCED_BY", "PERIODS"),
)


def outline_of(setting: Setting, spec: Data, factors: list[str], cells: list[Data]) -> Data:
    """All that a report asks of the setting, but for its episodes' rows."""

    def plain(value: Any) -> Any:
        if isinstance(value, Mapping):
            return dict(value)
        return value if isinstance(value, int) else list(value)

    return {name: plain(getattr(setting, name)) for name in _ATTRIBUTES} | {
        "tables": list(setting.TABLES),
        "has_view": setting.VIEW is not None,
        "shared_agent": setting.shared_agent(spec, factors),
        "told": [[keys, told] for keys in cells if (told := setting.told(keys))],
    }


def pack_tables(setting: Setting, record: Any) -> bytes:
    """An episode's rows of `messages` and of the setting's tables, or why a table has none."""

    def plain(value: Any) -> Any:
        return value.tolist() if hasattr(value, "tolist") else str(value)

    tables = {}
    for name, rows_of in {"messages": setting.messages, **setting.TABLES}.items():
        try:
            tables[name] = json.loads(json.dumps(list(map(dict, rows_of(record))), default=plain))
        except Exception as error:  # a fault in a table must not cost the episode
            tables[name] = f"it failed in the run with {describe_failure(error)}"
    return zlib.compress(json.dumps(tables).encode())


class StoredRecord(dict[str, Any]):
    """A record's JSON, with what the setting's code made of it when it was stored."""

    scores: tuple[Data, list[Data]]
    tables: dict[str, list[Data] | str]

    def rows(self, table: str) -> list[Data]:
        rows = self.tables.get(table)
        return rows if isinstance(rows, list) else []

    def check_stored(self, table: str) -> None:
        """Refuse a table that would lack this episode's rows."""
        if not isinstance(rows := self.tables.get(table, "its rows were not stored"), list):
            raise InputError(
                f"the table {table} needs the setting's code, since {rows}. If you trust that "
                "code, give --trust-code, or trust_code=True to normsim.load"
            )


class StoredSetting(Setting):
    """Stands in for a user's setting.

    Args:
        outlines: What `outline_of` gave, for each run that is open.
    """

    def __init__(self, outlines: Sequence[Data]) -> None:
        first = outlines[0]
        vars(self).update({name: first[name] for name in _ATTRIBUTES if name in first})
        # JSON made lists of these pairs, and the statistics take a list for several pairs.
        self.LIMITS = {measure: (low, high) for measure, (low, high) in self.LIMITS.items()}
        self.TABLES = {
            name: partial(StoredRecord.rows, table=name) for name in first.get("tables", ())
        }
        self._told = [pair for outline in outlines for pair in outline.get("told", ())]
        phrases = {outline.get("shared_agent") for outline in outlines}
        self._shared_agent = phrases.pop() if len(phrases) == 1 else None

    def load(self, data: bytes) -> StoredRecord:
        fields = json.loads(data)
        return StoredRecord(fields if isinstance(fields, dict) else {"record": fields})

    def score(self, record: StoredRecord) -> tuple[Data, list[Data]]:
        return record.scores

    def messages(self, record: StoredRecord) -> Iterable[Data]:
        return record.rows("messages")

    def shared_agent(self, spec: Mapping[str, Any], factors: Collection[str]) -> str | None:
        return self._shared_agent

    def told(self, keys: Mapping[str, Any]) -> Told | None:
        return next((Told(*told) for cell, told in self._told if cell == keys), None)
