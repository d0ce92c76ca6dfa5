"""A terse way to play matches in a test."""

from datetime import UTC, datetime, timedelta

from arenas.drafts import MatchDraft, Seat
from arenas.games import create_game, game_named
from arenas.matches import record_match
from communities.permissions import Actor
from communities.players import create_player, player_named
from ratings import jobs
from ratings.boards import read_board
from ratings.systems.outcomes import judge

START = datetime(2025, 1, 6, 19, 0, tzinfo=UTC)


class Club:
    """`club.play("A", "B")` is a win for A; players and games are made on first mention."""

    def __init__(self, community):
        self.community = community
        self.actor = Actor.operator(community)
        self._clock = START

    def player(self, name):
        return player_named(self.community, name) or create_player(self.actor, name)

    def game(self, name="Azul", low_wins=False):
        return game_named(self.community, name) or create_game(self.actor, name, low_wins=low_wins)

    def arena(self, slug="main"):
        return self.community.arenas.get(slug=slug)

    def draft(self, *sides, scores=None, places=None, at=None, game="Azul", **fields):
        """A side is a name, a tuple of names, or None for an anonymous seat. By default they finish in order."""
        if scores is None and places is None:
            places = range(1, len(sides) + 1)
        seats = [
            Seat(
                name and self.player(name).pk,
                f"Team {number + 1}" if isinstance(side, tuple) else "",
                scores and scores[number],
                places and places[number],
            )
            for number, side in enumerate(sides)
            for name in (side if isinstance(side, tuple) else [side])
        ]
        self._clock += timedelta(hours=1)
        return MatchDraft(self.game(game).pk, at or self._clock, tuple(seats), **fields)

    def play(self, *sides, **options):
        return record_match(self.actor, self.draft(*sides, **options))

    def board(self, slug="main", at=None):
        """The rows, by name, in board order."""
        return {row.name: row for row in read_board(self.arena(slug), at).rows}

    def elos(self, slug="main"):
        return {name: round(row.career.state.elo, 2) for name, row in self.board(slug).items()}


def outcome_of(match):
    return judge(MatchDraft.of(match).seats, match.game.low_wins, match.friendly, match.forfeit)


def run_jobs():
    """Do what a worker would."""
    while job := jobs.claimable().first():
        jobs.run(job.pk)
