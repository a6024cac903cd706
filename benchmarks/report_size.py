"""The size of the report of 10,000 episodes: python benchmarks/report_size.py [DIR]"""

import sys
import time

import normsim

SPEC = {
    "env": {"debates": 12},
    "grid": {
        "env.preset": ["easy", "standard", "hard", "experiment"],
        "env.voice": ["notice", "casual", "sarcastic", "polite", "terse"],
        "agent.module": ["oracle", "imitate"],
    },
    "seeds": 250,
}


def main() -> None:
    from normsim.report.page.write import write_report

    run = normsim.run(SPEC, sys.argv[1] if len(sys.argv) > 1 else "runs/report_size", workers=1)
    start = time.perf_counter()
    page = write_report(run)
    seconds = time.perf_counter() - start
    print(f"{run.ok:,} episodes: {page.stat().st_size / 1e6:.1f} MB, written in {seconds:.0f} s")


if __name__ == "__main__":
    main()
