"""What every figure shares: its style, its series, and how it is saved."""

import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from math import ceil
from typing import Any, NamedTuple

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

from normsim.report import words

WIDTH = 7.0  # inches: both columns of a paper
LINE = 0.135  # inches of height for a line of text
GREY = "#6b7280"
# Okabe and Ito's colours, without the yellow, and three of Tol's. Shapes tell the series apart too.
COLOURS = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#777777"),
    *("#332288", "#882255", "#999933"),
)
MARKERS = "osD^vPX<>h"
BLUE, RED = COLOURS[:2]

_STYLE: dict[str, Any] = {
    "font.size": 8,
    "axes.titlesize": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
    "figure.labelsize": 8.5,
    "figure.constrained_layout.use": True,
    "grid.color": "#e8eaed",
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "lines.markersize": 4,
    "pdf.fonttype": 42,  # publishers refuse Type 3
    "savefig.dpi": 220,
    "text.parse_math": False,  # a `$` in a label is a dollar
}


class Chart(NamedTuple):
    name: str  # of its files; never a user's text
    title: str
    caption: str
    figure: Figure
    foot: Sequence[str] = ()  # sentences that must stay with the image
    takes_caveats: bool = True  # False if the run's caveats do not hold for what it shows
    measures: Sequence[str] = ()  # the page leads with the figures of its leading measures


class Series(NamedTuple):
    name: str
    colour: str
    marker: str

    def look(self, fill: str = "none") -> dict[str, Any]:
        """Hollow unless filled, so that series on one spot all show."""
        return {"color": self.colour, "marker": self.marker, "mfc": fill}

    def key(self) -> Line2D:
        return Line2D([], [], **self.look(), ms=5, label=wrap(self.name, 46))


def subplots(figure: Figure, count: int, columns: int) -> list[Axes]:
    """So many panels, in rows, that share their upright axis."""
    panels = list(figure.subplots(ceil(count / columns), columns, sharey=True, squeeze=False).flat)
    for spare in panels[count:]:
        spare.remove()
    return panels[:count]


def wrap(text: str, width: int) -> str:
    """The text on about three lines at most."""
    return textwrap.fill(words.clip(text, 3 * width - 10), width)


@contextmanager
def house_style() -> Iterator[None]:
    """Figures are drawn and saved within it, so that no matplotlibrc changes them."""
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def render(chart: Chart, caveats: Sequence[str], formats: Sequence[str]) -> dict[str, bytes]:
    """The figure in each format. Caveats go inside, since it is pasted without its caption."""
    figure = chart.figure
    lines = textwrap.wrap(" ".join([*chart.foot, *(caveats if chart.takes_caveats else ())]), 135)
    # They go in a strip below the figure, where nothing else can be laid out.
    figure.text(0.5, -0.002, "\n".join(lines), ha="center", va="top", size=6.5, color=GREY)
    whole = Bbox.from_extents(0, -LINE * len(lines), *figure.get_size_inches())
    files = {}
    for format in formats:
        file = BytesIO()
        undated = {"CreationDate": None} if format == "pdf" else None
        figure.savefig(file, format=format, metadata=undated, bbox_inches=whole)
        figure.set_layout_engine("none")  # it is laid out now
        files[format] = file.getvalue()
    return files
