"""Rating systems: pure maths over plain values, with nothing from Django."""

from ratings.systems.base import System
from ratings.systems.catch_up_elo import CatchUpElo

SYSTEMS: dict[str, type[System]] = {system.key: system for system in (CatchUpElo,)}
DEFAULT_SYSTEM = CatchUpElo.key
