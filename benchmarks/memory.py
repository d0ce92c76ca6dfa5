"""Peak resident memory, as Linux keeps it. Elsewhere it reads as 0."""

import re
from contextlib import suppress
from pathlib import Path


def peak_megabytes(pid: int) -> float:
    with suppress(OSError):
        if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()):
            return int(found[1]) / 1000
    return 0


def forget_peak(pid: int) -> None:
    with suppress(OSError):
        Path(f"/proc/{pid}/clear_refs").write_text("5")
