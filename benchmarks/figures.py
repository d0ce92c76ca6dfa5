"""A measured figure, and the table of them."""

import statistics
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

# Board Games Elo at 1d912af, over HTTP on 2 cores where the calibration loop took 0.9 s. By size, in ms or per second.
PEER_CALIBRATION = 0.9
PEER = {
    "record": {"S": 4.9, "M": 6.9, "L": 19.6},
    "board": {"S": 6.4, "M": 81, "L": 31_000},
    "boards a second": {"S": 254, "M": 19, "L": 0.06},
    "statistics": {"S": 3.0, "M": 7.1, "L": 5.0},
    "replay": {"S": 436, "M": 228, "L": 158},
    "size": {"S": 6, "M": 56, "L": 556},
}


@dataclass
class Figure:
    name: str
    value: float  # the median, where there are several
    unit: str = "ms"
    target: float | None = None  # on SQLite
    peer_row: str = ""
    p95: float | None = None
    statements: int | None = None
    megabytes: float | None = None
    size: str = ""
    database: str = ""

    @classmethod
    def of(cls, name: str, seconds: Sequence[float]) -> "Figure":
        ordered = sorted(1000 * each for each in seconds)
        return cls(name, statistics.median(ordered), p95=ordered[round(0.95 * (len(ordered) - 1))])

    @property
    def is_rate(self) -> bool:
        return self.unit.endswith("/s")

    @property
    def goal(self) -> float | None:
        """PostgreSQL may take half as long again."""
        if self.target is None or self.database == "sqlite" or self.unit.startswith("M"):
            return self.target
        return self.target / 1.5 if self.is_rate else self.target * 1.5

    @property
    def gap(self) -> float:
        """Above 1 is a miss."""
        if not self.goal:
            return 0
        return self.goal / self.value if self.is_rate else self.value / self.goal

    def peer(self, calibration: float) -> float | None:
        figure = PEER.get(self.peer_row, {}).get(self.size)
        if figure is None or self.unit.startswith("M"):
            return figure
        slowness = calibration / PEER_CALIBRATION
        return figure / slowness if self.is_rate else figure * slowness


def calibrate() -> float:
    def loop() -> float:
        start = time.perf_counter()
        exec("s=0.0\nfor i in range(10_000_000): s+=i*0.5", {})
        return time.perf_counter() - start

    return min(loop() for _ in range(3))


def table(figures: Iterable[Figure], calibration: float) -> str:
    """Worst first."""

    def cell(number: float | None) -> str:
        return "" if number is None else f"{number:,.0f}" if number >= 100 else f"{number:.3g}"

    lines = [("", "median", "", "p95", "target", "peer", "SQL", "MB", "size", "database", "what")]
    for each in sorted(figures, key=lambda figure: -figure.gap):
        numbers = map(cell, (each.p95, each.goal, each.peer(calibration), each.statements, each.megabytes))
        verdict = "MISS" if each.gap > 1 else ""
        lines.append((verdict, cell(each.value), each.unit, *numbers, each.size, each.database, each.name))
    return "\n".join("{:4} {:>8} {:9} {:>7} {:>7} {:>7} {:>4} {:>4}  {:4} {:10} {}".format(*line) for line in lines)
