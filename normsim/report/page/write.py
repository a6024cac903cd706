"""`normsim report`: one HTML file that needs no network, and its figures beside it."""

import base64
import hashlib
import re
import shutil
from collections import Counter
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import yaml

from normsim.errors import InputError
from normsim.experiments.setting import Data
from normsim.experiments.store.database import FILE, UNFINISHED
from normsim.messages import printable
from normsim.report import words
from normsim.report.analysis.cells import distinct_episodes
from normsim.report.charts import Chart, house_style
from normsim.report.page.contents import Contents, figure_of, fill
from normsim.report.page.downloads import downloads
from normsim.report.page.episodes import Sample, sample_episodes
from normsim.report.results import Results
from normsim.report.tables.statistics import contrast_tables, sensitivity_tables
from normsim.report.tables.table import Entry, Table
from normsim.report.view import View, find_view

PAGE = "report.html"
FIGURES = "figures"
_ERRORS_SHOWN = 10
_TEMPLATES = Path(__file__).with_name("templates")
_WRITTEN = ".written"  # the names of the last report's figures


def write_report(run: Results, out: Path | None = None) -> Path:
    """Write the page and its figures. The last report stays whole unless this one is complete.

    Args:
        out: A folder to use in place of the run's, or an HTML file to write alone.
    """
    page, folder = _places(run.folder, out, is_several="runs" in run.spec)
    contents = Contents(run)
    figures, periods = contents.figures(["png", "pdf"]), run.setting.PERIODS
    html = contents.render(
        "page.html",
        downloads=lambda table: list(downloads(table, run.caveats)),
        figures=figures,
        contrasts=list(contrast_tables(contents.contrasts, run.factors, periods)),
        sensitivity=list(sensitivity_tables(contents.sensitivity, run.factors, periods)),
        **_appendix(run, contents.view),
    )
    return _save(html, figures, page, folder)


def write_score_report(
    run: Results | None, home: Path, out: Path | None, front: Data, drawn: Sequence[Chart]
) -> Path:
    """As `write_report`, for a page that opens with scores in place of findings.

    Args:
        run: The run whose transcripts and accounts follow, if the page is of one.
        home: Where the page goes without `out`.
        front: What templates/score.html shows.
        drawn: Its figures.
    """
    page, folder = _places(home, out, is_several=run is None)
    with house_style():
        figures = [figure_of(chart, (), ["png", "pdf"]) | {"leads": True} for chart in drawn]
    values = {"description": "", "contrasts": [], "sensitivity": [], "figures": figures} | front
    values["downloads"] = lambda table: list(downloads(table, (), with_markdown=True))
    if run is None:
        bare = {"specs": {}, "sample": Sample("", 0, ""), "viewer": "", **_script([])}
        return _save(fill("score.html", values | bare), figures, page, folder)
    view = find_view(run.setting)
    html = fill("score.html", values | _appendix(run, view), view.VIEWER.parent)
    return _save(html, figures, page, folder)


def _places(home: Path, out: Path | None, is_several: bool) -> tuple[Path, Path | None]:
    """The page's path, and the folder for its figures unless it is to be written alone."""
    out = out or home
    is_file = out.suffix.lower() in (".html", ".htm") and not out.is_dir()
    if not (is_file or out.is_dir() or out == home) and (
        out.exists() or re.fullmatch(r"\.[a-zA-Z]{2,4}", out.suffix)
    ):
        raise InputError(f"--out takes a folder or a file that ends in .html, not {out}")
    if (out / FILE).exists() and (is_several or not out.samefile(home)):
        raise InputError(f"{out} is a run, with a report of its own; give another --out")
    return (out, None) if is_file else (out / PAGE, out / FIGURES)


def _save(html: str, figures: list[Data], page: Path, folder: Path | None) -> Path:
    page.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".report-", dir=page.parent) as name:
        draft = Path(name)
        (draft / PAGE).write_text(html, "utf-8", errors="backslashreplace", newline="\n")
        if folder:
            _replace_figures(figures, draft / FIGURES, folder)
        return (draft / PAGE).replace(page)


def _replace_figures(figures: list[Data], new: Path, folder: Path) -> None:
    """The folder may hold the user's own files too, which stay."""
    new.mkdir()
    for figure in figures:
        for suffix, content in figure["files"].items():
            (new / f"{figure['name']}.{suffix}").write_bytes(content)
    names = sorted(figure["name"] for figure in figures)
    (new / _WRITTEN).write_text("".join(f"{name}\n" for name in names))
    folder.mkdir(exist_ok=True)
    written = folder / _WRITTEN
    earlier = re.findall(r"[\w-]+", written.read_text()) if written.exists() else []
    for path in list(new.iterdir()):
        shutil.move(path, folder / path.name)
    # A figure left from an earlier report would pass for one of this run.
    for name in set(earlier) - set(names):
        for suffix in ("png", "pdf"):
            (folder / f"{name}.{suffix}").unlink(missing_ok=True)


def _appendix(run: Results, view: View) -> Data:
    """What every page of a run ends with: its transcripts, its accounts and its spec."""
    sample, viewer = sample_episodes(run, view), view.VIEWER
    return {
        "accounts": _accounts(run),
        "sample": sample,
        "has_people": any(cell.is_human for cell in run.cells),
        "viewer": viewer.name,
        "specs": _specs(run),
        "run_versions": run.versions,
        "report_versions": {name: version(name) for name in ("normsim", "numpy", "scipy")},
        **_script([_TEMPLATES / "episodes.js", viewer.with_suffix(".js")] if sample.size else []),
    }


def _script(more: list[Path]) -> Data:
    script = "\n".join(path.read_text("utf-8") for path in [_TEMPLATES / "page.js", *more])
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return {"script": script, "script_digest": digest}


def _specs(run: Results) -> dict[str, str]:
    """Each run's spec as YAML, by its name."""
    specs = run.spec.get("runs") or {run.name: run.spec}
    return {
        words.level(name): printable(yaml.safe_dump(spec, sort_keys=False, default_flow_style=None))
        for name, spec in specs.items()
    }


def _accounts(run: Results) -> Data:
    spent = run.totals
    counts = {
        "episodes ok": run.ok,
        "failed": run.failed,
        "not run": run.missing,
        "model calls": spent.calls,
        "tokens in": spent.input_tokens,
        "tokens out": spent.output_tokens,
        "replies cut off": spent.truncated,
        "replies refused": spent.refused,
        "requests unanswered": spent.unanswered,
    }
    notes = ["Calls, tokens and cost cover every call made for this folder."] if spent.calls else []
    if spent.estimated:
        notes.append(f"The tokens of {words.count(spent.estimated, 'call')} are estimates.")
    if run.unplanned:
        notes.append(
            f"Kept and not counted: {words.count(run.unplanned, 'episode')} of an earlier spec."
        )
    if left := sum(bool(path.stat().st_size) for path in run.folder.glob(f"{UNFINISHED}/*.jsonl")):
        notes.append(
            f"Begun by people, not finished and not counted: {words.count(left, 'episode')}."
        )
    errors = Counter(episode.error for episode in distinct_episodes(run.cells) if episode.error)
    counted = pd.DataFrame(errors.most_common(), columns=["error", "episodes"])
    shown = counted.head(_ERRORS_SHOWN)
    table = Table(
        {"error": [Entry(str(error)) for error in shown.error]},
        {"episodes": [Entry(f"{n:,}") for n in shown.episodes]},
        [words.shows(len(shown), len(counted), "errors")],
        name="errors",
        values=counted,
        takes_caveats=False,
    )
    totals = {name: f"{count:,}" for name, count in counts.items()}
    totals |= {"cost": words.dollars(spent.dollars)} if spent.calls or spent.unanswered else {}
    return {"totals": totals, "notes": notes, "errors": table}
