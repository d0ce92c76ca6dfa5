"""A made-up board-game club, with a history that runs up to today."""

import random
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from django.utils import timezone

from arenas.adjustments import add_adjustment
from arenas.configuring import create_arena
from arenas.drafts import MatchDraft, Seat
from arenas.games import create_game
from arenas.matches import record_match
from arenas.models import Arena
from arenas.rulebooks import RuleChange
from arenas.seasons import open_next_seasons
from arenas.tournaments.entrants import enter_players
from arenas.tournaments.organising import create_tournament
from arenas.tournaments.progress import Progress
from communities.models import Community
from communities.permissions import Actor
from communities.players import create_player
from communities.times import end_of_day, start_of_day
from communities.writing import writing
from ratings.seeding import seed_and_pair

HISTORY_DAYS = 500


@dataclass(frozen=True)
class Habit:
    """How often a group of people come, and between how many days ago."""

    names: tuple[str, ...]
    attendance: float
    joined: int = HISTORY_DAYS
    left: int = 0


@dataclass(frozen=True)
class Pastime:
    name: str
    table_sizes: tuple[int, ...]
    typical_score: int | None  # None: only places are noted
    luck: float
    popularity: int
    low_wins: bool = False
    in_teams: bool = False


HABITS = [
    Habit(("Mira Halloran", "Kofi Mensah", "Tomás Reyes", "Ines Okafor", "Yuki Tanabe", "Lev Brandt"), 0.9),
    Habit(("Noor Haddad", "Priya Nair", "Борис Светлов"), 0.8),
    Habit(("Astrid Lund", "Gabriel Costa"), 0.9, left=75),
    Habit(("Hannah Weiss", "Oyelaran Bello", "Marek Novák"), 0.9, left=150),
    Habit(("Sofia Marchetti", "Dev Kapoor", "Chloé Marchand", "Wen Zhao"), 0.25),
    Habit(("Elif Demir", "Jonas Berg", "Amara Diallo"), 0.7, joined=110),
    Habit(("Finn O'Dowd", "Лена Орлова", "Sam Whitlock"), 0.8, joined=25),
]
PASTIMES = [
    Pastime("Azul", (2, 3, 4), 62, 1.0, 5),
    Pastime("Carcassonne", (2, 2, 3, 4), 88, 1.1, 4),
    Pastime("Wingspan", (3, 4, 5), 76, 1.2, 3),
    Pastime("Cascadia", (2, 3, 4), 90, 1.0, 3),
    Pastime("Hearts", (4,), 58, 1.8, 2, low_wins=True),
    Pastime("Chess", (2,), None, 0.6, 5),
    Pastime("Codenames", (4, 6), None, 1.6, 2, in_teams=True),
]
LADDERS = [
    ("Classic ladder", "classic_elo", {}),
    ("Duel ladder", "floor_elo", {"max_sides": 2}),
    ("Hot streaks", "streak_elo", {}),
    ("Levels", "levels", {}),
]


def load_demo() -> Community:
    community = Community.objects.create(
        slug="demo",
        name="The Lantern Club",
        description="A made-up board-game club that meets twice a week. Its people and results are generated.",
        is_public=True,
    )
    with writing(community.pk):
        club = _Club(Actor.operator(community))
        for days_ago in range(HISTORY_DAYS, -1, -1):
            if days_ago % 7 in (1, 4):
                club.meet(days_ago, datetime.combine(club.today - timedelta(days_ago), time(18, 30), community.zone))
        club.meet(0, timezone.now() - timedelta(hours=4))
        club.open_arenas()
    club.hold_tournament()
    open_next_seasons()
    return community


class _Club:
    def __init__(self, actor: Actor) -> None:
        self.actor = actor
        self.dice = random.Random(7)
        self.today = timezone.localdate(timezone=actor.community.zone)
        self.players = {name: create_player(actor, name).pk for habit in HABITS for name in habit.names}
        self.skill = {player: self.dice.gauss(0, 0.55) for player in self.players.values()}
        self.games = {each.name: create_game(actor, each.name, low_wins=each.low_wins).pk for each in PASTIMES}

    def meet(self, days_ago: int, begins: datetime) -> None:
        present = [
            self.players[name]
            for habit in HABITS
            for name in habit.names
            if habit.left <= days_ago <= habit.joined and self.dice.random() < habit.attendance
        ]
        for sitting in range(2):
            waiting = self.dice.sample(present, len(present))
            while len(waiting) > 1:
                pastime = self.dice.choices(PASTIMES, [each.popularity for each in PASTIMES])[0]
                size = self.dice.choice(pastime.table_sizes)
                if size <= len(waiting):
                    table, waiting = waiting[:size], waiting[size:]
                    self.play(pastime, table, begins + timedelta(minutes=sitting * 90 + self.dice.randrange(80)))

    def play(self, pastime: Pastime, table: list[int], at: datetime, tournament_id: int | None = None) -> None:
        form = [self.skill[player] + self.dice.gauss(0, pastime.luck) for player in table]
        if pastime.in_teams:
            red_wins = sum(form[::2]) > sum(form[1::2])
            seats = [
                Seat(player, "Blue" if n % 2 else "Red", place=1 if red_wins != n % 2 else 2)
                for n, player in enumerate(table)
            ]
        elif pastime.typical_score is None:
            # Within a whisker of the best is a draw.
            seats = [
                Seat(player, place=1 if max(form) - own < 0.1 else 2) for player, own in zip(table, form, strict=True)
            ]
        else:
            swing = pastime.typical_score * (-0.2 if pastime.low_wins else 0.13)
            seats = [
                Seat(player, score=max(0, round(pastime.typical_score + swing * own)))
                for player, own in zip(table, form, strict=True)
            ]
        record_match(self.actor, MatchDraft(self.games[pastime.name], at, seats, tournament_id=tournament_id))

    def open_arenas(self) -> None:
        actor, zone = self.actor, self.actor.community.zone
        for name, system, details in LADDERS:
            create_arena(actor, Arena.Kind.CUSTOM, RuleChange(system, leagues=[]), name=name, **details)
        create_arena(
            actor,
            Arena.Kind.CUSTOM,
            RuleChange("glicko2", leagues=[]),
            name="Chess ladder",
            games=[self.games["Chess"]],
        )
        earlier = self.today - timedelta(days=92)
        quarter = date(earlier.year, earlier.month - (earlier.month - 1) % 3, 1)
        season = create_arena(
            actor,
            Arena.Kind.SEASON,
            name="Season",
            starts_at=start_of_day(quarter, zone),
            repeat="quarterly",
            min_matches=2,
        )
        season.name = f"Season {quarter:%Y-%m}"  # like those that follow it
        season.save()
        add_adjustment(
            actor,
            actor.community.arenas.get(kind=Arena.Kind.MAIN),
            self.players["Jonas Berg"],
            100,
            "Carried over from the harbour club's ladder",
            start_of_day(self.today - timedelta(days=111), zone),
        )

    def hold_tournament(self) -> None:
        """A Swiss that is under way: three rounds are played, and the fourth has begun."""
        azul = PASTIMES[0]
        tournament = create_tournament(
            self.actor,
            name="Lantern Cup",
            starts_at=start_of_day(self.today - timedelta(days=21), self.actor.community.zone),
            ends_at=end_of_day(self.today + timedelta(days=21), self.actor.community.zone),
            start_level=True,
            game_id=self.games[azul.name],
            format="swiss",
            planned_rounds=5,
        )
        enter_players(
            self.actor,
            tournament,
            [self.players[name] for habit in HABITS if not habit.left for name in habit.names][:13],
        )
        for days_ago, reported in (15, None), (8, None), (4, None), (1, 2):
            seed_and_pair(self.actor, tournament)
            latest = Progress(tournament).latest
            assert latest
            with writing(tournament.community_id):
                for table in [table for table in latest.tables if table.number][:reported]:
                    evening = datetime.combine(
                        self.today - timedelta(days_ago), time(17, 30), self.actor.community.zone
                    )
                    self.play(azul, list(table.sitting.players), evening, tournament.pk)
