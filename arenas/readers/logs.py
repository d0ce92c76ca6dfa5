"""What the play logs of BG Stats and BoardGameGeek share: winners outrank ranks, which outrank scores."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from arenas.readers.records import Entry, Record
from communities.names import name_key

NUMBER = r"(?:\d+\.?\d*|\.\d+)"
TERM = re.compile(rf"([+-]*)({NUMBER}(?:[*/]-?{NUMBER})*)", re.ASCII)
OPERATORS = str.maketrans({",": ".", "−": "-", "–": "-", "×": "*", "x": "*", "÷": "/"})
LONGEST_SUM = 2000


class Logged(NamedTuple):
    name: str
    outside_id: str
    score: float | None
    won: bool
    rank: int = 0
    team: str = ""


@lru_cache(maxsize=10_000)
def sum_of(text: str) -> float | None:
    """A score typed on the app's calculator, such as "86+84+" or "21,7". None if it is anything else."""
    text = re.sub(r" ?([-+*/]) ?", r"\1", name_key(text[:LONGEST_SUM]).translate(OPERATORS)).rstrip("+-*/")
    terms = TERM.findall(text)
    if not terms or "".join(map("".join, terms)) != text or not all(signs for signs, _ in terms[1:]):
        return None
    total = 0.0
    for signs, product in terms:
        value = (-1.0) ** signs.count("-")
        for operator, factor in re.findall(r"([*/])([^*/]+)", f"*{product}"):
            if operator == "/" and not float(factor):
                return None
            value = value * float(factor) if operator == "*" else value / float(factor)
        total += value
    return round(total, 9) if math.isfinite(total) and len(text) < LONGEST_SUM else None


def entries_of(players: Sequence[Logged]) -> list[Entry]:
    """With no winner, no ranks and no usable scores there is no result, which is not a draw."""
    members: dict[str | int, list[Logged]] = {}
    for number, player in enumerate(players):
        members.setdefault(player.team or number, []).append(player)
    scores = [_shared_score(side) for side in members.values()]
    places = _places(
        [any(player.won for player in side) for side in members.values()],
        [min((player.rank for player in side if player.rank), default=0) for side in members.values()],
    )
    if not any(places) and len(scores) > 1 and (None in scores or not any(scores)):
        scores = [None] * len(scores)
    return [
        Entry(player.name, player.team, score, place, player.outside_id if player.name else "")
        for side, score, place in zip(members.values(), scores, places, strict=True)
        for player in side
    ]


def games_won_low(records: Iterable[Record], margin: int = 1) -> set[str]:
    """The games whose winners mostly have the lowest score, by so many matches."""
    votes: Counter[str] = Counter()
    for record in records:
        scored = [(entry.place == 1, entry.score) for entry in record.entries if entry.score is not None]
        winners, others = [score for won, score in scored if won], [score for won, score in scored if not won]
        if winners and others:
            votes[record.game] += (max(winners) < min(others)) - 2 * (min(winners) > max(others))
    return {game for game, lead in votes.items() if lead >= margin}


def _shared_score(side: list[Logged]) -> float | None:
    scores = {player.score for player in side} - {None}
    return scores.pop() if len(scores) == 1 else None


def _places(won: list[bool], ranks: list[int]) -> list[int | None]:
    """Where only the winners are known, the others have no place, and so follow by score."""
    if not any(won) and not all(ranks):
        won = [rank == 1 for rank in ranks]
    others = [rank for is_winner, rank in zip(won, ranks, strict=True) if not is_winner]
    if not any(won) and not all(others):
        return [None] * len(won)
    if not any(rank > 1 for rank in others) or not all(others):
        return [1 if is_winner else None for is_winner in won]
    order = [0 if is_winner else rank for is_winner, rank in zip(won, ranks, strict=True)]
    position = sorted(order).index
    return [position(each) + 1 for each in order]
