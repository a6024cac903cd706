"""A study whose folder was played by other code than today's. No episode is ever added to it."""

from pathlib import Path

from normsim.errors import InputError
from normsim.experiments.setting import Data
from normsim.experiments.store.history import Past
from normsim.experiments.study.spec import Study
from normsim.files.text import file_digest

NO_PART_IN_PLAY = ("description", "claims", "measures", "budget")  # keys of a spec


def check_finished(study: Study, past: Past, folder: Path) -> str:
    """Refuse the study unless the folder holds all of it. Returns a warning of whose it is."""
    played = f"{folder} was played by normsim {past.version}"
    if not _is_the_same(study, past):
        raise InputError(
            f"{played}, whose episodes cannot be mixed with today's, and this study asks for "
            f"others than it holds. Nothing was called or changed. Give a new --out, or go on "
            f"with normsim {past.version}"
        )
    if past.left:
        raise InputError(
            f"{played}, and today's code would play its {past.left:,} unfinished episodes "
            f"differently. Nothing was called or changed. Finish it with normsim {past.version}, "
            "or give a new --out"
        )
    return f"{played} and is kept as it is; to play it with today's code, give a new --out"


def _is_the_same(study: Study, past: Past) -> bool:
    def played(spec: Data) -> Data:
        return {key: value for key, value in spec.items() if key not in NO_PART_IN_PLAY}

    paths: list[str] = []
    for _, keys in study.cells():
        paths += study.setting.paths_in(keys)
    kept = {(Path(copy).name, digest) for copy, digest in past.files.items()}
    names = {name for name, _ in kept}
    named = (path for path in set(paths) if Path(path).name in names)
    return played(study.data) == played(past.spec) and all(
        (Path(path).name, file_digest(path)) in kept for path in named
    )
