"""Carrying out a plan. Everything here runs inside one write."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice

from django.db import connection
from django.db.models import Max
from django.utils import timezone

from arenas.drafts import MatchDraft
from arenas.importing.later_work import among
from arenas.importing.planning import Plan, Planned
from arenas.importing.stored import stored_drafts
from arenas.matches import RESULT_COLUMNS
from arenas.models import Game, GameAlias, Match, Result
from arenas.models.imports import Fingerprint, Import
from arenas.readers.records import Memo
from arenas.signals import history_changed
from communities.database import execute, id_list, insert_rows, stored_time
from communities.digests import Digests
from communities.models import Community, Player, PlayerAlias
from communities.names import name_key

MATCH_COLUMNS = (
    "community_id", "game_id", "played_at", "reference", "forfeit", "friendly", "tournament_id", "recorded_at",
    "recorded_by_id",
)  # fmt: skip
PRINT_COLUMNS = ("batch_id", "key", "source", "match_id", "version", "revised", "corrected")
BATCH = 20_000


def store(plan: Plan, batch: Import) -> None:
    """Sets `batch.created`. Uses up the plan's matches, so that the replay has their memory."""
    players, games = _create_players(plan, batch), _create_games(plan, batch)
    since = min((draft.played_at for draft in plan.drafts), default=None)
    game_ids = {games[draft.game_id] for draft in plan.drafts}
    for before in _update(plan.updates, batch, players, games):
        since, game_ids = min(since or before.played_at, before.played_at), game_ids | {before.game_id}
    while plan.additions:
        _add(plan.additions[:BATCH], batch, players, games)
        del plan.additions[:BATCH]
    if since:
        # New games' arenas are rated from the beginning. If the others are too, the history is read only once.
        has_earlier = batch.community.matches.filter(played_at__lt=since).exists()
        stretch = {"since": since if has_earlier else None, "game_ids": game_ids}
        history_changed.send(Import, community_id=batch.community_id, **stretch)


def stored_times() -> Memo:
    """As `stored_time`, without looking up the connection for each match."""
    return Memo(connection.ops.adapt_datetimefield_value)


def insert_matches(community: Community, rows: Iterable[tuple]) -> list[int]:
    """The ids, in order. The database draws them, so none is reused, and the lock keeps others' matches out."""
    highest = Match.objects.aggregate(id=Max("id"))["id"] or 0
    rows = iter(rows)
    while some := list(islice(rows, BATCH)):
        insert_rows(Match, MATCH_COLUMNS, some)
    added = Match.objects.filter(id__gt=highest).order_by("id").values_list("id", "community_id")
    return [match_id for match_id, owner_id in added if owner_id == community.pk]


def rewrite_matches(drafts: Mapping[int, MatchDraft]) -> None:
    """By id. Without signals, which would take it for a correction made on the site."""
    entered = Match.objects.filter(id__in=among(drafts)).exclude(tournament=None).select_related("tournament__arena")
    tournaments = {
        match.pk: match.tournament_id
        for match in entered
        if match.tournament and match.tournament.arena.spans(drafts[match.pk].played_at)
    }
    time = stored_times()
    with connection.cursor() as cursor:
        cursor.executemany(
            """UPDATE arenas_match SET game_id = %s, played_at = %s, reference = %s, forfeit = %s, friendly = %s,
            tournament_id = %s WHERE id = %s""",
            [
                (d.game_id, time[d.played_at], d.reference, d.forfeit, d.friendly, tournaments.get(match_id), match_id)
                for match_id, d in drafts.items()
            ],
        )
    execute(f"DELETE FROM arenas_result WHERE match_id IN {id_list(drafts)}")
    insert_rows(Result, RESULT_COLUMNS, [(match_id, *seat) for match_id, d in drafts.items() for seat in d.seats])


def _add(additions: list[Planned], batch: Import, players: dict, games: dict[int, int]) -> None:
    time, origin = stored_times(), (None, stored_time(timezone.now()), batch.user_id)
    ids = insert_matches(
        batch.community,
        (
            (batch.community_id, games[d.game_id], time[d.played_at], d.reference, d.forfeit, d.friendly, *origin)
            for d, _print, _line in additions
        ),
    )
    pairs = list(zip(ids, additions, strict=True))
    seats = [
        (match_id, players[player], team, score, place)
        for match_id, each in pairs
        for player, team, score, place in each.draft.seats
    ]
    insert_rows(Result, RESULT_COLUMNS, seats)
    prints = [
        (batch.pk, new.key, new.source, match_id, new.version, new.revised, False) for match_id, (_, new, _) in pairs
    ]
    insert_rows(Fingerprint, PRINT_COLUMNS, prints)
    batch.created["matches"] = [batch.created.get("matches", ids)[0], ids[-1]]


def _update(updates: dict[int, Planned], batch: Import, players: dict, games: dict[int, int]) -> Iterable[MatchDraft]:
    """Returns the matches as they were."""
    before = stored_drafts(batch.community, updates)
    rewrite_matches(
        {
            match_id: replace(
                draft,
                game_id=games[draft.game_id],
                seats=[seat._replace(player_id=players[seat.player_id]) for seat in draft.seats],
            )
            for match_id, (draft, _print, _line) in updates.items()
        }
    )
    prints = (
        Fingerprint(batch=batch, replaced=before[match_id].as_json(), **update.print._asdict())
        for match_id, update in updates.items()
    )
    Fingerprint.objects.bulk_create(prints, BATCH)
    return before.values()


def _create_players(plan: Plan, batch: Import) -> dict[int | None, int | None]:
    community, roster = batch.community, plan.players
    new = plan.new_players()
    created = Player.objects.bulk_create(
        Player(community=community, name=name, name_key=name_key(name)) for name in new.values()
    )
    ids: dict = {None: None} | {each: each for each in roster.names if each > 0}
    ids |= {provisional: player.pk for provisional, player in zip(new, created, strict=True)}
    aliases, digests = [], Digests(community)
    for player_id, kind, key, name in roster.new_handles:
        if player_id in roster.anonymised:
            digests.remember(Player.objects.get(pk=player_id), kind, key)
        elif player_id in ids:
            aliases.append(PlayerAlias(community=community, player_id=ids[player_id], kind=kind, key=key, name=name))
    batch.created["players"] = [player.pk for player in created]
    batch.created["player_aliases"] = [alias.pk for alias in PlayerAlias.objects.bulk_create(aliases)]
    return ids


def _create_games(plan: Plan, batch: Import) -> dict[int, int]:
    community = batch.community
    created = {
        game.id: Game.objects.create(community=community, name=game.name, low_wins=game.low_wins).pk
        for game in plan.new_games()
    }
    ids = {each: each for each in plan.games.by_id if each > 0} | created
    aliases = GameAlias.objects.bulk_create(
        GameAlias(community=community, game_id=ids[game_id], name=name, name_key=name_key(name))
        for game_id, name in plan.games.new_aliases
        if game_id in ids
    )
    batch.created["games"] = list(created.values())
    batch.created["game_aliases"] = [alias.pk for alias in aliases]
    return ids
