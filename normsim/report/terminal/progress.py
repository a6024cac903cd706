"""The bar that a run shows while it plays."""

from types import TracebackType
from typing import Self

from rich import progress

from normsim.experiments.store.database import Result
from normsim.messages import printable
from normsim.report.console import console, plain


class ProgressBar:
    """On standard error, so that the results can be piped."""

    def __init__(self, name: str) -> None:
        self._name = printable(name)
        self._failed = 0
        self._bar = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
            progress.TimeRemainingColumn(),
            console=console(stderr=True),
            refresh_per_second=4,
            redirect_stdout=False,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        if self._bar.tasks:
            self._bar.stop()

    def start(self, done: int, total: int) -> None:
        self._task = self._bar.add_task(self._name, total=total, completed=done)
        self._bar.start()

    def advance(self, result: Result) -> None:
        self._failed += result.status == "failed"
        failures = f" ({self._failed} failed)" if self._failed else ""
        self._bar.update(self._task, advance=1, description=self._name + failures)

    def notify(self, text: str) -> None:
        self._bar.console.print(plain(text, "yellow"))
