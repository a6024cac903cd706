"""A run's guided turns, in the shape that `normsim support force` reads."""

import pandas as pd

from normsim.report.results import Results
from normsim.settings.companion.cbt.guide import guided_turns


def force_turns(run: Results) -> pd.DataFrame:
    """A row for each turn that has baselines, with its cell's levels. A dialogue is an episode."""
    with run.open() as stored:
        return pd.DataFrame(
            {**cell.labels, "turn": number, **turn._asdict()}
            for cell in run.cells
            for episode in cell.finished
            for number, turn in enumerate(guided_turns(stored.record(episode), episode.number), 1)
        )
