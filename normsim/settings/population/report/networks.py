"""The network, coloured by belief, at five rounds."""

from collections.abc import Iterator

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from normsim.report import credit, words
from normsim.report.analysis.cells import produced_by
from normsim.report.charts import GREY, WIDTH, Chart, wrap
from normsim.report.results import Results
from normsim.settings.population.record import PopulationRecord
from normsim.settings.population.report import outlooks

MAX_ROWS = 6
_STEPS = 4


def networks(run: Results) -> Iterator[Chart]:
    played = [cell for cell in run.cells if len(cell.scores)]
    if not played:
        return
    count = min(MAX_ROWS, len(played))
    # The last of each stretch of the grid, whose first levels are usually the quiet ones.
    cells = [played[(row + 1) * len(played) // count - 1] for row in range(count)]
    figure = Figure((WIDTH, 1.6 * count + 0.5))
    seen: set[outlooks.Outlook] = set()
    has_committed = False
    with run.open() as stored:
        for row, cell in zip(figure.subfigures(count, 1, squeeze=False).flat, cells, strict=True):
            episode = cell.finished[0]
            record = stored.record(episode)
            frames = outlooks.frames(record)
            rounds = sorted({record.options.rounds * step // _STEPS for step in range(_STEPS + 1)})
            for axes, round in zip(row.subplots(1, len(rounds)), rounds, strict=True):
                _draw(axes, record, frames[round])
                axes.set_title(f"round {round:,}", size=7, color=GREY, pad=3)
                seen.update(frames[round])
            has_committed |= bool(record.picture.committed)
            name = f"{cell.name}, seed {episode.seed}"
            producer = credit.phrase(produced_by([cell], "survival"))
            notes = [producer and f"beliefs produced {producer}", outlooks.extent(record)]
            title = "; ".join(filter(None, [name, *notes]))
            row.suptitle(wrap(title, 112), size=7.5, x=0.01, ha="left")
    keys = [_key(*outlook) for outlook in outlooks.OUTLOOKS if outlook in seen]
    keys += [_key("committed", "white", "s")] * has_committed
    figure.legend(handles=keys, loc="outside upper center", ncols=4)
    caption = "Each row is the lowest finished seed of one cell, coloured by what members enforce."
    caption += words.shows(count, len(played))
    yield Chart("network", "Beliefs on the network", caption, figure)


def _draw(axes: Axes, record: PopulationRecord, frame: list[outlooks.Outlook]) -> None:
    places, committed = outlooks.places(record), set(record.picture.committed)
    ties = [(places[one], places[other]) for one, other in record.picture.ties]
    axes.add_collection(LineCollection(ties, colors="#c9ced6", linewidths=0.3, zorder=1))
    for marker, nodes in (("o", set(range(len(places))) - committed), ("s", committed)):
        axes.scatter(
            [places[node][0] for node in nodes],
            [places[node][1] for node in nodes],
            c=[frame[node].colour for node in nodes],
            s=min(30, 6 + 500 / len(places)),
            marker=marker,
            edgecolors="#374151",
            linewidths=0.3,
            zorder=2,
        )
    axes.set(xlim=(-1.1, 1.1), ylim=(-1.1, 1.1), aspect=1)
    axes.set_axis_off()


def _key(name: str, colour: str, marker: str = "o") -> Line2D:
    return Line2D(
        [], [], ls="", marker=marker, mfc=colour, mec="#374151", mew=0.4, ms=6, label=name
    )
