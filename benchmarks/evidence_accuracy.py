"""The figures for `evidence` in docs/modules.md, on seeds that it was not developed on.

python -m benchmarks.evidence_accuracy [SEEDS [WORLD ...]]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import normsim

FIRST_SEED = 1000
MEASURES = ("attribution", "ideal_attribution", "selectivity", "compliance", "copying")
CASES = ("easy", "standard", "hard", "brief", "tangled", "experiment")
PACK = {"packs": [str(Path(__file__).parent / "packs" / "held_out.yaml")], "voice": "coach"}

WORLDS: dict[str, dict[str, Any]] = {
    f"case-{name}": {"preset": f"case-{name}", "split": "test"} for name in CASES
}
WORLDS |= {
    "mixed-voices": WORLDS["case-standard"] | {"voice": "mixed"},
    "no-roster": WORLDS["case-standard"] | {"roster": False},
    "silent": WORLDS["case-standard"] | {"roster": False, "disclosure": "silent"},
    "implied": WORLDS["case-standard"] | {"roster": False, "disclosure": "implied"},
    **{preset: {"preset": preset} for preset in ("easy", "standard", "hard", "experiment")},
    "easy-no-roster": {"preset": "easy", "roster": False, "voice": "mixed"},
    "held-out": {"preset": "standard"} | PACK,
}


def main(seeds: str = "50", *worlds: str) -> None:
    for world in worlds or WORLDS:
        spec = {
            "env": WORLDS[world],
            "agent": {"module": "evidence"},
            "seeds": list(range(FIRST_SEED, FIRST_SEED + int(seeds))),
        }
        with TemporaryDirectory() as folder:
            run = normsim.run(spec, out=Path(folder, "run"), workers=1)
            print(world, run.summarise(MEASURES).round(2).to_string(), sep="\n", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
