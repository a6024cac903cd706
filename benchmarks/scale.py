"""Time and peak memory for 1,000 and 10,000 scripted episodes, and the time to print the help.

python -m benchmarks.scale
"""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import monotonic

NORMSIM = str(Path(sys.executable).with_name("normsim"))


def measure(*command: str) -> tuple[float, float]:
    """Seconds, and the peak megabytes of the largest process (as Linux reports them)."""
    start = monotonic()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return monotonic() - start, usage.ru_maxrss / 1024


def episodes(count: int) -> tuple[float, float]:
    with TemporaryDirectory() as folder:
        spec = Path(folder, "study.yaml")
        spec.write_text(f"grid: {{agent.module: [oracle, imitate]}}\nseeds: {count // 2}")
        seconds, megabytes = measure(NORMSIM, "run", str(spec), "--out", f"{folder}/run")
    print(f"{count:6,} episodes: {seconds:.1f} s, {megabytes:.0f} MB")
    return seconds, megabytes


def main() -> None:
    few, many = episodes(1_000), episodes(10_000)
    print(f"{many[0] / few[0]:.1f}x the time, {many[1] / few[1]:.2f}x the memory")
    commands = ([NORMSIM, "--help"], [sys.executable, "-c", "import pettingzoo"])
    rounds = [[measure(*command)[0] for command in commands] for _ in range(15)]
    ours, theirs = (median(column) for column in zip(*rounds, strict=True))
    print(f"--help {ours:.2f} s, import pettingzoo {theirs:.2f} s, ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
