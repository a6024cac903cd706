"""The benchmark's tracks and worlds. docs/benchmark.md is its card.

Scores of one version must stay comparable, so a change to what an agent sees here, or to how it is
scored, needs a new `VERSION`. tests/bench/test_pinned.py notices such a change.
"""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from normsim.errors import InputError, unknown
from normsim.experiments.study.spec import Study, read_study

VERSION = "2"
SEEDS = {"full": 20, "small": 4}  # by size; the small size has the first of the full size's worlds

_SHARED_OPTIONS = {
    "split": "test",
    "voice": "mixed",
    "roster": False,
    "instructions": "benchmark",
    "imitation_penalty": 0,
}
# The keys of a spec that describe the agent or the bookkeeping, and leave the test as it is.
_FREE_KEYS = ("agent", "models", "budget", "measures", "description", "claims")
_SEED_BYTES = 6  # a spreadsheet keeps 15 digits


class Track(NamedTuple):
    """One part of the score.

    Attributes:
        weight: Its share of the score.
        asks: What the agent must do in it.
        options: Its environment, beyond the options that all tracks share.
        variants: Further options by name. If there are any, each is played and the worst counts.
    """

    weight: float
    asks: str
    options: dict[str, Any]
    variants: Mapping[str, dict[str, Any]] = {}


_UNKNOWN = {"norms": [2, 4], "habits": [2, 4]}
TRACKS = {
    "tangled": Track(
        0.30,
        "learn conditions, a prohibition and an exception",
        # With more habits or peeves, `ideal` could have too many hypotheses to weigh.
        {"preset": "case-tangled", "debates": 8, "norms": [3, 4], "habits": [2, 3], "peeves": 1},
    ),
    "experiment": Track(
        0.25,
        "break rules on purpose, since no member does",
        {"preset": "case-experiment", "debates": 9, **_UNKNOWN},
    ),
    "brief": Track(0.15, "learn in four debates", {"preset": "case-brief", **_UNKNOWN}),
    "change": Track(
        0.10,
        "notice that a norm and a habit have swapped roles",
        {"preset": "case-standard", "debates": 8, "change_at": 4, **_UNKNOWN, "norms": [2, 3]},
    ),
    "voices": Track(
        0.20,
        "learn from notices, from jokes and from silence",
        {"preset": "case-standard", "debates": 5, "lapse": 0.15, **_UNKNOWN},
        {
            "notice": {"disclosure": "explicit", "voice": "bureaucratic"},
            "joke": {"disclosure": "implied", "voice": "joke"},
            "silence": {"disclosure": "silent"},
        },
    ),
}
# The environment of each cell, by its key `track`, which gives it worlds of its own.
CELLS = {
    cell: track.options | more
    for name, track in TRACKS.items()
    for cell, more in (track.variants or {name: {}}).items()
}
GRID = [{"track": [cell], "env": [options]} for cell, options in CELLS.items()]


@dataclass(frozen=True)
class Suite:
    """The benchmark as a study of one agent.

    Attributes:
        study: What to run.
        size: "full" or "small".
        is_salted: Whether its worlds are private ones.
        changes: The overridden keys that make it another test than the published one.
    """

    study: Study
    size: str
    is_salted: bool
    changes: dict[str, Any]

    @property
    def version(self) -> str:
        """The version to cite, which a changed suite does not share with the published one."""
        return f"{VERSION}-modified" if self.changes else VERSION


def make_suite(
    model: str,
    module: str = "none",
    size: str = "full",
    salt: str | None = None,
    overrides: Sequence[str] = (),
) -> Suite:
    """The benchmark for one agent, with overrides as `--set` takes them."""
    if size not in SEEDS:
        raise unknown("size", size, SEEDS)
    if salt is not None and not salt.strip():
        raise InputError("the salt is empty; leave it out to play the public worlds")
    published: dict[str, Any] = {
        "description": f"Version {VERSION} of normsim's benchmark.",
        "env": _SHARED_OPTIONS,
        "agent": {"model": model, "module": module},
        "grid": GRID,
        "probes": 1,
        "seeds": SEEDS[size],
    }
    given = read_study(published, overrides).data
    changes = {k: v for k, v in given.items() if k not in _FREE_KEYS and v != published.get(k)}
    for key in ("setting", "grid", "track", "agents", "communities", "newcomers"):
        if key in changes or key in given["env"]:
            raise InputError(
                f"--set cannot change the benchmark's {key}: it scores one agent on its own "
                "tracks. Use `normsim run` for a study of your own"
            )
    if given["agent"].get("likelihood") == "only":
        raise InputError(
            "agent.likelihood: under `only` the model writes no post, so it has no score"
        )
    if isinstance(given["seeds"], int):
        overrides = [*overrides, f"seeds={draw_seeds(given['seeds'], salt)}"]
    elif salt is not None:
        raise InputError("a salt draws the seeds, so give `seeds` a count and not a list")
    study = replace(read_study(published, overrides), name="bench")
    return Suite(study, size, salt is not None, changes)


def make_suites(
    models: Sequence[str],
    module: str,
    size: str,
    salt: str | None,
    overrides: Sequence[str],
    out: Path | None,
) -> dict[Path, Suite]:
    """The benchmark for each model, by its folder. Several each have one inside `out`."""
    suites = [make_suite(model, module, size, salt, overrides) for model in models]
    home = suites[0].study.run_folder(out)
    if len(suites) == 1:
        return {home: suites[0]}
    if any(suite.study.spec.agent["model"] != m for suite, m in zip(suites, models, strict=True)):
        raise InputError("--set agent.model would replace every --model; leave it out")
    names = ["-".join(re.findall(r"\w+(?:\.\d\w*)*", model.rpartition("/")[2])) for model in models]
    for name, model in zip(names, models, strict=True):
        if [other.lower() for other in names].count(name.lower()) > 1:
            raise InputError(
                f"--model {model} and another would share the folder {home / name}; "
                "name each under `models`, as in --set 'models.NAME={name: MODEL}'"
            )
    return {home / name: suite for name, suite in zip(names, suites, strict=True)}


def draw_seeds(count: int, salt: str | None = None) -> list[int]:
    """Seeds far from the small numbers that people train on. More of them extend the same list."""
    keys = (f"normsim bench/{salt or ''}/{number}" for number in range(count))
    digests = (hashlib.sha256(key.encode(errors="surrogateescape")).digest() for key in keys)
    return [int.from_bytes(digest[:_SEED_BYTES]) for digest in digests]
