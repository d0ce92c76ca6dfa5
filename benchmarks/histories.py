"""Made-up histories: 2 to 5 players a match, 30 games, three years, and a few keen players in most matches."""

import csv
import random
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

GAMES = 30
SPAN = timedelta(days=3 * 365)


class Size(NamedTuple):
    matches: int
    players: int


SIZES = {"S": Size(2_000, 50), "M": Size(20_000, 500), "L": Size(200_000, 5_000)}


def write_history(path: Path, size: Size, seed: int) -> None:
    """As the plain CSV, ending an hour ago. The n-th keenest player is drawn 1/n as often as the keenest."""
    dice = random.Random(seed)
    skills = [dice.gauss(0, 8) for _ in range(size.players)]
    keenness = list(accumulate(1 / n for n in range(1, size.players + 1)))
    start = datetime.now(UTC) - SPAN - timedelta(hours=1)
    with path.open("w", newline="", encoding="utf-8") as file:
        sheet = csv.writer(file)
        sheet.writerow(["match", "date", "game", "player", "score"])
        for number, fraction in enumerate(sorted(dice.random() for _ in range(size.matches)), 1):
            table: set[int] = set()
            seats = dice.randint(2, 5)
            while len(table) < seats:
                table.update(dice.choices(range(size.players), cum_weights=keenness))
            when, game = f"{start + SPAN * fraction:%Y-%m-%dT%H:%M:%SZ}", f"Game {dice.randint(1, GAMES):02}"
            for player in sorted(table):
                sheet.writerow(
                    [f"m{number}", when, game, f"Player {player + 1:04}", round(dice.gauss(50 + skills[player], 12))]
                )
