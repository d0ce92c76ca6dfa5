"""Erasing who a player was, while their matches, and so everyone's ratings, stay."""

import re
from collections.abc import Callable, Container, Iterator
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from arenas.models import Adjustment, Match, Result, RuleVersion
from arenas.models.imports import Fingerprint
from arenas.models.matches import TEAM_LENGTH
from communities import audit
from communities.digests import Digests
from communities.erasing import DISTINCTIVE_LENGTH, Eraser
from communities.members import remove_member
from communities.models import AuditEntry, Community, Player, PlayerAlias, Receipt, Role
from communities.names import name_key
from communities.permissions import Action, Actor
from communities.players import free_player_name, taken_name_keys
from communities.signals import player_anonymised
from communities.writing import writing

Kind = PlayerAlias.Kind
# Where snapshots hold what someone typed, teams aside. The rest is dates and keywords, which undo needs as they are.
TYPED = frozenset({"name", "description", "reason", "reference", "label"})
CLAIMS = "claimed", "unclaimed"


def anonymise_player(actor: Actor, player: Player) -> Player:
    """Only salted digests of the names and outside ids remain, so that a later import cannot bring them back."""
    actor.require(Action.ADMINISTER)
    community = actor.community
    with writing(community.pk):
        player = community.players.get(pk=player.pk)
        if player.anonymised:
            raise ValidationError(_("This player is anonymised already."))
        eraser = _eraser_for(player)
        audit.log(actor, player, "anonymised")
        for user_id in _accounts_of(player):
            _detach_account(actor, user_id)
        _erase_record(player, eraser.replacement)
        _erase_team_labels(player, eraser)
        _erase_notes(player, eraser)
        _erase_snapshots(player, eraser)
        _erase_stored_answers(community, eraser)
        player_anonymised.send(Player, player=player, eraser=eraser)
    return player


def titles_naming(player: Player) -> list[str]:
    """Titles that anonymising leaves to an admin: only a person can tell if "May Cup" is named after May."""
    community, eraser = player.community, _eraser_for(player)
    titles = [community.name, community.description, *community.arenas.values_list("name", flat=True)]
    return [title for title in titles if eraser.mentions(title)]


def _eraser_for(player: Player) -> Eraser:
    community = player.community
    handles = {key for kind, key in _handles(player) if kind == Kind.NAME or len(key) > DISTINCTIVE_LENGTH}
    for before in _entries_about(player).values_list("before", flat=True):
        handles.add((before or {}).get("name", ""))
    others = set(community.players.exclude(pk=player.pk).values_list("name_key", flat=True))
    # "Lev (2)" is called Lev in free text, but while another Lev plays here it may as well mean him.
    handles |= {re.sub(r" \(\d+\)$", "", handle) for handle in handles}
    replacement = free_player_name(f"Anonymous {player.pk}", taken_name_keys(community))
    return Eraser({name_key(handle) for handle in handles} - others, replacement, others)


def _handles(player: Player) -> Iterator[tuple[str, str]]:
    yield Kind.NAME, player.name_key
    if player.external_id:
        yield Kind.EXTERNAL_ID, player.external_id
    yield from player.aliases.filter(kind__in=[Kind.NAME, Kind.EXTERNAL_ID]).values_list("kind", "key")


def _ids_of(player: Player) -> set[int]:
    return {player.pk, *map(int, player.aliases.filter(kind=Kind.MERGED_ID).values_list("key", flat=True))}


def _entries_about(player: Player) -> QuerySet[AuditEntry]:
    return player.community.audit_entries.filter(subject="player", subject_id__in=_ids_of(player))


def _accounts_of(player: Player) -> set[int]:
    """The present one, and any that left the community as this player. An unlinked one may have claimed in error."""
    held: set[int | None] = set()
    claims = _entries_about(player).filter(verb__in=CLAIMS).order_by("id")
    for before, after in claims.values_list("before", "after"):
        held = (held - {(before or {}).get("user_id")}) | {(after or {}).get("user_id")}
    members = player.community.memberships.values_list("user", flat=True)
    return set(filter(None, [player.user_id, *held.difference(members)]))


def _detach_account(actor: Actor, user_id: int) -> None:
    """A username names its holder too, on the list of members and beside all that they recorded."""
    community = actor.community
    for membership in community.memberships.filter(user=user_id).exclude(role=Role.OWNER):
        remove_member(actor, membership)
    if not community.memberships.filter(user=user_id).exists():
        community.tokens.filter(owner=user_id).delete()  # they no longer work, but are listed with their maker
    community.matches.filter(recorded_by=user_id).update(recorded_by=None)
    for rows in community.audit_entries, community.imports:
        rows.filter(user=user_id).update(user=None)
    for model in Adjustment, RuleVersion:
        model.objects.filter(arena__community=community, author=user_id).update(author=None)
    for side in "before", "after":
        for key in "user_id", "recorded_by_id", "author_id":
            for entry in community.audit_entries.filter(**{f"{side}__{key}": user_id}):
                getattr(entry, side)[key] = None
                entry.save()


def _erase_record(player: Player, new_name: str) -> None:
    digests = Digests(player.community)
    for kind, key in list(_handles(player)):
        digests.remember(player, kind, key)
    player.aliases.filter(kind__in=[Kind.NAME, Kind.EXTERNAL_ID]).delete()
    player.claims.all().delete()
    player.invitations.all().delete()
    player.name, player.external_id, player.user, player.anonymised = new_name, "", None, True
    player.save()


def _erase_team_labels(player: Player, eraser: Eraser) -> None:
    seats = Result.objects.filter(match__community=player.community_id).exclude(team="").order_by()
    labels, own = seats.values_list("team", flat=True).distinct(), player.results.values_list("team", flat=True)
    for label, erased in _relabelling(set(labels), set(own), eraser).items():
        seats.filter(team=label).update(team=erased)


def _relabelling(labels: set[str], own: Container[str], eraser: Eraser) -> dict[str, str]:
    """New labels for those that name the player, all different: two teams with one label would be one side."""
    taken, changes = set(map(name_key, labels)), {}
    for label in sorted(labels):
        if (erased := eraser.text(label, is_about_them=label in own)) != label:
            changes[label] = free_player_name(erased[:TEAM_LENGTH], taken)
            taken.add(name_key(changes[label]))
    return changes


def _erase_notes(player: Player, eraser: Eraser) -> None:
    community = player.community
    _erase_column(Adjustment.objects.filter(arena__community=community), "reason", eraser, Q(player=player))
    _erase_column(Match.objects.filter(community=community), "reference", eraser, Q(results__player=player))
    _erase_column(community.share_links.all(), "label", eraser)
    _erase_column(community.tokens.all(), "name", eraser)
    _erase_column(community.audit_entries.all(), "bot", eraser)


def _erase_column(rows: QuerySet, column: str, eraser: Eraser, about_them: Q | None = None) -> None:
    texts = rows.order_by().values_list(column, flat=True).distinct()
    theirs = set(texts.filter(about_them)) if about_them else set()
    limit = rows.model._meta.get_field(column).max_length
    for text in texts:
        if (erased := eraser.text(text, is_about_them=text in theirs)) != text:
            rows.filter(**{column: text}).update(**{column: erased[:limit]})


def _erase_snapshots(player: Player, eraser: Eraser) -> None:
    """What is kept for undoing: the audit log, and matches as they were before an import updated them."""
    _entries_about(player).filter(verb__in=CLAIMS).update(user=None)  # people mostly claim for themselves
    _entries_about(player).update(before=None, after=None)
    ids, entries = _ids_of(player), player.community.audit_entries.exclude(subject="player")
    prints = Fingerprint.objects.filter(batch__community=player.community_id)
    for rows, column in (entries, "before"), (entries, "after"), (prints, "replaced"):
        _rewrite_json(rows, column, lambda snapshot: _erased_snapshot(snapshot, ids, eraser))


def _erased_snapshot(snapshot: Any, player_ids: set[int], eraser: Eraser) -> Any:
    if not isinstance(snapshot, dict):
        return snapshot
    seats = snapshot.get("seats", ())
    own = {team for player_id, team, *_result in seats if player_id in player_ids}
    erased = eraser.json(snapshot, TYPED, is_about_them=bool(own) or snapshot.get("player_id") in player_ids)
    if labels := _relabelling({seat[1] for seat in seats if seat[1]}, own, eraser):
        erased["seats"] = [[player_id, labels.get(team, team), *result] for player_id, team, *result in seats]
    return erased


def _erase_stored_answers(community: Community, eraser: Eraser) -> None:
    receipts = Receipt.objects.filter(community=community)
    for rows, column in (receipts, "answer"), (community.jobs, "arguments"), (community.jobs, "result"):
        _rewrite_json(rows, column, eraser.json)


def _rewrite_json(rows: Any, column: str, erase: Callable[[Any], Any]) -> None:
    stored = rows.filter(**{f"{column}__isnull": False}).values_list("pk", column).iterator(10_000)
    changes = {pk: erased for pk, value in stored if (erased := erase(value)) != value}
    for pk, erased in changes.items():
        rows.filter(pk=pk).update(**{column: erased})
