"""A rating curve, as data for the interactive chart and as a plain drawing for browsers without scripts."""

from typing import Any

from ratings.engine.instants import to_moment
from ratings.systems.base import round_half_up

WIDTH, HEIGHT = 600, 200


def rating_chart(curve: list[tuple[int, float]]) -> dict[str, Any] | None:
    """None until there are two moments to draw a line between."""
    by_moment = dict(curve)
    if len(by_moment) < 2:
        return None
    times, ratings = list(by_moment), [round_half_up(rating) for rating in by_moment.values()]
    lowest, highest = min(ratings), max(ratings)
    across, down = WIDTH / (times[-1] - times[0]), HEIGHT / (highest - lowest or 1)
    points = (
        f"{(at - times[0]) * across:.0f},{(highest - rating) * down:.0f}"
        for at, rating in zip(times, ratings, strict=True)
    )
    return {
        "data": [[at / 1e6 for at in times], ratings],
        "box": f"0 0 {WIDTH} {HEIGHT}",
        "points": " ".join(points),
        "lowest": lowest,
        "highest": highest,
        "since": to_moment(times[0]),
        "until": to_moment(times[-1]),
    }
