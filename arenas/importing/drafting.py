"""From a file's records to checked drafts: names become ids, and clock times moments."""

from collections.abc import Collection, Sequence
from datetime import tzinfo

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from arenas.drafts import MatchDraft, Seat, checked_draft
from arenas.importing.rosters import Games, KnownGame, Players
from arenas.importing.teams import teams_among, with_teams
from arenas.readers import limits
from arenas.readers.records import Entry, Memo, Options, Problem, Reading, Record, UnreadableError, too_many_matches
from communities.names import name_key
from communities.times import in_range
from ratings.systems.outcomes import Outcome, judge


class Drafter:
    def __init__(self, reading: Reading, options: Options, players: Players, games: Games, zone: tzinfo) -> None:
        self.reading, self.options, self.players, self.games, self.zone = reading, options, players, games, zone
        self.player = Memo(lambda name: players.id_for(name) if name else None)
        self.game = Memo(self._game)
        self.teams: dict[str, list[str]] = {}
        flagged = {record.game: True for record in reading.records if record.low_wins and not record.outside_id}
        directions = flagged | reading.low_wins, options.directions
        self._directions = {name_key(name): low_wins for each in directions for name, low_wins in each.items()}

    def find_teams(self, own_names: Collection[str], all_names: Collection[str]) -> None:
        """Whether a part of a joined name plays apart may show in another file of the import."""
        if self.reading.may_join_names and self.options.split_teams:
            teams = teams_among(all_names, self.players.find)
            self.teams = {name: teams[name] for name in sorted(teams) if name in own_names}
        if self.teams:
            entries = (entry for record in self.reading.records for entry in record.entries)
            if sum(len(self.teams.get(entry.name, [entry.name])) for entry in entries) > limits.MAX_SEATS:
                raise too_many_matches()
        message = _("A joined name is read as a team, as a part of it also plays apart.")
        for name in self.teams:
            self.reading.note(message, 0, name, "split_teams")

    def check_direction(self) -> None:
        """A known row is never looked into, so it would keep its winner while the new rows had the opposite ones."""
        if not self.reading.has_new_direction:
            return
        by_score = (each for each in self.reading.records if not any(entry.place for entry in each.entries))
        for name in sorted({record.game for record in by_score}):
            if (game := self.games.find(name)) and game.low_wins != self.options.low_wins:
                message = _(
                    "This sheet was imported before with its scores running the other way."
                    " Change that in the game’s settings, or undo the earlier import."
                )
                raise UnreadableError(message, value=name, option="low_wins")

    def draft(self, record: Record) -> MatchDraft | None:
        """None, and a problem in the reading, if the match is not valid."""
        entries = with_teams(record.entries, self.teams) if self.teams else record.entries
        players, player = self.players, self.player
        try:
            game, low_wins = self.game[record.game]
            seats = [
                Seat(players.id_for(name, outside_id) if outside_id else player[name], team, score, place)
                for name, team, score, place, outside_id in entries
            ]
            low_wins = low_wins if record.low_wins is None else record.low_wins
            if low_wins is not None and low_wins != game.low_wins:
                seats = self._placed(seats, low_wins, record)
            when = record.when if record.when.tzinfo else record.when.replace(tzinfo=self.zone)
            when = in_range(when, "played_at")
            return checked_draft(MatchDraft(game.id, when, seats, record.reference, record.forfeit, record.friendly))
        except ValidationError as error:
            self.reading.reject(self._located(error, record, entries))
            return None

    def _game(self, name: str) -> tuple[KnownGame, bool | None]:
        """The game, and whether the low score wins in this file, if the user or the file says."""
        low_wins = self._directions.get(name_key(name), self.options.low_wins)
        seems_low = low_wins is None and name in self.reading.likely_low_wins
        game = self.games.named(name, bool(low_wins) or seems_low)
        if seems_low and game.id < 0:
            message = _("The winners mostly have the lowest score, so it wins in this new game.")
            self.reading.note(message, 0, name, "low_wins")
        elif seems_low and not game.low_wins and self.reading.kind == "sheet" and not self.options.keep_contradictions:
            message = _("The winners mostly have the lowest score, but the highest wins in this game here.")
            raise UnreadableError(message, value=name, option="keep_contradictions")
        return game, low_wins

    def _placed(self, seats: list[Seat], low_wins: bool, record: Record) -> list[Seat]:
        """Places keep the result of a match that was scored the other way round from its game."""
        numbered = [seat._replace(player_id=number) for number, seat in enumerate(seats)]
        outcome = judge(numbered, low_wins)
        if not isinstance(outcome, Outcome) or all(seat.score is None for seat in seats):
            return seats
        message = _("The score runs the other way than in its game here, so places keep the result.")
        self.reading.note(message, record.lines[0], record.game)
        places = {number: rank for side, rank in zip(*outcome[:2], strict=True) for number in side}
        return [seat._replace(place=places[number]) for number, seat in enumerate(seats)]

    def _located(self, error: ValidationError, record: Record, entries: Sequence[Entry]) -> Problem:
        (field, (message, *_more)), *_others = error.message_dict.items()
        line, value = record.lines[0], {"played_at": record.when, "game": record.game, "reference": record.reference}
        role = {"played_at": "date", "reference": "match", "name": "player"}.get(field, field.rpartition(".")[2])
        if field.startswith("results."):
            number = int(field.split(".")[1])
            line = record.lines[number] if len(record.lines) == len(entries) else line
            value[field] = getattr(entries[number], role)
            role = role if len(record.lines) > 1 else f"{role}{number + 1}"
        elif field == "name":
            value[field] = next((each.name for each in entries if each.name and each.name not in self.player), "")
        column = next((column.header for column in self.reading.columns if column.role == role), "")
        shown = value.get(field)
        return Problem(message, line, column, "" if shown is None else str(shown).removesuffix(".0"))
