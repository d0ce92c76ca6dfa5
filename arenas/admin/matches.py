from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from arenas.drafts import MatchDraft, Seat, checked_seats
from arenas.matches import delete_match, reseat
from arenas.models import Match, Result
from communities import audit
from communities.admin.base import ExactTimesForm, FactAdmin
from communities.permissions import Actor
from communities.writing import writing


class ResultsFormSet(forms.BaseInlineFormSet):
    def clean(self) -> None:
        if any(self.errors):
            return
        kept = [form for form in self.forms if form.cleaned_data and not form.cleaned_data.get("DELETE")]
        seats = [Seat(*(getattr(form.instance, field) for field in Seat._fields)) for form in kept]
        try:
            checked_seats(seats)
        except ValidationError as error:
            for key, messages in error.message_dict.items():
                if key == "results":
                    raise ValidationError(messages) from None
                _, number, field = key.split(".")
                kept[int(number)].add_error(field, messages)


class ResultInline(admin.TabularInline):
    model = Result
    formset = ResultsFormSet
    autocomplete_fields = ["player"]
    extra = 2


class MatchForm(ExactTimesForm):
    def clean(self) -> dict[str, Any]:
        cleaned = super().clean()
        tournament, played_at = cleaned.get("tournament"), cleaned.get("played_at")
        if tournament and played_at and not tournament.arena.spans(played_at):
            self.add_error("tournament", "The match is outside this tournament's dates.")
        return cleaned


@admin.register(Match)
class MatchAdmin(FactAdmin):
    form = MatchForm
    inlines = [ResultInline]
    list_display = ["id", "community", "game", "played_at", "reference"]
    search_fields = ["reference__exact"]
    ordering = ["-id"]
    autocomplete_fields = ["community", "game"]
    raw_id_fields = ["tournament"]
    readonly_fields = ["recorded_at", "recorded_by"]
    list_select_related = ["community", "game"]

    def save_model(self, request: HttpRequest, obj: Match, form: Any, change: bool) -> None:
        """The match is saved with its results, so that it is rated once and whole."""

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        match = form.instance
        with writing(match.community_id):
            before = MatchDraft.of(Match.objects.get(pk=match.pk)).as_json() if change else None
            match.recorded_by_id = match.recorded_by_id if change else request.user.pk
            match.save()
            super().save_related(request, form, formsets, change)
            typed = MatchDraft.of(match).seats
            if (tidied := checked_seats(typed)) != typed:
                # "Red" and "red" are one team, as they are everywhere else.
                reseat(match, tidied)
            after = MatchDraft.of(match).as_json()
            if after != before:
                audit.log(
                    _operator(request, match), match, "changed" if change else "created", before=before, after=after
                )

    def delete_model(self, request: HttpRequest, obj: Match) -> None:
        delete_match(_operator(request, obj), obj)


def _operator(request: HttpRequest, match: Match) -> Actor:
    return Actor.operator(match.community, request.user.pk)
