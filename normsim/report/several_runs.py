"""Several runs in one set of tables."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from os import PathLike
from pathlib import Path

from normsim.errors import InputError
from normsim.experiments.store.database import Store
from normsim.experiments.store.tables import StoredRun
from normsim.report.analysis.combined_run import CombinedRun
from normsim.report.run import Run

Folder = str | PathLike[str]


class SeveralRuns(Run):
    """Runs of one setting, as one run whose first factor is `run`.

    Its `folder`, where a report goes, is `A-vs-B` beside the first run.
    """

    def __init__(self, folders: Sequence[Folder]) -> None:
        paths = [Path(folder) for folder in folders]
        self.folders = dict(zip(name_runs(paths), paths, strict=True))
        super().__init__(folder_of_several(paths))

    @contextmanager
    def open(self) -> Iterator[StoredRun]:
        with ExitStack() as stack:
            stores = {name: stack.enter_context(Store(f)) for name, f in self.folders.items()}
            yield CombinedRun({name: StoredRun(store) for name, store in stores.items()})


def name_runs(paths: Sequence[Path]) -> list[str]:
    """Each folder's name, or as much of its path as it takes to tell them apart."""
    places = [path.resolve() for path in paths]
    for path, place in zip(paths, places, strict=True):
        if places.count(place) > 1:
            raise InputError(f"{path} is given twice")
    names = [place.name for place in places]
    if len(set(names)) < len(names):
        return [os.path.relpath(place, os.path.commonpath(places)) for place in places]
    return names


def folder_of_several(paths: Sequence[Path], name: str = "") -> Path:
    """A folder beside the first run, which is called `A-vs-B` unless it has a `name`."""
    beside = Path(os.path.normpath(paths[0] / ".."))
    return beside / (name or "-vs-".join(path.resolve().name for path in paths))


def open_runs(folders: Sequence[Folder]) -> Run:
    """One run, or several as one."""
    if not folders:
        raise InputError("give at least one run's folder")
    return Run(folders[0]) if len(folders) == 1 else SeveralRuns(folders)
