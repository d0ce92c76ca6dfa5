"""`make bench`: times every page, API route and command through the real server, and prints the worst first."""

import argparse
import json
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.figures import calibrate, table
from benchmarks.histories import SIZES
from benchmarks.running import CROWDED, measure


def main() -> None:
    parser = argparse.ArgumentParser(prog="make bench ARGS=…", description=__doc__)
    parser.add_argument("--sizes", nargs="*", choices=[*SIZES, CROWDED], default=[*SIZES, CROWDED])
    parser.add_argument("--files", nargs="*", type=Path, default=[], help="histories of your own, to time as well")
    parser.add_argument("--databases", nargs="+", choices=["sqlite", "postgresql"], default=["sqlite", "postgresql"])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="commands,reads,corrections,writes", help="any of the default's parts")
    parser.add_argument("--json", type=Path, help="also write every figure to this file")
    options = parser.parse_args()

    calibration, figures = calibrate(), []
    for database in options.databases:
        for history in [*options.sizes, *options.files]:
            print(f"Timing {history} on {database}…", file=sys.stderr)
            # A process of its own, as Django's settings are read once.
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                figures += process.submit(measure, database, history, options.seed, options.only).result()
            if options.json:
                options.json.write_text(json.dumps([vars(figure) for figure in figures]))
    print(table(figures, calibration))
    misses = sum(figure.gap > 1 for figure in figures)
    print(f"\n{len(figures)} figures, {misses} misses. The calibration loop took {calibration:.2f} s.")


if __name__ == "__main__":
    main()
