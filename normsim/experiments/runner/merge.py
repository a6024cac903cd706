"""Joining the shards of a study, or its runs on different seeds, into one run."""

import json
import shutil
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from normsim.errors import InputError
from normsim.experiments.setting import Data
from normsim.experiments.store.database import FILE, Store, StoredCell
from normsim.experiments.store.inputs import INPUTS
from normsim.experiments.study.spec import Spec

_MAY_DIFFER = ("seeds", "budget", "description")  # keys of the spec
_TABLES = ("results", "calls", "discarded", "user_measures")


def merge(folders: Sequence[Path], out: Path) -> None:
    """Write a run that equals an unbroken one into `out`. The folders are only read."""
    if (out / FILE).exists() or any(out.resolve().is_relative_to(f.resolve()) for f in folders):
        raise InputError(f"{out} is a run or lies in one; give a new --out")
    with ExitStack() as stack:
        parts = [stack.enter_context(Store(folder)) for folder in folders]
        for part in parts:
            part.query("BEGIN")  # one snapshot, since a shard may still be running
        metas = [part.meta() for part in parts]
        for part, meta in zip(parts, metas, strict=True):
            _check_alike(part, meta, folders[0], metas[0])
        _check_apart(parts)
        meta = _merge_metas(metas)
        rows = parts[0].query("SELECT labels, backbone, keys FROM cells ORDER BY cell")
        cells = [StoredCell(json.loads(a), backbone, json.loads(b)) for a, backbone, b in rows]
        episodes = [
            (index, f"{digest}-{seed}", seed)
            for seed in Spec.parse(meta["spec"]).seeds
            for index, digest in enumerate(meta["digests"])
        ]
        whole = stack.enter_context(Store(out, write=True))
        if (folders[0] / INPUTS).is_dir():
            shutil.copytree(folders[0] / INPUTS, out / INPUTS, symlinks=True)
        with whole.transaction():
            for part in parts:
                for table in _TABLES:
                    _copy(table, part, whole)
            for name in meta["measure_failures"]:  # a mean of the other parts could mislead
                whole.query("DELETE FROM user_measures WHERE name = ?", name)
        whole.replace_plan(meta, cells, episodes)


def _check_alike(part: Store, meta: Data, first: Path, expected: Data) -> None:
    if "digests" not in meta:
        raise InputError(f"{part.folder} never started, or is from an older version of normsim")
    if part.query("SELECT 1 FROM cells WHERE source = 'play'"):
        raise InputError(f"{part.folder} holds people's episodes, which cannot be merged")

    def facts(of: Data) -> dict[str, Any]:
        return {
            "the version of normsim": of["versions"].get("normsim"),
            "the revisions": of["revisions"],
            **{f"the spec's {k}": v for k, v in of["spec"].items() if k not in _MAY_DIFFER},
            "their files, code, addresses or defaults": of["digests"],
            "the code of their measures": of["measures"],
        }

    ours, theirs = facts(expected), facts(meta)
    for name in sorted(ours | theirs, key=lambda name: name.startswith("their")):
        if ours.get(name) != theirs.get(name):
            raise InputError(f"{first} and {part.folder} are not one study: they differ in {name}")


def _check_apart(parts: Sequence[Store]) -> None:
    players: dict[str, Store] = {}
    for part in parts:
        for (episode,) in part.query("SELECT episode FROM results UNION SELECT episode FROM calls"):
            if (other := players.setdefault(episode, part)) is not part:
                raise InputError(
                    f"{other.folder} and {part.folder} both played an episode of seed "
                    f"{episode.rpartition('-')[2]}; merge runs of different seeds or shards"
                )


def _merge_metas(metas: Sequence[Data]) -> Data:
    meta: Data = metas[0] | {
        "shard": None,
        "notices": list(dict.fromkeys(notice for each in metas for notice in each["notices"])),
        "measure_failures": {k: v for each in metas for k, v in each["measure_failures"].items()},
    }
    lists = [list(Spec.parse(each["spec"]).seeds) for each in metas]
    if any(seeds != lists[0] for seeds in lists):
        seeds = sorted(set().union(*lists))
        written = len(seeds) if seeds[-1] == len(seeds) - 1 else seeds
        meta["spec"]["seeds"] = meta["inputs"]["spec"]["seeds"] = written
    return meta


def _copy(table: str, part: Store, whole: Store) -> None:
    """Episode by episode, which bounds the memory and keeps each one's calls in their order."""
    for (episode,) in part.query(f"SELECT DISTINCT episode FROM {table}"):
        order = "ORDER BY rowid" if table == "calls" else ""
        for row in part.query(f"SELECT * FROM {table} WHERE episode = ? {order}", episode):
            whole.query(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", *row)
