"""Tonight's tables: a suggestion for whoever is present. It stores nothing."""

from collections import defaultdict
from collections.abc import Collection
from datetime import timedelta
from itertools import combinations

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from arenas.models import Result
from arenas.pairing.evening import Recent, Seating, seat
from arenas.suggestions import TONIGHT
from communities.database import snapshot
from communities.models import Community
from ratings.strengths import Strengths

MOST_PRESENT = 200
MOST_SIDES = 12
LARGEST_TEAM = 15
LATEST_MATCHES = 200
MAX_LATEST_SEATS = 2000  # every two players of a match are weighed as a pair
HALF_LIFE = timedelta(days=4)


class Evening:
    def __init__(self, community: Community, player_ids: Collection[int], game_id: int | None = None) -> None:
        present = set(player_ids)
        if not 2 <= len(present) <= MOST_PRESENT:
            raise ValidationError({"players": _("Choose from 2 to %(limit)d players.") % {"limit": MOST_PRESENT}})
        with snapshot():
            self.names = dict(community.players.filter(id__in=present).values_list("id", "name"))
            if len(self.names) < len(present):
                raise ValidationError({"players": _("There is no such player in this community.")})
            if game_id is not None and not community.games.filter(id=game_id).exists():
                raise ValidationError({"game": _("There is no such game in this community.")})
            self.strengths = Strengths(community.pk, game_id, present)
            latest = community.matches.order_by("-played_at", "-id")[:LATEST_MATCHES]
            self._times = dict(latest.values_list("id", "played_at"))
            # Filtering by player in SQL would invite a walk through each one's whole history.
            seats = Result.objects.filter(match__in=self._times).order_by("-match__played_at", "-match_id", "id")
            results = list(seats.values_list("match", "player", "team")[: MAX_LATEST_SEATS + 1])
        cut_short = results[-1][0] if len(results) > MAX_LATEST_SEATS else None
        self._teams: dict[int, dict[int, str]] = defaultdict(dict)  # by match, then by player
        for match_id, player_id, team in results:
            if player_id in present and match_id != cut_short:
                self._teams[match_id][player_id] = team

    def suggest(self, sides: int = 2, team_size: int = 1, shuffle: int = 0) -> Seating:
        """Tables of up to `sides` sides. Each `shuffle` gives a suggestion of its own."""
        return seat(self.strengths.against_newcomer(), sides, team_size, self._recent(), shuffle)

    @property
    def latest_match_id(self) -> int:
        return max(self._times, default=0)

    def match_between(self, player_ids: Collection[int], after_id: int) -> int | None:
        """A match that just these of the present have played since."""
        wanted = set(player_ids)
        return max(
            (each for each, teams in self._teams.items() if each > after_id and teams.keys() == wanted), default=None
        )

    def _recent(self) -> Recent:
        met: dict[frozenset[int], float] = defaultdict(float)
        teamed: dict[frozenset[int], float] = defaultdict(float)
        played: dict[int, float] = defaultdict(float)
        now = timezone.now()
        for match_id, team_of in self._teams.items():
            age = now - self._times[match_id]
            weight = 0.5 ** (age / HALF_LIFE)
            for player_id in team_of:
                played[player_id] += age < TONIGHT
            for one, other in combinations(team_of, 2):
                met[frozenset((one, other))] += weight
                if team_of[one] and team_of[one] == team_of[other]:
                    teamed[frozenset((one, other))] += weight
        return Recent(met, teamed, played)
