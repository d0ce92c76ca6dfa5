"""Which table a match belongs to. A table has one result, so a second is refused before it is stored."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import datetime, timedelta
from typing import cast

from django.core.exceptions import ValidationError
from django.db.models import Count, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from arenas.drafts import MatchDraft
from arenas.models import Arena, Entrant, Game, Match
from arenas.models.arenas import closed_before
from arenas.models.rounds import Chair, Table
from arenas.tournaments.results import has_winner, ranks_by_match, ranks_of

# A typed time has no seconds, and so can seem to lie before the pairing that it followed.
CLOCK_TOLERANCE = timedelta(minutes=1)
# After this long, a match outside the tournament between a table's players is another game.
SAME_GAME_WITHIN = timedelta(hours=1)


class TableHasResultError(ValidationError):
    """Nothing was stored. `arenas.matches.replace_result` puts the new result in place of `match`."""

    def __init__(self, table: Table, match: Match, *, adds_nothing: bool, is_drawn_again: bool) -> None:
        self.title, self.match = table_title(table), match
        self.adds_nothing = adds_nothing  # the same places again, with no scores
        self.is_drawn_again = is_drawn_again  # in a knockout, where it may be the duel's next game: see `after_draw`
        text = _("%(table)s has a result already, in match %(match)d. Keep that result, or correct it.")
        params = {"table": self.title, "match": match.pk}
        super().__init__({"tournament": ValidationError(text, "table_has_result", params)})


def table_to_settle(
    game: Game,
    draft: MatchDraft,
    stored: Match | None = None,
    *,
    seek: bool = False,
    table_id: int | None = None,
    after_draw: int | None = None,
) -> Table | None:
    """The table whose result a checked draft would be, or `TableHasResultError`. Call it under the lock.

    `stored` is the match that it corrects or restores. With `seek`, a draft that names no tournament is tried on all.
    A knockout's drawn table takes a further draw only from someone who names its present match as `after_draw`.
    """
    if not (draft.tournament_id or seek) or not (ranks := ranks_of(draft.seats, game.low_wins, draft.friendly)):
        return None
    if not draft.tournament_id:
        tables = _played_now(game.community_id, game.pk, ranks, draft.played_at)
    else:
        tables = _seating(Table.objects.filter(round__tournament=draft.tournament_id), ranks)
    if table_id and not (tables := [table for table in tables if table.pk == table_id]):
        raise ValidationError({"tournament": _("This round has been taken back since you opened it.")})
    own_id, recorded_at = (stored.pk, stored.recorded_at) if stored else (0, timezone.now())
    if own := next((table for table in tables if table.match_id == own_id), None):
        return own
    tables = [table for table in tables if table.last_match_id == own_id or table.round.paired_at <= recorded_at]
    # Where the same players meet again, a result that comes late is not that of the later table.
    tables = [each for each in tables if each.last_match_id == own_id or _was_paired(each, draft.played_at)] or tables
    settled = [table.match_id for table in tables if table.match_id]
    results = ranks_by_match(Match.objects.filter(id__in=settled)) if settled else {}
    if free := [table for table in tables if table.match_id not in results]:
        return likeliest(free, own_id, draft.played_at)
    if not tables:
        return None
    table = likeliest(tables, own_id, draft.played_at)
    match = cast(Match, table.match)
    is_drawn = table.round.tournament.is_knockout and not has_winner(results[match.pk])
    if is_drawn and (has_winner(ranks) or after_draw == match.pk):
        return table
    if stored and _is_another_draw(table, stored, ranks, is_decided=not is_drawn):
        return None
    is_same = results[match.pk] == ranks and all(seat.score is None for seat in draft.seats)
    raise TableHasResultError(table, match, adds_nothing=is_same, is_drawn_again=is_drawn)


def table_of_players(community_id: int, game_id: int, player_ids: Collection[int], at: datetime) -> Table | None:
    """For the record form: the table that `seek` would find for these players, before they have a result."""
    tables = _played_now(community_id, game_id, player_ids, at) if len(player_ids) > 1 else []
    return likeliest([table for table in tables if not table.match_id] or tables, 0, at) if tables else None


def likeliest(tables: list[Table], match_id: int, played_at: datetime) -> Table:
    """Where the same players meet twice: the match's own table, else the latest one paired before it was played."""
    return max(
        tables,
        key=lambda table: (table.last_match_id == match_id, table.round.paired_at <= played_at, table.round.number),
    )


def fits(player_ids: Collection[int], seated: set[int], excused: Collection[int]) -> bool:
    return bool(player_ids) and seated.issuperset(player_ids) and seated.difference(player_ids).issubset(excused)


def players_at(tables: QuerySet[Table]) -> dict[int, set[int]]:
    players: dict[int, set[int]] = defaultdict(set)
    for table_id, player_id in Chair.objects.filter(table__in=tables).values_list("table", "player"):
        players[table_id].add(player_id)
    return players


def count_draws(match: Match) -> int:
    """How many drawn games the players of a knockout's drawn match have had in it."""
    players = set(match.results.values_list("player", flat=True))
    games = Match.objects.filter(tournament=match.tournament_id or 0, results__player=min(players))
    return sum(ranks.keys() == players and not has_winner(ranks) for ranks in ranks_by_match(games).values())


def table_title(table: Table) -> str:
    """Byes have no number."""
    so_far = table.round.tables.filter(position__lte=table.position).annotate(seats=Count("chairs"))
    return _("Table %(table)d of round %(round)d in %(tournament)s") % {
        "table": so_far.filter(seats__gt=1).count(),
        "round": table.round.number,
        "tournament": table.round.tournament,
    }


def _played_now(community_id: int, game_id: int, player_ids: Collection[int], at: datetime) -> list[Table]:
    """Their tables at this game in running tournaments: the open ones, and those settled at about that time."""
    running = Arena.objects.filter(community=community_id).exclude(closed_before(timezone.now()))
    tables = Table.objects.filter(round__tournament__arena__in=running)
    return [
        table
        for table in _seating(tables, player_ids)
        if table.round.tournament.game_id in (None, game_id)
        and table.round.tournament.arena.spans(at)
        and _was_paired(table, at)
        and (table.match is None or abs(table.match.played_at - at) <= SAME_GAME_WITHIN or _awaits_decider(table))
    ]


def _seating(tables: QuerySet[Table], player_ids: Collection[int]) -> list[Table]:
    """Those of `tables` that seat these players and, but for anyone excused, nobody else."""
    one, other, *_others = player_ids
    tables = tables.filter(chairs__player=one).filter(chairs__player=other)
    if not (players := players_at(tables)):
        return []
    found = Table.objects.filter(id__in=players).select_related("match", "round__tournament__arena")
    return [table for table in found if fits(player_ids, players[table.pk], _excused(table, players, player_ids))]


def _excused(table: Table, players: Mapping[int, set[int]], player_ids: Collection[int]) -> set[int]:
    """Of those missing, whoever has withdrawn, or had when the table's result was entered."""
    if not (missing := players[table.pk].difference(player_ids)):
        return missing
    withdrawn = Entrant.objects.filter(tournament=table.round.tournament_id, withdrawn=True)
    absent = missing.difference(table.match.results.values_list("player", flat=True)) if table.match else set()
    return absent.union(withdrawn.values_list("player", flat=True))


def _was_paired(table: Table, played_at: datetime) -> bool:
    return table.round.paired_at - CLOCK_TOLERANCE <= played_at


def _awaits_decider(table: Table) -> bool:
    if not table.round.tournament.is_knockout:
        return False
    is_drawn = not any(map(has_winner, ranks_by_match(Match.objects.filter(table=table)).values()))
    return is_drawn and not table.round.tournament.rounds.filter(number__gt=table.round.number).exists()


def _is_another_draw(table: Table, stored: Match, ranks: Mapping[int, int], *, is_decided: bool) -> bool:
    """Whether a corrected or restored match is a drawn game of a knockout's duel, and no copy of the table's match."""
    tournament = table.round.tournament
    if not tournament.is_knockout or has_winner(ranks):
        return False
    is_earlier = stored.pk < cast(int, table.match_id)
    if is_decided:
        return is_earlier
    if stored._state.adding:
        # A draw that was entered after this one may have been entered in its place.
        return not is_earlier
    return ranks_by_match(tournament.matches.filter(pk=stored.pk)).get(stored.pk) == ranks
