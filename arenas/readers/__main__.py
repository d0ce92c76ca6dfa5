"""The process that `isolation` starts. It writes a dot for each file read, and on the next line the readings.

A signal ends it at either cap, as one does when the workbook library aborts.
"""

import gc
import os
import pickle
import resource
import signal
import sys

import django
from django.utils import translation


def main(parent_id: int, size: int, seconds: int) -> None:
    _follow_parent(parent_id)
    answer, sys.stdout = sys.stdout.buffer, sys.stderr
    gc.disable()  # Records are millions of tuples, and hold no cycles.
    django.setup()
    from arenas.readers.files import read_files

    inherited = resource.getrlimit(resource.RLIMIT_AS)[0]
    size = size if inherited == resource.RLIM_INFINITY else min(size, inherited)
    resource.setrlimit(resource.RLIMIT_AS, (size, size))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        files, options, memory, language = pickle.load(sys.stdin.buffer)
        translation.activate(language)
        readings = []
        for found in read_files(files, options, memory):
            readings += found
            os.write(answer.fileno(), b".")
        files.clear()
        answer.write(b"\n")
        pickle.dump(readings, answer)
    except MemoryError:
        os.abort()
    answer.flush()
    os._exit(0)  # without freeing each record in turn


def _follow_parent(parent_id: int) -> None:
    """By a timer, as a thread's stack and heap would count against the cap."""
    signal.signal(signal.SIGALRM, lambda *_: os.getppid() == parent_id or os._exit(1))
    signal.setitimer(signal.ITIMER_REAL, 0.5, 0.5)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
