"""Starting processes: quickly, and so that none outlives its parent, even one that was killed outright."""

import gc
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Thread

LIFELINE = "LEAGUEHALL_LIFELINE"
PROJECT = Path(__file__).resolve().parent.parent


@contextmanager
def loading_for_good() -> Iterator[None]:
    """What is imported at start-up stays, so it is not searched for garbage, now or during any request."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(
            10_000
        )  # A page makes thousands of objects, and at the default 700 is scanned again and again.
        gc.enable()


def python(module: str, *arguments: object) -> list[str]:
    """A command line to run with `environment()`. -P keeps stray files in the working folder from being imported."""
    return [sys.executable, "-P", "-m", module, *map(str, arguments)]


def environment(**variables: str) -> dict[str, str]:
    """This process's variables, and the way to this copy of the code, which a clone has not installed."""
    others = [path for path in os.environ.get("PYTHONPATH", "").split(os.pathsep) if path and path != str(PROJECT)]
    return {**os.environ, "PYTHONPATH": os.pathsep.join([*others, str(PROJECT)]), **variables}


def start(*arguments: object, **variables: str) -> subprocess.Popen[bytes]:
    """Run a `leaguehall` command, which ends when its standard input is closed."""
    return subprocess.Popen(
        python("config", *arguments),
        stdin=subprocess.PIPE,
        env=environment(**variables, **{LIFELINE: "1"}),
        process_group=0,  # Ctrl-C is for the parent, which stops its children in order.
    )


def follow_parent() -> None:
    """In a process made by `start`, exit when the parent does. All work is safe to cut off at any point."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(0)

    if os.environ.pop(LIFELINE, None):
        Thread(target=watch, daemon=True).start()
