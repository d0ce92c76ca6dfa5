"""The numbers that explain catch-up Elo on the help page."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from ratings.systems.base import System
from ratings.systems.catch_up_elo import CatchUpElo, State
from ratings.systems.outcomes import Outcome

DUEL = Outcome([[1], [2]], [1, 2], None)
POINTS_BELOW, POINTS_ABOVE = 100, 40
LONGEST_NOVITIATE = 500


class Stakes(NamedTuple):
    """One duel at each of several visible ratings."""

    ratings: list[float]
    rating_staked: list[float]
    rating_won: list[float]
    rating_lost: list[float]
    elo_staked: list[float]
    elo_won: list[float]


class Convergence(NamedTuple):
    """By player, then by the number of matches played, from none."""

    ratings: list[list[float]]
    elos: list[list[float]]
    settled_after: int | None  # the first count of matches that left everyone within the goal gap


def stakes(system: CatchUpElo, elo: float, opponent_elo: float) -> Stakes:
    """From as far below the Elo as a newcomer starts, and at least 500, to a little above it."""
    step = max(system.start_elo - system.start_rating, 500) / POINTS_BELOW
    opponent = [State(opponent_elo, opponent_elo)]
    ratings = [elo + step * point for point in range(-POINTS_BELOW, POINTS_ABOVE + 1)]
    wins = [system.step([[State(rating, elo)], opponent], DUEL)[0] for rating in ratings]
    losses = [system.step([opponent, [State(rating, elo)]], DUEL)[1] for rating in ratings]
    return Stakes(
        ratings,
        [state.rating_staked for state in wins],
        [state.rating_earned for state in wins],
        [state.rating_earned for state in losses],
        [state.elo_staked for state in wins],
        [state.elo_earned for state in wins],
    )


def convergence(system: CatchUpElo, goal_gap: float, weights: Sequence[float], matches: int, seed: int) -> Convergence:
    """Newcomers who all play every match. One, drawn in proportion to `weights`, scores 1 and the others 0."""
    players = range(len(weights))
    history = [[system.start() for _ in players]]
    for winner in Random(seed).choices(players, weights, k=matches):
        ranks = [1 if player == winner else 2 for player in players]
        outcome = Outcome([[player] for player in players], ranks, [2.0 - rank for rank in ranks])
        history.append(system.step([[state] for state in history[-1]], outcome))
    settled = (count for count, states in enumerate(history) if all(abs(system.gap(s)) <= goal_gap for s in states))
    return Convergence(
        [[states[player].rating for states in history] for player in players],
        [[states[player].elo for states in history] for player in players],
        next(settled, None),
    )


@lru_cache(maxsize=256)
def matches_to_promotion(system: System, goal_gap: float, sides: int) -> int | None:
    """For a newcomer who does exactly as well as the others, who are as strong. None if it takes for ever."""
    all_tied = Outcome([[side] for side in range(sides)], [1] * sides, None)
    state = system.start()
    for count in range(1, LONGEST_NOVITIATE + 1):
        state = system.step([[state]] * sides, all_tied)[0]
        if system.gap(state) <= goal_gap:
            return count
    return None
