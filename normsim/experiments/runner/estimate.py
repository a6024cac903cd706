"""The dry run: what a plan would cost, from episodes whose calls are counted, not made."""

import json
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from normsim.errors import InputError
from normsim.experiments.runner.call_sizes import CallSizes, measured_sizes, prompt_tokens
from normsim.experiments.setting import find_setting
from normsim.experiments.store.database import Store
from normsim.experiments.study.plan import Plan, PlannedCell
from normsim.models.caller import Caller, is_judgement, is_shared
from normsim.models.chat import Request, estimate_tokens
from normsim.models.entry import ModelEntry
from normsim.models.ledger import Recorded
from normsim.models.tools import stand_in_details
from normsim.plugins import describe_failure

_SEEDS_TRIED = 3


@dataclass
class Usage:
    calls: float = 0
    input_tokens: float = 0
    output_tokens: float = 0
    dollars: float | None = 0  # None for a hosted model without a price

    def add(self, other: "Usage", times: float = 1) -> None:
        self.calls += other.calls * times
        self.input_tokens += other.input_tokens * times
        self.output_tokens += other.output_tokens * times
        unpriced = self.dollars is None or other.dollars is None
        self.dollars = None if unpriced else (self.dollars or 0) + (other.dollars or 0) * times


@dataclass(frozen=True)
class Estimate:
    episodes: int
    done: int
    usage: dict[str, Usage]  # by model, for the episodes that are left
    notes: list[str]  # what the figures rest on


def estimate(plan: Plan, folder: Path) -> Estimate:
    """The calls, tokens and dollars of the episodes that are left."""
    plan = plan.for_folder(folder)
    entries = {_which(entry): entry for cell in plan.cells for entry in plan.models(cell)}
    sizes = {key: CallSizes(output=entry.reply_tokens) for key, entry in entries.items()}
    if plan.past.played:
        with Store(folder) as store:
            left = plan.waiting(store.is_done)
            sizes = {key: measured_sizes(store, *key) or size for key, size in sizes.items()}
    else:
        left = list(plan.episodes())
    counts = Counter(cell.digest for cell, _ in left)
    seeds = plan.study.spec.seeds[:_SEEDS_TRIED]
    usage: dict[str, Usage] = {}
    cells = {cell.digest: cell for cell, _ in left if plan.models(cell)}
    counted: set[Hashable] = set()
    # A call that cells share is counted with the one that has the most episodes left.
    for cell in sorted(cells.values(), key=lambda cell: -counts[cell.digest]):
        for call in _most_expensive_variant(cell, seeds, sizes):
            if call.key not in counted:
                counted.add(call.key)
                times = counts[cell.digest] / len(seeds)
                usage.setdefault(call.model, Usage()).add(call.usage, times)
    notes = [size.describe(entries[key]) for key, size in sizes.items() if key[0] in usage]
    return Estimate(plan.size, plan.size - len(left), usage, list(dict.fromkeys(notes)))


def _which(entry: ModelEntry) -> tuple[str, str]:
    """A model that reasons under one entry may not under another."""
    return entry.name, entry.fingerprint()


class _Counted(NamedTuple):
    key: Hashable  # equal for calls that are paid for once
    model: str
    usage: Usage


def _most_expensive_variant(
    planned: PlannedCell, seeds: Sequence[int], sizes: Mapping[tuple[str, str], CallSizes]
) -> list[_Counted]:
    setting = find_setting(planned.setting)
    variants: list[list[_Counted]] = []

    def connect(seed: int, name: str, entry: ModelEntry) -> Caller:
        owner = "" if is_shared(name, entry) else planned.lineage
        return _Counter(entry, sizes[_which(entry)], owner, (seed, name), variants[-1])

    for keys in setting.dry_run_variants(planned.keys):
        variants.append([])
        cell = setting.prepare(keys)
        cell.is_dry_run = True
        for seed in seeds:
            try:
                cell.play(seed, partial(connect, seed))
            except Exception as error:
                raise InputError(f"the dry run failed: {describe_failure(error)}") from None
    return max(variants, key=lambda calls: sum(call.usage.input_tokens for call in calls))


class _Counter(Caller):
    """Answers with filler, by default half as long as the caller allows for. Nothing is stored.

    Args:
        entry: The model.
        sizes: Those of its calls.
        owner: The lineage whose episodes share these calls, or "" if all cells do.
        place: The seed and the caller's name.
        counted: Where its calls are listed.
    """

    def __init__(
        self,
        entry: ModelEntry,
        sizes: CallSizes,
        owner: str,
        place: tuple[int, str],
        counted: list[_Counted],
    ) -> None:
        self.entry = self._entry = entry
        self._sizes = sizes
        self._owner, self._name = owner, place[1]
        self._place = (owner, *place, *_which(entry))
        self._counted = counted
        self._made: Counter[Hashable] = Counter()

    def _replay_or_call(self, request: Request) -> Recorded:
        if texts := request.continuations:
            self._count_call(request, sum(estimate_tokens(len(text)) for text in texts))
            return Recorded(json.dumps({"scores": [-1.0] * len(texts)}), None, None, None, None)
        said, details = self._sizes.characters, stand_in_details(request.settings)
        self._count_call(request, self._sizes.output or request.tokens // 2)
        words = request.tokens // 2 if said is None else round(said - 4) // 3
        # "Yes" takes a critic down its more expensive path. Cells' replies differ, as real ones do.
        text = "Yes," + " so" * (words - 2) + f" s{self._owner[:4]}"
        for call in details.get("tool_calls", ()):
            if isinstance(call["args"].get("post"), str):  # later prompts repeat it
                call["args"]["post"] = text
        return Recorded(text, None, "stop", None, json.dumps(details))

    def _count_call(self, request: Request, written: float) -> None:
        sizes = self._sizes
        read = sum(prompt_tokens(request.turns)) * sizes.input_scale
        dollars = 0.0 if self._entry.is_local else None
        if price := self._entry.price:
            dollars = price.of(read, written, read * sizes.cached, read * sizes.cache_writes)
        asked = hash((*map(tuple, request.turns), repr(request.settings), request.continuations))
        self._made[asked] += 1
        is_for_all = is_judgement(self._name, self._entry, request)
        key = (_which(self._entry) if is_for_all else self._place, asked, self._made[asked])
        self._counted.append(_Counted(key, self._entry.name, Usage(1, read, written, dollars)))
