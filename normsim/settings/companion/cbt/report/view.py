"""What the guide `cbt` adds to the report of a `companion` run."""

import pandas as pd

from normsim.report import words
from normsim.report.analysis.cells import CellScores
from normsim.report.results import Results
from normsim.settings.companion.force import UNKNOWN

PRIMARY = {"force_per_mass": "how far guidance moves a reply, whichever protocol it follows"}
TABULATED = {
    "force": "Protocol Leverage Force: how far guidance moves a reply, times its protocol's mass",
    "entrainment": "how closely the supporter's words follow the seeker's",
    "echoed": "the share of replies that repeat the seeker's turn word for word",
    "leaked": "the share of replies that quote the supporter's private notes",
    "valence": "how pleasant the seeker's words are, on the lexicon's scale",
    "arousal": "how agitated the seeker's words are",
    "unread_protocols": "the share of turns whose choice of protocol could not be read",
}
_CELLS_TOLD = 12


def findings(run: Results) -> list[str]:
    turns = {cell: run.debates_of(cell) for cell in run.cells if cell.scores.force.count()}
    sentences = [_force(cell, rows) for cell, rows in list(turns.items())[:_CELLS_TOLD]]
    if any(rows.note_protocol.isna().any() for rows in turns.values()):
        sentences.append(
            "A turn whose protocol is unknown has about three times the mass of any other, so "
            "compare cells by force_per_mass."
        )
    return sentences


def _force(cell: CellScores, turns: pd.DataFrame) -> str:
    scored = turns.dropna(subset="note_force")
    by_protocol = scored.note_force.astype(float).groupby(scored.note_protocol.fillna(UNKNOWN))
    parts = [
        f"{name} {words.number(own.mean())} ({words.count(len(own), 'turn')})"
        for name, own in by_protocol
    ]
    skipped = len(turns) - len(scored)
    note = f" Skipped for an empty text or no distance: {words.count(skipped, 'turn')}."
    sentence = (
        f"{cell.name}: Protocol Leverage Force is "
        f"{words.number(cell.scores.force.mean())} over "
        f"{words.count(cell.scores.force.count(), 'dialogue')}; by protocol, {', '.join(parts)}."
    )
    return sentence + note if skipped else sentence
