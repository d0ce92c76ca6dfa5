"""What readers put in a page's address: searches, dates, filters."""

from datetime import datetime
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext, pgettext
from django.utils.translation import gettext_lazy as _

from arenas.models import Arena, League
from arenas.models.matches import REFERENCE_LENGTH
from communities.models import Community, Player
from communities.names import NAME_LENGTH, name_key, sort_key
from communities.players import player_named
from communities.times import parse_moment
from config.templatetags import hall
from ratings.models import Standing
from ratings.statistics.paging import Position
from ratings.systems.leagues import FOREVER

LAST_PAGE = 1_000_000
NAMES_SUGGESTED = 200


class MomentField(forms.CharField):
    widget = forms.DateInput(attrs={"type": "date"})

    def __init__(self, *, is_end: bool = False, **options: Any) -> None:
        super().__init__(required=False, **options)
        self.is_end = is_end

    def clean(self, value: Any) -> datetime | None:
        if not (text := super().clean(value)):
            return None
        try:
            return parse_moment(text, timezone.get_current_timezone(), "moment", is_end=self.is_end)
        except ValidationError as error:
            raise ValidationError(error.messages) from None


def name_field(label: Any) -> forms.CharField:
    widget = forms.TextInput(attrs={"list": "player-names", "autocomplete": "off"})
    return forms.CharField(label=label, required=False, max_length=NAME_LENGTH, widget=widget)


class Query(forms.Form):
    @property
    def status(self) -> int:
        return 200 if self.is_valid() else 400


class SearchQuery(Query):
    q = forms.CharField(label=_("Search"), required=False, max_length=NAME_LENGTH)

    @property
    def key(self) -> str:
        """What to look for in a `name_key`."""
        self.is_valid()
        return name_key(self.cleaned_data.get("q", ""))


class BoardQuery(SearchQuery):
    at = MomentField(label=_("Date"), is_end=True)
    league = forms.ChoiceField(label=_("League"), required=False, choices=League.Tier.choices)
    page = forms.IntegerField(label=_("Page"), required=False, min_value=1, max_value=LAST_PAGE)
    find = forms.IntegerField(label=_("Player"), required=False, min_value=1, max_value=FOREVER)


class PairQuery(Query):
    """Up to two players by name, as a list to pick from would be too long in a large community."""

    player = name_field(_("Player"))
    other = name_field(_("Second player"))

    def __init__(self, data: QueryDict, community: Community) -> None:
        super().__init__(data)
        self.community = community

    def clean_player(self) -> Player | None:
        return self._player(self.cleaned_data["player"])

    def clean_other(self) -> Player | None:
        other = self._player(self.cleaned_data["other"])
        if other and other == self.cleaned_data.get("player"):
            raise ValidationError(gettext("Choose two different players."))
        return other

    @property
    def players(self) -> list[Player]:
        return [player for name in ("player", "other") if (player := self.cleaned_data.get(name))]

    def _player(self, name: str) -> Player | None:
        """By a name, a former name, or a part that only one name has."""
        if not name:
            return None
        if player := player_named(self.community, name):
            return player
        similar = list(self.community.players.filter(name_key__contains=name_key(name)).order_by("sort_key", "id")[:5])
        if len(similar) == 1:
            return similar[0]
        if similar:
            names = ", ".join(player.name for player in similar)
            raise ValidationError(gettext("Several players fit, such as %(names)s.") % {"names": names})
        raise ValidationError(gettext("No player has this name."))


class FeedQuery(PairQuery):
    game = forms.ChoiceField(label=_("Game"), required=False)
    arena = forms.ChoiceField(label=_("Arena"), required=False)
    tournament = forms.ChoiceField(label=_("Tournament"), required=False)
    since = MomentField(label=_("From"))
    until = MomentField(label=_("Until"), is_end=True)
    reference = forms.CharField(label=_("Reference"), required=False, max_length=REFERENCE_LENGTH)
    cursor = forms.CharField(label=_("Page"), required=False)

    def __init__(self, data: QueryDict, community: Community) -> None:
        super().__init__(data, community)
        arenas = sorted(community.arenas.select_related("tournament"), key=lambda arena: sort_key(arena.name))
        self.arenas = {arena.slug: arena for arena in arenas}
        for name, kinds in ("game", [Arena.Kind.GAME]), ("tournament", [Arena.Kind.TOURNAMENT]), ("arena", Arena.Kind):
            # A game's arena is chosen as the game, so it is listed once unless a link asks for it.
            choices = [
                (slug, arena.title)
                for slug, arena in self.arenas.items()
                if arena.kind in kinds and not (name == "arena" and arena.game_id and slug != data.get(name))
            ]
            self.fields[name].choices = [("", pgettext("filter", "Any")), *choices]  # type: ignore[attr-defined]

    def clean_cursor(self) -> str:
        if cursor := self.cleaned_data["cursor"]:
            try:
                Position.parse(cursor)
            except ValidationError as error:
                raise ValidationError(error.messages) from None
        return cursor

    @property
    def filters(self) -> dict[str, Any]:
        """The arguments of `find_matches`."""
        chosen = self.cleaned_data
        game, arena, tournament = (self.arenas.get(chosen[name]) for name in ("game", "arena", "tournament"))
        return {
            "players": [player.pk for player in self.players],
            "game": game and game.game_id,
            "arena": arena,
            "tournament": tournament and tournament.tournament.pk,
            "since": chosen["since"],
            "until": chosen["until"],
            "reference": chosen["reference"] or None,
        }

    @property
    def summary(self) -> list[tuple[Any, str]]:
        """The filters in force, each as a label and a value to show."""
        chosen = self.cleaned_data
        values = {name: chosen.get(name) for name in ("player", "other", "reference")}
        values |= {name: self.arenas.get(chosen.get(name, "")) for name in ("game", "arena", "tournament")}
        values |= {
            name: hall.day(chosen[name].astimezone(self.community.zone))
            for name in ("since", "until")
            if chosen.get(name)
        }
        return [(self[name].label, str(value)) for name, value in values.items() if value]


def suggested_names(community: Community) -> list[str]:
    """Those who played most lately, for a name field to offer."""
    standings = Standing.objects.filter(arena__community=community, arena__kind=Arena.Kind.MAIN, player__retired=False)
    return sorted(standings.order_by("-at").values_list("player__name", flat=True)[:NAMES_SUGGESTED], key=sort_key)
