"""Tonight's tables: a suggestion for whoever is present. It stores nothing."""

from collections import defaultdict
from collections.abc import Collection
from datetime import timedelta
from itertools import combinations
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from arenas.models import Arena, Match, Result
from arenas.pairing.evening import Recent, seat
from communities.database import snapshot
from communities.models import Community
from ratings.strengths import Strengths

MOST_PRESENT = 200
MOST_SIDES = 12
LARGEST_TEAM = 15
LATEST_MATCHES = 200
HALF_LIFE = timedelta(days=4)
ONE_EVENING = timedelta(hours=12)


class Side(NamedTuple):
    players: tuple[int, ...]
    win_chance: float


class Plan(NamedTuple):
    arena: Arena  # whose ratings it rests on
    names: dict[int, str]
    tables: list[list[Side]]
    resting: list[int]


def plan_tables(
    community: Community,
    player_ids: Collection[int],
    game_id: int | None = None,
    sides: int = 2,
    team_size: int = 1,
    shuffle: int = 0,
) -> Plan:
    """Tables of up to `sides` sides. Each `shuffle` gives a repeatable suggestion of its own."""
    present = set(player_ids)
    if not 2 <= len(present) <= MOST_PRESENT:
        raise ValidationError({"players": _("Choose from 2 to %(limit)d players.") % {"limit": MOST_PRESENT}})
    with snapshot():
        names = dict(community.players.filter(id__in=present).values_list("id", "name"))
        if len(names) < len(present):
            raise ValidationError({"players": _("There is no such player in this community.")})
        if game_id is not None and not community.games.filter(id=game_id).exists():
            raise ValidationError({"game": _("There is no such game in this community.")})
        strengths = Strengths(community.pk, game_id, present)
        recent = _recent(community, present)
    seating = seat(strengths.against_newcomer(), sides, team_size, recent, shuffle)
    tables = [list(map(Side, table, strengths.chances(table))) for table in seating.tables]
    return Plan(strengths.arena, names, tables, seating.resting)


def _recent(community: Community, present: set[int]) -> Recent:
    latest = Match.objects.filter(community=community).order_by("-played_at", "-id")[:LATEST_MATCHES]
    times = dict(latest.values_list("id", "played_at"))
    teams: dict[int, dict[int, str]] = defaultdict(dict)
    # Filtering by player in SQL would invite a walk through each one's whole history.
    for match_id, player_id, team in Result.objects.filter(match__in=times).values_list("match", "player", "team"):
        if player_id in present:
            teams[match_id][player_id] = team
    met: dict[frozenset[int], float] = defaultdict(float)
    teamed: dict[frozenset[int], float] = defaultdict(float)
    played: dict[int, float] = defaultdict(float)
    now = timezone.now()
    for match_id, team_of in teams.items():
        age = now - times[match_id]
        weight = 0.5 ** (age / HALF_LIFE)
        for player_id in team_of:
            played[player_id] += age < ONE_EVENING
        for one, other in combinations(team_of, 2):
            met[frozenset((one, other))] += weight
            if team_of[one] and team_of[one] == team_of[other]:
                teamed[frozenset((one, other))] += weight
    return Recent(met, teamed, played)
