"""Copies of a study's own files in its run's folder, from which the run can resume anywhere."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from normsim.errors import InputError
from normsim.experiments.setting import Data
from normsim.experiments.store.database import read_meta
from normsim.experiments.store.identity import identity_digest
from normsim.files.text import file_digest
from normsim.models.credentials import holds_key

INPUTS = "inputs"
MAX_BYTES = 10_000_000

_PACKAGE = Path(__file__).parents[2]


def keep_files(folder: Path, paths: Iterable[str], notify: Callable[[str], None]) -> dict[str, str]:
    """Copy the files into the run. Returns each copy's path in `folder`, by its original's."""
    contents = {}
    for path in dict.fromkeys(paths):
        if Path(path).is_relative_to(_PACKAGE):
            continue
        if Path(path).stat().st_size > MAX_BYTES:
            notify(f"the run keeps no copy of {path}, which is over {MAX_BYTES:,} bytes")
        elif holds_key((content := Path(path).read_bytes()).decode(errors="replace")):
            notify(f"the run keeps no copy of {path}, which seems to hold a credential")
        else:
            contents[path] = content
    places = _places(contents)
    # Each set of files has a folder of its own, so an edit never overwrites what was played.
    version = identity_digest({places[path]: file_digest(path) for path in places})[:8]
    copies = {path: f"{INPUTS}/{version}/{place}" for path, place in places.items()}
    for path, content in contents.items():
        copy = folder / copies[path]
        if not (copy.is_file() and copy.read_bytes() == content):
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content)
    return copies


def _places(paths: Iterable[str]) -> dict[str, str]:
    """The files keep their places relative to each other, since one may name another."""
    parts = {path: Path(os.path.normpath(path)).parts[1:] for path in paths}
    shared = len(os.path.commonprefix([each[:-1] for each in parts.values()]))  # noqa: RUF071
    return {path: "/".join(each[shared:]) for path, each in parts.items()}


def read_kept_meta(folder: Path) -> Data:
    """The `meta` of a run that is to go on. A copy that has changed would be paid for again."""
    meta = read_meta(folder)
    if "spec" not in meta:
        raise InputError(f"{folder} holds a run that never started; run its spec again")
    for copy, digest in meta["inputs"]["files"].items():
        if not (folder / copy).is_file() or file_digest(folder / copy) != digest:
            raise InputError(
                f"{folder / copy} is missing or has changed since the run kept it. Restore it, "
                f"or run a spec that names the files you want with --out {folder}"
            )
    return meta
