"""Reading files in a process of its own, with a cap on memory and time. Whatever they do to it, the caller lives."""

import os
import pickle
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from io import BytesIO

from django.utils import translation
from django.utils.translation import gettext as _

from arenas.readers import limits
from arenas.readers.memory import Memory
from arenas.readers.records import File, Options, Problem, Reading
from config import processes

SHUTDOWN_SIGNALS = signal.SIGTERM, signal.SIGINT, signal.SIGHUP  # These say nothing about the file.


def read_isolated(files: Sequence[File], options: Options, memory: Memory) -> list[Reading]:
    """As `read_files`. If the process is stopped, the file that it had reached is refused."""
    scale = max(sum(len(content) for _name, content in files) / limits.MAX_BYTES, 1)
    size, seconds = int(limits.MAX_MEMORY * scale), int(limits.MAX_SECONDS * scale)
    pipe = subprocess.PIPE
    command = processes.python("arenas.readers", os.getpid(), size, seconds)
    variables = processes.environment(RUST_BACKTRACE="0")  # Printing one without memory can hang.
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=variables) as reader:
        assert reader.stdin
        with suppress(BrokenPipeError):
            pickle.dump((list(files), options, memory, translation.get_language()), reader.stdin)
        output, log = reader.communicate()
    if reader.returncode > 0 or -reader.returncode in SHUTDOWN_SIGNALS:
        raise RuntimeError(f"The reader failed:\n{log.decode(errors='replace')}")
    answer = BytesIO(output)
    finished = len(answer.readline().rstrip())
    if reader.returncode == 0:
        return pickle.load(answer)
    message = _("Reading it takes more than %(megabytes)d MB of memory or %(seconds)d seconds. Split it.")
    refusal = Problem(message % {"megabytes": size // 1_000_000, "seconds": seconds})
    return [Reading(files[min(finished, len(files) - 1)][0], refusal=refusal)]
