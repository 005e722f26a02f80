"""The command line."""

import argparse
import http.client
import os
import resource
import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from scratch_servers import ServerError, SqlError, scratch_root

from .run import InvalidMeasurement, Run
from .scenarios import book, cdn, databases, draw, fixed_replies, fleet, gate, overload, polls, wins

SCENARIOS: dict[str, Callable[[Run], None]] = {
    "refusals": fixed_replies.refusals,
    "status": fixed_replies.status,
    "wins": wins.wins,
    "polls": polls.polls,
    "book": book.book,
    "postgres": databases.postgres,
    "mysql": databases.mysql,
    "gate": gate.gate,
    "fleet": fleet.fleet,
    "overload": overload.overload,
    "cdn": cdn.cdn,
    "draw": draw.draw,
}
FAILURES = (InvalidMeasurement, ServerError, SqlError, OSError, http.client.HTTPException,
            subprocess.SubprocessError)
MAX_SECONDS = 40  # a round must end while its signed paths, good for 60 s, still are


def parse_arguments() -> tuple[Run, list[str]]:
    parser = argparse.ArgumentParser(
        prog="bench", description="Measures Doorbuster beside its baselines, on loopback.",
        epilog="A missed target is printed as MISSED; only an invalid measurement gives exit code 1. "
               "The servers' files go to $TMPDIR, or /var/tmp.")
    parser.add_argument("--binary", type=Path, metavar="PATH", help="default: build/release/doorbuster",
                        default=Path(__file__).parent.parent / "build/release/doorbuster")
    parser.add_argument("--rounds", type=int, metavar="N", default=3, help="rounds for a median (default: 3)")
    parser.add_argument("--seconds", type=int, metavar="N", default=5, help="length of a round (default: 5)")
    parser.add_argument("scenarios", nargs="*", metavar="SCENARIO",
                        help=f"{', '.join(SCENARIOS)} (default: all)")
    arguments = parser.parse_intermixed_args()
    for name in arguments.scenarios:
        if name not in SCENARIOS:
            parser.error(f"unknown scenario {name}; choose from {', '.join(SCENARIOS)}")
    if arguments.rounds < 1:
        parser.error("--rounds must be 1 or more")
    if not 1 <= arguments.seconds <= MAX_SECONDS:
        parser.error(f"--seconds must be from 1 to {MAX_SECONDS}")
    if not arguments.binary.is_file() or not os.access(arguments.binary, os.X_OK):
        parser.error(f"{arguments.binary} is not a program; ./dev build makes it")
    run = Run(arguments.binary.resolve(), arguments.rounds, arguments.seconds)
    return run, arguments.scenarios or list(SCENARIOS)


def scratch_file_system() -> str:
    found = subprocess.run(["df", "--output=fstype", scratch_root()], capture_output=True, text=True)
    if found.returncode != 0:
        sys.exit(f"bench: {found.stderr.strip()}")
    kind = found.stdout.split()[-1]
    if kind in ("tmpfs", "ramfs"):
        sys.exit(f"bench: {scratch_root()} is in memory, where no commit is durable; point TMPDIR at a disk")
    return kind


def main() -> int:
    run, names = parse_arguments()
    # The servers are in sessions of their own, so only unwinding the stack ends them.
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda number, _: sys.exit(128 + number))
    _, most_descriptors = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_descriptors, most_descriptors))

    print(f"{run.binary}: medians of {run.rounds} x {run.seconds} s; {len(os.sched_getaffinity(0))} cores "
          f"shared with the load; files on {scratch_file_system()}", flush=True)
    exit_code = 0
    for name in names:
        try:
            SCENARIOS[name](run)
        except FAILURES as failure:
            print(f"\n{name}: INVALID: {failure}", file=sys.stderr, flush=True)
            exit_code = 1
    return exit_code


if __name__ == "__main__":
    sys.exit(main())
