"""Points and tie-breaks."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from arenas.pairing.history import Rounds

# Points are counted in these parts of a win, in which every share at a table of up to six is whole.
WIN = 120


@dataclass(slots=True)
class Standing:
    player_id: int
    rank: int = 0
    score: int = 0  # in parts of `WIN`
    played: int = 0
    wins: int = 0
    draws: int = 0  # shared first places
    byes: int = 0
    tie_breaks: dict[str, float] = field(default_factory=dict)  # in the order in which they apply
    reached: int | None = None  # in a knockout, the last round; one more for the champion

    @property
    def points(self) -> float:
        return self.score / WIN

    @property
    def losses(self) -> int:
        return self.played - self.wins - self.draws


# Against one opponent: who, the weight of that duel in parts of `WIN`, and how much of it was earned.
Duel = tuple[int, int, int]


def tally(players: Sequence[int], rounds: Rounds, bye: int) -> tuple[dict[int, Standing], dict[int, list[Duel]]]:
    """A table is worth one point to each player, split evenly over their duels with the others at it."""
    standings = {player: Standing(player) for player in players}
    duels: dict[int, list[Duel]] = defaultdict(list)
    # A bye scores once its round is under way: one that nobody plays gives nothing.
    for sittings in (each for each in rounds if any(sitting.ranks for sitting in each)):
        for sitting in sittings:
            if len(sitting.players) == 1:
                standings[sitting.players[0]].byes += 1
                standings[sitting.players[0]].score += bye
            elif ranks := sitting.ranks:
                weight, winner = WIN // (len(ranks) - 1), sitting.winner
                for player, rank in ranks.items():
                    standing = standings[player]
                    standing.played += 1
                    standing.wins += player == winner
                    standing.draws += rank == 1 and winner is None
                    for other, theirs in ranks.items():
                        if other != player:
                            earned = weight if rank < theirs else weight // 2 if rank == theirs else 0
                            standing.score += earned
                            duels[player].append((other, weight, earned))
    return standings, duels


def by_points(players: Sequence[int], rounds: Rounds, bye: int, tie_breaks: Sequence[str]) -> list[Standing]:
    standings, duels = tally(players, rounds, bye)
    for player, standing in standings.items():
        totals: Counter[str] = Counter()
        for theirs, weight, earned in _opposition(standing, duels[player], standings, bye):
            totals["buchholz"] += weight * theirs
            totals["sonneborn_berger"] += earned * theirs
        totals["head_to_head"] = WIN * sum(
            earned for other, _, earned in duels[player] if standings[other].score == standing.score
        )
        totals["wins"] = standing.wins * WIN**2
        standing.tie_breaks = {name: totals[name] / WIN**2 for name in tie_breaks}
    return ranked(list(standings.values()), lambda standing: (standing.score, *standing.tie_breaks.values()))


def ranked(standings: list[Standing], merit: Callable[[Standing], tuple]) -> list[Standing]:
    """Best first. Equals share a rank, and stay in the order given."""
    standings.sort(key=merit, reverse=True)
    for number, standing in enumerate(standings):
        is_tied = number and merit(standings[number - 1]) == merit(standing)
        standing.rank = standings[number - 1].rank if is_tied else number + 1
    return standings


def _opposition(
    standing: Standing, duels: list[Duel], standings: dict[int, Standing], bye: int
) -> Iterator[tuple[int, int, int]]:
    """Each opponent's score, with the duel's weight and earnings. A bye counts as a game against one's equal."""
    for other, weight, earned in duels:
        yield standings[other].score, weight, earned
    yield standing.score, standing.byes * WIN, standing.byes * bye
