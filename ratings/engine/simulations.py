"""The numbers behind the charts that explain catch-up Elo."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from ratings.systems.catch_up_elo import CatchUpElo, State
from ratings.systems.outcomes import Outcome

DUEL = Outcome([[1], [2]], [1, 2], None)
POINTS_BELOW, POINTS_ABOVE = 100, 40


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
