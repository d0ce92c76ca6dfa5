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


def main(size: int, seconds: int) -> None:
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


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
