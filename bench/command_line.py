"""What the commands that start servers have in common."""

import argparse
import http.client
import os
import signal
import subprocess
import sys
from pathlib import Path

from scratch_servers import ServerError, SqlError

from .run import InvalidMeasurement

FAILURES = (InvalidMeasurement, ServerError, SqlError, OSError, http.client.HTTPException,
            subprocess.SubprocessError)
ENDINGS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def _program(text: str) -> Path:
    if not Path(text).is_file() or not os.access(text, os.X_OK):
        raise argparse.ArgumentTypeError(f"{text} is not a program; ./dev build makes it")
    return Path(text).resolve()


def add_binary_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--binary", type=_program, metavar="PATH", help="default: build/release/doorbuster",
                        default=str(Path(__file__).parent.parent / "build/release/doorbuster"))


def exit_on_signals() -> None:
    """The servers are in sessions of their own, so only unwinding the stack ends them."""
    def unwind(number: int, _: object) -> None:
        for ending in ENDINGS:
            signal.signal(ending, lambda *_: None)  # a second signal must not interrupt it
        sys.exit(128 + number)

    for ending in ENDINGS:
        signal.signal(ending, unwind)
