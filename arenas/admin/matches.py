from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from arenas.drafts import MatchDraft, Seat, checked_seats
from arenas.matches import delete_match, record_match, update_match
from arenas.models import Match, Result
from communities.admin.base import FactAdmin, FactForm, operator
from communities.pages.editing import EditMixin


class ResultsFormSet(forms.BaseInlineFormSet):
    def clean(self) -> None:
        if {form.instance.pk for form in self.initial_forms} != {row.pk for row in self.get_queryset()}:
            raise ValidationError("Someone changed the results while you were editing. Open the match again.")
        if any(self.errors):
            return
        kept = [form for form in self.forms if form.cleaned_data and not form.cleaned_data.get("DELETE")]
        seats = [Seat(*(getattr(form.instance, field) for field in Seat._fields)) for form in kept]
        try:
            self.seats = checked_seats(seats)
        except ValidationError as error:
            for key, messages in error.message_dict.items():
                if key == "results":
                    raise ValidationError(messages) from None
                _, number, field = key.split(".")
                kept[int(number)].add_error(field, messages)


class ResultForm(EditMixin, forms.ModelForm):
    pass


class ResultInline(admin.TabularInline):
    model = Result
    form = ResultForm
    formset = ResultsFormSet
    autocomplete_fields = ["player"]
    extra = 2


class MatchForm(FactForm):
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
        actor, draft = operator(request, match), MatchDraft.of(match, formsets[0].seats)
        match.pk = (update_match(actor, match, draft) if change else record_match(actor, draft)).pk

    def construct_change_message(self, *args: Any, **kwargs: Any) -> list[Any]:
        return []

    def delete_model(self, request: HttpRequest, obj: Match) -> None:
        delete_match(operator(request, obj), obj)
