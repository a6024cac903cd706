"""The benchmark's figures: pooled over the rows of all dialogues, which are resampled whole."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from normsim.errors import InputError
from normsim.report.analysis.cells import CellScores
from normsim.report.results import Results
from normsim.settings.rescue.cell import INVENTED_NOTE
from normsim.settings.rescue.measures import LIMITS
from normsim.settings.rescue.options import INVENTED
from normsim.stats.intervals import Interval, interval


def pooled(run: Results) -> pd.DataFrame:
    """A row for each cell and measure, as in `summary`. `n` counts dialogues."""
    if run.setting_name != "rescue":
        raise InputError(f"{run.folder} is a run of the setting {run.setting_name}, not of rescue")
    cells = episodes_by_cell(run)
    rows = [
        {**cell.labels, "backbone": cell.backbone, "measure": measure, **estimate._asdict()}
        | {"failed": len(cell.failed), "missing": cell.missing}
        for cell in run.cells
        for measure in run.setting.MEASURES
        for estimate in [pool(cells.get(cell, pd.DataFrame()), measure)]
    ]
    return pd.DataFrame(rows).rename(columns={"mean": "pooled"})


def episodes_by_cell(run: Results) -> dict[CellScores, pd.DataFrame]:
    """Each cell's finished episodes, with their weights and counts."""
    with run.open() as stored:
        return {
            cell: pd.DataFrame(map(stored.measures, cell.finished))
            for cell in run.cells
            if cell.finished
        }


def source(cells: dict[CellScores, pd.DataFrame]) -> str:
    """A sentence on where the dialogues are from."""
    sources = {name for episodes in cells.values() for name in episodes.data}
    if INVENTED not in sources:
        return "The dialogues are from the files of env.data."
    return INVENTED_NOTE if len(sources) == 1 else "Some cells' dialogues are model-written."


def pools(
    cells: dict[CellScores, pd.DataFrame], measures: Iterable[str]
) -> dict[str, list[Interval]]:
    """Each cell's pooled score, for each of the measures that some cell has."""
    found = {name: [pool(episodes, name) for episodes in cells.values()] for name in measures}
    return {name: own for name, own in found.items() if any(estimate.n for estimate in own)}


def pool(episodes: pd.DataFrame, measure: str) -> Interval:
    """The weighted mean, with the interval of a ratio estimator by linearisation."""
    columns = episodes.reindex(columns=[measure, f"{measure}_weight"])
    values, weights = columns.to_numpy(dtype=float).T
    if not np.nansum(weights):
        return interval([])
    values = np.nan_to_num(values)  # one with no weight has no value, and adds nothing
    ratio = np.nansum(values * weights) / np.nansum(weights)
    # The plain mean of these is the ratio, and they vary as it would with other dialogues.
    least, greatest = limits = LIMITS.get(measure, (0, 1))
    found = interval(ratio + (values - ratio) * weights / np.nanmean(weights), limits)
    # Those values can leave the measure's range, though the ratio cannot.
    low, high = np.clip([found.low, found.high], least, greatest)
    return found._replace(low=float(low), high=float(high))
