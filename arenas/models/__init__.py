from arenas.models import imports, rounds
from arenas.models.arenas import Adjustment, Arena, League, RuleVersion
from arenas.models.games import Game, GameAlias
from arenas.models.matches import Match, Result
from arenas.models.tournaments import Entrant, Tournament

__all__ = [
    "Adjustment",
    "Arena",
    "Entrant",
    "Game",
    "GameAlias",
    "League",
    "Match",
    "Result",
    "RuleVersion",
    "Tournament",
    "imports",
    "rounds",
]
