"""The arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="A run's folder.")]
Folders = Annotated[
    list[Path], typer.Argument(metavar="DIR...", help="A run's folder, or several to compare.")
]
Overrides = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="KEY=VALUE",
        help="Override a key, as in env.preset=hard. KEY+=VALUE adds to a key of the grid.",
    ),
]
Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The run's folder [default: runs/NAME].")
]
Workers = Annotated[int | None, typer.Option(metavar="N", help="Episodes at a time.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on a Dask cluster.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only estimate the calls and cost.")]
TrustCode = Annotated[
    bool, typer.Option("--trust-code", help="Run the code of a setting that is not built in.")
]
Debug = Annotated[
    bool,
    typer.Option("--debug", help="Run in this process, and stop at an error with its traceback."),
]
