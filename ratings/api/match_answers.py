"""A match as the API shows it: as it was posted, with what it did to each player's ratings."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rest_framework import serializers

from arenas.drafts import MOST_SEATS, MatchDraft, Seat
from arenas.models import Match
from arenas.models.matches import LAST_PLACE, REFERENCE_LENGTH, TEAM_LENGTH
from arenas.phrases import translated
from communities.api.fields import Body, Id, Moment, Number, timestamp
from communities.api.paging import MAX_PAGE_ITEMS
from communities.api.players import ExternalId, sees_external_ids
from communities.database import fetch, id_list
from communities.names import NAME_LENGTH
from communities.permissions import Action, Actor
from ratings.api.settling import SettlingFlag
from ratings.changes import Change, changes_in, whole_arenas
from ratings.systems.leagues import TIERS
from ratings.systems.outcomes import Unrated, judge

MAX_CHANGES = 5000  # of one match


class Figures(serializers.DictField):
    child = serializers.FloatField()

    def __init__(self, **options: Any) -> None:
        super().__init__(help_text="What is particular to the system. Hidden Elo is for admins alone.", **options)


class RatingChangeSerializer(serializers.Serializer):
    arena = serializers.CharField(help_text="Its slug.")
    rating = serializers.FloatField(help_text="Afterwards, unrounded.")
    change = serializers.FloatField()
    league = serializers.ChoiceField(TIERS, allow_null=True)
    promoted = serializers.BooleanField()
    figures = Figures()


class MatchChangeSerializer(RatingChangeSerializer):
    explanation = serializers.CharField(required=False, help_text="One plain sentence, where `?explain=true` asks.")


class ResultSerializer(Body):
    player = Id(required=False, allow_null=True, help_text="With null and no `external_id`, the seat is anonymous.")
    external_id = ExternalId(help_text="Your own id for the player, in place of `player`. A new one adds a player.")
    name = serializers.CharField(
        required=False, allow_null=True, max_length=NAME_LENGTH, help_text="Read only for a new `external_id`."
    )
    team = serializers.CharField(required=False, allow_null=True, allow_blank=True, max_length=TEAM_LENGTH)
    score = Number(required=False, allow_null=True)
    place = serializers.IntegerField(required=False, allow_null=True, min_value=1, max_value=LAST_PLACE)
    changes = MatchChangeSerializer(many=True, read_only=True)


class VerdictSerializer(Body):
    rated = serializers.BooleanField(read_only=True)
    unrated_reason = serializers.ChoiceField([each.value for each in Unrated], read_only=True, allow_null=True)
    results = serializers.ListField(child=ResultSerializer(), max_length=MOST_SEATS)
    changes_truncated = serializers.BooleanField(
        read_only=True,
        help_text=f"The match made over {MAX_CHANGES} rating changes, and the later arenas' are left out. "
        "Each player's `history/` has them.",
    )


class MatchSerializer(VerdictSerializer):
    id = Id(read_only=True)
    game = Id(required=False)
    game_slug = serializers.SlugField(required=False, help_text="In place of `game`.")
    tournament = Id(
        required=False,
        allow_null=True,
        help_text="Left out of a new match: that of the open table with these players and this game. Null: none.",
    )
    after_draw = Id(
        required=False, write_only=True, help_text="For a further draw at a knockout's table: the table's `match`."
    )
    played_at = Moment(required=False, help_text="By default, now. A date is the start of that day in the community.")
    reference = serializers.CharField(
        required=False, allow_blank=True, trim_whitespace=False, max_length=REFERENCE_LENGTH
    )
    forfeit = serializers.BooleanField(required=False)
    friendly = serializers.BooleanField(required=False)
    etag = serializers.CharField(read_only=True, help_text="For `If-Match`. It changes when the match is edited.")
    settling = SettlingFlag()


def describe_matches(
    actor: Actor, matches: Sequence[Match], settling: bool = False, *, explain: bool = False
) -> list[dict[str, Any]]:
    """In a fixed number of queries. Select each match's game. Explaining doubles the cost, so it must be asked for."""
    match_ids = [match.pk for match in matches]
    seats, people = defaultdict(list), {}
    for match_id, name, external_id, *seat in fetch(
        f"""SELECT r.match_id, p.name, p.external_id, r.player_id, r.team, r.score, r.place
        FROM arenas_result r LEFT JOIN communities_player p ON p.id = r.player_id
        WHERE r.match_id IN {id_list(match_ids)} ORDER BY r.id"""
    ):
        seats[match_id].append(Seat(*seat))
        people[seat[0]] = name, external_id
    changes = changes_in(match_ids, MAX_CHANGES if len(matches) == 1 else None)
    slugs = arena_slugs(change for each in changes.values() for change in each)
    return [
        {
            "id": match.pk,
            "game": match.game_id,
            "game_slug": match.game.slug,
            "tournament": match.tournament_id,
            "played_at": timestamp(match.played_at),
            "reference": match.reference,
            "forfeit": match.forfeit,
            "friendly": match.friendly,
            **describe_verdict(actor, draft, match.game.low_wins, people, changes.get(match.pk, []), slugs, explain),
            "etag": etag_of(draft),
            "settling": settling,
        }
        for match in matches
        for draft in [MatchDraft.of(match, seats[match.pk])]
    ]


def weigh_matches(matches: Sequence[Match]) -> int:
    """Their seats and rating changes, counted no further than a page holds."""
    ids = id_list(match.pk for match in matches)
    return fetch(
        f"""SELECT COUNT(*) FROM (SELECT 1 FROM arenas_result WHERE match_id IN {ids}
        UNION ALL SELECT 1 FROM ratings_ledgerentry WHERE match_id IN {ids} LIMIT {MAX_PAGE_ITEMS + 1}) items"""
    )[0][0]


def describe_verdict(
    actor: Actor,
    draft: MatchDraft,
    low_wins: bool,
    people: Mapping[Any, tuple[str | None, str | None]],
    changes: list[Change],
    slugs: Mapping[int, str],
    explain: bool,
) -> dict[str, Any]:
    """`people` holds each seat's name and outside id."""
    outcome = judge(draft.seats, low_wins, draft.friendly)
    reason = outcome.value if isinstance(outcome, Unrated) else None
    see_hidden, see_external_ids = actor.can(Action.SEE_HIDDEN), sees_external_ids(actor)
    by_player, shown = defaultdict(list), whole_arenas(changes, MAX_CHANGES)
    for change in shown:
        described = describe_change(change, slugs[change.entry.arena_id], see_hidden)
        if explain:
            described["explanation"] = translated(change.explanation)
        by_player[change.entry.player_id].append(described)
    results = [
        {
            "player": seat.player_id,
            "external_id": (see_external_ids and people[seat.player_id][1]) or None,
            "name": people[seat.player_id][0],
            "team": seat.team,
            "score": seat.score,
            "place": seat.place,
            "changes": by_player.get(seat.player_id or 0, []),
        }
        for seat in draft.seats
    ]
    truncated = len(shown) < len(changes)
    return {"rated": reason is None, "unrated_reason": reason, "results": results, "changes_truncated": truncated}


def arena_slugs(changes: Iterable[Change]) -> dict[int, str]:
    arena_ids = {change.entry.arena_id for change in changes}
    return dict(fetch(f"SELECT id, slug FROM arenas_arena WHERE id IN {id_list(arena_ids)}"))


def etag_of(draft: MatchDraft) -> str:
    """Of the facts alone: another match that moves this one's ratings is no conflict between editors."""
    facts = json.dumps(draft.as_json())
    return f'"{hashlib.sha256(facts.encode()).hexdigest()[:20]}"'


def describe_change(change: Change, arena: str, see_hidden: bool) -> dict[str, Any]:
    return {
        "arena": arena,
        "rating": change.entry.rating,
        "change": change.entry.change,
        "league": change.league,
        "promoted": change.promoted,
        "figures": describe_figures(change.figures(see_hidden=see_hidden)),
    }


def describe_figures(figures: Mapping[str, float]) -> dict[str, float]:
    """A system's flags become 0 and 1, so that every figure is a number."""
    return {name: +value for name, value in figures.items()}
