"""What `normsim report` makes of the benchmark's runs."""

from collections.abc import Sequence
from math import nan
from pathlib import Path

from normsim.bench import tables
from normsim.bench.results import Standing
from normsim.bench.scoring import POINTS
from normsim.bench.suite import TRACKS
from normsim.experiments.cell import Data
from normsim.experiments.store.database import FILE as DATABASE
from normsim.report import charts, words
from normsim.report.figures.rows import MAX_ROWS, draw_interval, row_panels
from normsim.report.page import write
from normsim.report.run import Run
from normsim.report.several_runs import folder_of_several, open_runs
from normsim.stats.intervals import Interval


def write_report(standings: Sequence[Standing], folders: Sequence[Path], out: Path | None) -> Path:
    """The page of one run, which opens with its score, or the leaderboard of several."""
    if all(standing.is_outdated for standing in standings):
        runs = open_runs(folders)
        runs.notices += dict.fromkeys(standing.reason for standing in standings)
        return write.write_report(runs, out)
    if len(standings) > 1:
        scored = {
            f"{s.name} ({s.result['entry']})": s.result
            for s in tables.ranked(standings)
            if s.result
        }
        sections = {
            "Ranking": tables.leaderboard(standings),
            "Paired differences": tables.differences_table(standings),
        }
        front: Data = {"name": "Leaderboard", "result": None, "sections": sections}
        front["notices"] = tables.unranked(standings)
        home = folder_of_several(folders, "leaderboard")
        return write.write_score_report(
            None, home, out, front, _chart(scored, " ".join(sections["Ranking"].notes[:1]))
        )
    [(name, result, reason, _)], [folder] = standings, folders
    front = {"name": words.level(name), "result": None, "notices": [reason], "sections": {}}
    rows = {"all": result, **result["tracks"]} if result else {}
    run = Run(folder) if (folder / DATABASE).is_file() else None
    return write.write_score_report(
        run, folder, out, front | _opening(result), _chart(rows, result.get("citation", ""))
    )


def _opening(result: Data) -> Data:
    if not result:
        return {}
    table = tables.tracks_table(result)
    whole, *tracks = table.labels["track"]
    labels = {"track": [whole, *(e._replace(detail=TRACKS[e.text].asks) for e in tracks)]}
    score, interval, _ = table.numbers["score"][0]
    shown = {"score": score, "interval": interval, "ceiling": tables.points(result["ceiling"])}
    shown |= {key: words.level(result[key]) for key in ("entry", "citation")}
    return {
        "result": shown | {"scale": tables.SCALE},
        "notices": [],
        "sections": {"Tracks": table._replace(labels=labels)},
    }


def _chart(rows: dict[str, Data], source: str) -> list[charts.Chart]:
    """Each row's score and interval, beside its ceiling."""
    if not rows:
        return []
    shown = dict(list(rows.items())[:MAX_ROWS])
    with charts.house_style():
        figure, [axes] = row_panels([words.level(name) for name in shown], [""])
        for place, row in enumerate(shown.values()):
            low, high = (nan if row[end] is None else row[end] for end in ("low", "high"))
            draw_interval(axes, place, Interval(row["score"], low, high, 0))
        ceilings = [row["ceiling"] for row in shown.values()]
        axes.plot(ceilings, range(len(shown)), "|", ms=12, mew=2, color=charts.RED)
        axes.axvline(0, color=charts.GREY, lw=0.8)
        axes.set(xlim=(min(axes.get_xlim()[0], -3), POINTS + 3), xlabel="score")
        keys = [axes.lines[1], axes.lines[-2]]
        figure.legend(keys, ["score", "ceiling"], loc="outside upper center", ncols=2)
    caption = f"Scores with 95% intervals.{words.shows(len(shown), len(rows), 'runs')}"
    return [
        charts.Chart(
            "scores", "Scores and the ceiling", caption, figure, [words.level(source), caption]
        )
    ]
