"""Histories for the fold, with no database. A player is any hashable."""

from ratings.engine.definitions import Definition
from ratings.engine.events import Contest
from ratings.engine.fold import Fold
from ratings.systems.leagues import BEGINNING, DAY, TIERS
from ratings.systems.outcomes import Outcome, judge


def definition(system="catch_up_elo", **parameters):
    return Definition.describe({}, system, [(BEGINNING, parameters, list(TIERS))])


def contest(*sides, scores=None, places=None, at=DAY, match_id=0, **flags):
    """A side is a player or a tuple of them. By default they finish in order."""
    if scores is None and places is None:
        places = range(1, len(sides) + 1)
    seats = [
        (player, f"team {number}", scores and scores[number], places and places[number])
        for number, side in enumerate(sides)
        for player in (side if isinstance(side, tuple) else [side])
    ]
    outcome = judge(seats, at=at, **flags)
    assert isinstance(outcome, Outcome)
    return Contest(at, match_id, 1, None, outcome)


def states_after(contests, system="catch_up_elo", grants=(), **parameters):
    fold = Fold(definition(system, **parameters)).run(contests, grants)
    return {player: career.state for player, career in fold.careers.items()}


def step(system, *sides, **result):
    """One match between states, or lists of them for teams."""
    teams = [side if isinstance(side, list) else [side] for side in sides]
    return system.step(teams, contest(*range(len(sides)), **result).outcome)


def changes(system, *ratings, **result):
    """What one match does to players with these ratings."""
    after = step(system, *(system.suppose({"rating": rating}) for rating in ratings), **result)
    return [state.rating - rating for state, rating in zip(after, ratings, strict=True)]
