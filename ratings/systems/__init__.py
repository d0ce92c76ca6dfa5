"""Rating systems: pure maths over plain values, with nothing from Django."""

from ratings.systems.base import System
from ratings.systems.catch_up_elo import CatchUpElo
from ratings.systems.classic_elo import ClassicElo
from ratings.systems.floor_elo import FloorElo
from ratings.systems.glicko2 import Glicko2
from ratings.systems.levels import Levels
from ratings.systems.streak_elo import StreakElo

SYSTEMS: dict[str, type[System]] = {
    system.key: system for system in (CatchUpElo, ClassicElo, FloorElo, StreakElo, Levels, Glicko2)
}
DEFAULT_SYSTEM = CatchUpElo.key
