"""A terse way to run a tournament in a test."""

from datetime import timedelta
from functools import cached_property

from django.utils import timezone

from arenas.tournaments.entrants import enter_players, withdraw_player
from arenas.tournaments.organising import create_tournament
from arenas.tournaments.progress import Progress
from ratings.seeding import seed_and_pair
from tests.api.client import Api
from tests.club import START


class Cup:
    def __init__(self, club, names, **settings):
        self.club, self.actor = club, club.actor
        usual = {
            "name": "Cup",
            "starts_at": START,
            "ends_at": timezone.now() + timedelta(days=1),
            "game_id": club.game().pk,
            "format": "swiss",
        }
        self.tournament = create_tournament(club.actor, **usual | settings)
        self.url = f"/c/{club.community.slug}/t/{self.tournament.arena.slug}/"
        self.enter(*names)

    @property
    def progress(self):
        self.tournament.refresh_from_db()
        self.tournament.arena.refresh_from_db()
        return Progress(self.tournament)

    def enter(self, *names):
        enter_players(self.actor, self.tournament, [], names)

    def withdraw(self, name):
        withdraw_player(self.actor, self.tournament, self.club.player(name).pk)

    def pair(self, **options):
        """The new round, as `tables` gives it."""
        return self.tables(seed_and_pair(self.actor, self.tournament, **options).number)

    def tables(self, number):
        """Like `["AC", "BD", "E"]`: each table's names, sorted and joined."""
        progress = self.progress
        return [
            "".join(sorted(progress.names[each] for each in table.sitting.players))
            for table in progress.round(number).tables
        ]

    def table(self, number, names):
        return self.progress.round(number).tables[self.tables(number).index(names)]

    def draft(self, *sides, **options):
        return self.club.draft(*sides, **{"at": timezone.now(), "tournament_id": self.tournament.pk} | options)

    def play(self, *sides, **options):
        return self.club.play(*sides, **{"at": timezone.now(), "tournament_id": self.tournament.pk} | options)

    def play_round(self):
        """Pair the next round, and let every table finish in the order of the alphabet."""
        return [self.play(*names) for names in self.pair() if len(names) > 1]

    def winners(self):
        rows = self._reader.rows(f"tournaments/{self.tournament.arena.slug}/standings/")
        return [row["player"]["name"] for row in rows if row["winner"]]

    @cached_property
    def _reader(self):
        return Api.bot(self.club.community)

    def points(self):
        progress = self.progress
        return {progress.names[each.player_id]: each.points for each in progress.standings}
