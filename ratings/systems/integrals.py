"""Integrals of 1/f, for the estimate of wins to promotion. A board needs hundreds, so panels are cached."""

import math
from collections.abc import Callable
from functools import lru_cache

Curve = Callable[[float], float]

# Panels widen geometrically because the curves approach zero as the gap does.
PANEL_GROWTH = 1.05
SMALLEST_START = 1e-6


@lru_cache(maxsize=16_384)  # After a match, only those who played have a new gap.
def reciprocal_integral(curve: Curve, start: float, end: float) -> float | None:
    """The integral of 1/curve from `start` to `end`, or None unless the curve is positive throughout."""
    if start < SMALLEST_START or curve(start) <= 0:
        return None
    if end <= start:
        return 0.0
    panels = int(math.log(end / start, PANEL_GROWTH))
    total = _whole_panels(curve, start, panels) + _simpson(curve, start * PANEL_GROWTH**panels, end)
    return total if math.isfinite(total) else None


@lru_cache(maxsize=4096)
def _whole_panels(curve: Curve, start: float, count: int) -> float:
    return sum(_simpson(curve, start * PANEL_GROWTH**n, start * PANEL_GROWTH ** (n + 1)) for n in range(count))


def _simpson(curve: Curve, start: float, end: float) -> float:
    first, middle, last = curve(start), curve((start + end) / 2), curve(end)
    if min(first, middle, last) <= 0:
        return math.inf
    return (end - start) / 6 * (1 / first + 4 / middle + 1 / last)
