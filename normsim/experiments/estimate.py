"""The dry run: what a plan would cost, from rehearsals in which calls are counted, not made."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from normsim.errors import InputError
from normsim.experiments.plan import Plan, PlannedCell
from normsim.experiments.setting import find_setting
from normsim.experiments.store import FILE, Store
from normsim.models.caller import DEFAULT_TOKENS, Caller
from normsim.models.chat import Turn, estimate_tokens
from normsim.models.entry import ModelEntry
from normsim.plugins import describe_failure

_REHEARSED_SEEDS = 3
_TOKENS_A_TURN = 4  # a chat template's own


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


def estimate(plan: Plan, folder: Path) -> Estimate:
    if (folder / FILE).is_file():
        with Store(folder) as store:
            left = plan.waiting(store.is_done)
    else:
        left = list(plan.episodes())
    counts = Counter(cell.digest for cell, _ in left)
    seeds = plan.study.spec.seeds[:_REHEARSED_SEEDS]
    usage: dict[str, Usage] = {}
    for cell in {cell.digest: cell for cell, _ in left}.values():
        if plan.models(cell):
            for model, rehearsed in _dearest_rehearsal(cell, seeds).items():
                usage.setdefault(model, Usage()).add(rehearsed, counts[cell.digest] / len(seeds))
    return Estimate(plan.size, plan.size - len(left), usage)


def _dearest_rehearsal(planned: PlannedCell, seeds: Sequence[int]) -> dict[str, Usage]:
    setting = find_setting(planned.setting)
    rehearsals: list[dict[str, Usage]] = []
    for keys in setting.rehearsals(planned.keys):
        rehearsals.append({})
        cell = setting.prepare(keys)
        for seed in seeds:
            try:
                cell.play(seed, lambda _, entry: _Counter(entry, rehearsals[-1]))
            except Exception as error:
                raise InputError(f"the rehearsal failed: {describe_failure(error)}") from None
    return max(rehearsals, key=lambda usage: sum(u.input_tokens for u in usage.values()))


class _Counter(Caller):
    """Answers with filler half as long as the caller allows for. Nothing is scored or stored."""

    def __init__(self, entry: ModelEntry, usage: dict[str, Usage]) -> None:
        self._entry = entry
        self._usage = usage.setdefault(entry.name, Usage())

    def ask(
        self, turns: Sequence[Turn], tokens: int = DEFAULT_TOKENS, one_line: bool = False, **_: Any
    ) -> str:
        read = sum(estimate_tokens(len(text)) + _TOKENS_A_TURN for _, text in turns)
        written, price = tokens // 2, self._entry.price
        dollars = price.of(read, written) if price else 0 if self._entry.is_local else None
        self._usage.add(Usage(1, read, written, dollars))
        # "Yes" takes a critic down its dearer path.
        return "Yes," + " so" * written
