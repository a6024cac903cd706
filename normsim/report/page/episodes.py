"""The episodes that a report embeds for its viewer."""

import json
from itertools import chain, zip_longest
from typing import NamedTuple

from normsim.report import words
from normsim.report.results import Results
from normsim.report.view import View

MAX_EPISODES = 200
MAX_BYTES = 6_000_000


class Sample(NamedTuple):
    data: str  # JSON that can stand inside a <script>
    size: int
    note: str


def sample_episodes(run: Results, view: View) -> Sample:
    """Each cell in turn gives its lowest seed left. How an episode went plays no part."""
    cells = sorted(run.cells, key=lambda cell: not cell.is_human)
    queues = [cell.finished for cell in cells]
    turns = {e.id: e for e in chain.from_iterable(zip_longest(*queues)) if e}
    names = {cell.episodes[0].cell: cell.name for cell in cells}
    chosen: list[tuple[bool, int, int, str]] = []
    room = MAX_BYTES
    with run.open() as stored:
        for episode in list(turns.values())[:MAX_EPISODES]:
            name = f"seed {episode.seed}, episode {episode.number}"
            entry = {
                "cell": names[episode.cell],
                "name": f"{name}, {episode.participant}" if episode.participant else name,
                "seed": str(episode.seed),  # JavaScript would round a large number
                **({"participant": episode.participant} if episode.participant else {}),
                **view.transcript(stored.record(episode)),
            }
            # With no `<`, no text can end the script element or open a comment in it.
            data = json.dumps(entry, separators=(",", ":")).replace("<", r"\u003c")
            room -= len(data)
            if room < 0:
                break
            chosen.append((episode.participant is not None, episode.cell, len(chosen), data))
    note = f"This page holds all {words.count(len(turns), 'finished episode')}."
    if len(chosen) < len(turns):
        note = (
            f"This page holds {len(chosen):,} of the {len(turns):,} finished episodes: the lowest "
            f"seeds of each cell in turn, up to {MAX_EPISODES} episodes or {MAX_BYTES / 1e6:g} MB. "
            "The command normsim show prints any other."
        )
    return Sample(f"[{','.join(entry[-1] for entry in sorted(chosen))}]", len(chosen), note)
