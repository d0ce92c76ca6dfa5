"""The rounds so far."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

Group = tuple[int, ...]  # the players at one table; a player alone has a bye
Draw = dict[int, Group]  # a new round, by position


class Sitting(NamedTuple):
    """One table of one round."""

    players: Group
    ranks: Mapping[int, int] | None = None  # of those who played, once there is a result
    position: int = 0

    @property
    def is_bye(self) -> bool:
        """A merge of players can leave someone facing themself, which is no game either."""
        return len(set(self.players)) == 1

    @property
    def winner(self) -> int | None:
        firsts = [player for player, rank in (self.ranks or {}).items() if rank == 1]
        return firsts[0] if len(firsts) == 1 else None


Rounds = Sequence[Sequence[Sitting]]


class History:
    """Counts what earlier groups mean for the next draw. A table counts whether or not it has a result."""

    def __init__(self, groups: Iterable[Group]) -> None:
        self.met: dict[int, Counter[int]] = defaultdict(Counter)
        self.byes: Counter[int] = Counter()
        self.starts: Counter[int] = Counter()
        self.add(groups)

    def add(self, groups: Iterable[Group]) -> None:
        for group in groups:
            (self.byes if len(set(group)) == 1 else self.starts)[group[0]] += 1
            for player in group:
                met = self.met[player]
                for other in group:
                    if other != player:
                        met[other] = met.get(other, 0) + 1

    @classmethod
    def of(cls, rounds: Rounds) -> "History":
        return cls(sitting.players for sittings in rounds for sitting in sittings)

    def strangers(self, players: Iterable[int]) -> dict[int, int]:
        """How many of these players each of them has yet to meet."""
        field = set(players)
        return {player: len(field - self.met[player].keys()) - 1 for player in field}

    def is_fresh(self, group: Group) -> bool:
        return all(self.met[player].keys().isdisjoint(group) for player in group)

    def next_for_byes(self, players: Sequence[int]) -> list[int]:
        """Those with the fewest byes first, and among them the last listed. Someone who just came wants to play."""
        return sorted(players, key=lambda player: (-self.byes[player], bool(self.met[player])))[::-1]

    def draw(self, players: Sequence[int], tables: Iterable[Group]) -> Draw:
        """Tables in the order of their best player, then a bye for everyone else.

        The first chair goes to whoever has had it least, since it moves first in many games.
        """
        order = {player: number for number, player in enumerate(players)}
        groups = [
            tuple(sorted(table, key=lambda player: (self.starts[player], order[player])))
            for table in sorted(tables, key=lambda table: min(map(order.__getitem__, table)))
        ]
        seated = {player for group in groups for player in group}
        return dict(enumerate(groups + [(player,) for player in players if player not in seated]))
