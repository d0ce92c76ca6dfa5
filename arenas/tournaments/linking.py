"""Keeps each table linked to its match, however that was recorded, corrected or deleted.

A match's post-save fires before its results exist, so receivers take notes, and the write links once at its end.
With the tables known, it also reviews how long the tournament stays open.
"""

from typing import Any

from django.db.models import Q, QuerySet
from django.db.models.signals import post_save, pre_delete
from django.dispatch import receiver

from arenas.models import Arena, Match, Result, Tournament
from arenas.models.rounds import Table
from arenas.signals import history_changed, tournaments_changed
from arenas.tournaments.overtime import review_overtime
from arenas.tournaments.results import has_winner, ranks_by_match
from arenas.tournaments.tables import fits, likeliest, players_at
from communities.writing import writing


class Relinking:
    def __init__(self, community_id: int) -> None:
        self.changed_matches: set[int] = set()
        self.tournaments: set[int] = set()

    def __call__(self) -> None:
        if self.changed_matches:
            self.tournaments |= _release(Table.objects.filter(match__in=self.changed_matches))
        for tournament in Tournament.objects.filter(id__in=self.tournaments).select_related("arena"):
            if tournament.has_rounds:
                _fill(tournament)
            review_overtime(tournament)
        tournaments_changed.send(Tournament, tournament_ids=self.tournaments)


def relink_later(community_id: int, tournament_id: int | None, changed_match_id: int | None = None) -> None:
    with writing(community_id) as write:
        relinking = write.finisher(Relinking)
        relinking.tournaments.update(filter(None, [tournament_id]))
        relinking.changed_matches.update(filter(None, [changed_match_id]))


@receiver(post_save, sender=Match)
def match_saved(instance: Match, created: bool, **_: Any) -> None:
    if instance.tournament_id or not created:
        relink_later(instance.community_id, instance.tournament_id, None if created else instance.pk)


@receiver(pre_delete, sender=Match)
def match_deleted(instance: Match, **_: Any) -> None:
    if instance.tournament_id:
        relink_later(instance.community_id, instance.tournament_id)


@receiver([post_save, pre_delete], sender=Result)
def result_changed(instance: Result, origin: Any = None, **_: Any) -> None:
    is_cascade = origin is not None and getattr(origin, "model", type(origin)) is not Result
    if not is_cascade and instance.match.tournament_id:
        relink_later(instance.owner_id, instance.match.tournament_id, instance.match_id)


@receiver(post_save, sender=Arena)
def dates_changed(instance: Arena, created: bool, update_fields: Any, **_: Any) -> None:
    if instance.kind == Arena.Kind.TOURNAMENT and not created and update_fields != {"overtime_until"}:
        for tournament_id in Tournament.objects.filter(arena=instance).values_list("id", flat=True):
            relink_later(instance.community_id, tournament_id)


@receiver(history_changed)
def relink_all(community_id: int, *_report: Any, **_: Any) -> None:
    """Also a job, which a migration leaves for tournaments that are older than overtime and stored winners."""
    with writing(community_id):
        for tournament_id in Tournament.objects.filter(community=community_id).values_list("id", flat=True):
            relink_later(community_id, tournament_id)


def link(table_id: int, match_id: int) -> None:
    Table.objects.filter(id=table_id).update(match=match_id, last_match_id=match_id)


def _release(tables: QuerySet[Table]) -> set[int]:
    """Reopen those whose match no longer fits, and return their tournaments."""
    linked = list(tables.values_list("id", "match", "match__tournament", "round__tournament"))
    if not linked:
        return set()
    players, ranks = players_at(tables), ranks_by_match(Match.objects.filter(table__in=tables))
    for table_id, match_id, entered_in, tournament_id in linked:
        # Somebody may have missed it by withdrawing, and have come back since.
        if entered_in != tournament_id or not fits(ranks.get(match_id, {}), players[table_id], players[table_id]):
            Table.objects.filter(id=table_id).update(match=None)
    return {tournament_id for *_, tournament_id in linked}


def _fill(tournament: Tournament) -> None:
    """Give open tables the tournament's loose matches, in the order in which those were recorded."""
    loose = tournament.matches.filter(table=None)
    if not (ranks := ranks_by_match(loose)):
        return
    tables = _open_tables(tournament)
    players = players_at(tables)
    waiting = list(tables.select_related("round"))
    withdrawn = set(tournament.entrants.filter(withdrawn=True).values_list("player", flat=True))
    former = {table.last_match_id for table in waiting}
    matches = loose.filter(id__in=ranks).values_list("id", "recorded_at", "played_at")
    for match_id, recorded_at, played_at in sorted(matches, key=lambda match: (match[0] not in former, match[0])):
        fitting = [
            table
            for table in waiting
            if fits(ranks[match_id], players[table.pk], withdrawn)
            and (table.last_match_id == match_id or table.round.paired_at <= recorded_at)
            and (table.match_id is None or has_winner(ranks[match_id]))
        ]
        if fitting:
            table = likeliest(fitting, match_id, played_at)
            link(table.pk, match_id)
            waiting.remove(table)


def _open_tables(tournament: Tournament) -> QuerySet[Table]:
    """In a knockout, a drawn duel is open to a decider."""
    drawn = []
    if tournament.is_knockout:
        results = ranks_by_match(tournament.matches.exclude(table=None))
        drawn = [match_id for match_id, ranks in results.items() if not has_winner(ranks)]
    return Table.objects.filter(Q(match=None) | Q(match__in=drawn), round__tournament=tournament)
