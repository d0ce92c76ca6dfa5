"""What the operator's admin pages share."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Model, QuerySet
from django.http import HttpRequest

from communities.names import clean_name, name_key


class ExactTimesForm(forms.ModelForm):
    def clean(self) -> dict[str, Any]:
        # The time widget drops microseconds, which would reorder a match that was saved unchanged.
        for name, value in self.cleaned_data.items():
            stored = getattr(self.instance, name, None) if isinstance(value, datetime) else None
            if stored and stored.replace(microsecond=0) == value:
                self.cleaned_data[name] = stored
        return super().clean() or self.cleaned_data


class UniqueNameForm(ExactTimesForm):
    """The constraint is on `name_key`, which no form shows, so Django would not check it."""

    def clean(self) -> dict[str, Any]:
        cleaned = super().clean()
        community = cleaned.get("community") or self.instance.community_id
        if "name" in cleaned and community:
            namesakes = type(self.instance).objects.filter(
                community=community, name_key=name_key(clean_name(cleaned["name"]))
            )
            if namesakes.exclude(pk=self.instance.pk).exists():
                self.add_error("name", "This community already has one with that name.")
        return cleaned

    def _get_validation_exclusions(self) -> set[str]:
        # Once it is read-only, Django would skip every constraint that names the community.
        excluded = super()._get_validation_exclusions()  # type: ignore[misc]
        return excluded - {"community"} if self.instance.pk else excluded


class OneByOneDeletion(admin.ModelAdmin):
    """So that deleting several goes through the same write function as deleting one."""

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet) -> None:
        for each in queryset:
            self.delete_model(request, each)


class FactAdmin(OneByOneDeletion):
    form = ExactTimesForm
    list_per_page = 25
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    set_once: tuple[str, ...] = ("community",)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> tuple[str, ...]:
        return (*self.readonly_fields, *(self.set_once if obj else ()))


class NamedAdmin(FactAdmin):
    form = UniqueNameForm
    search_fields = ["name_key"]
    autocomplete_fields = ["community"]
    list_select_related = ["community"]
    ordering = ["community", "sort_key"]

    def get_search_results(self, request: HttpRequest, queryset: QuerySet, search_term: str) -> tuple[QuerySet, bool]:
        return queryset.filter(name_key__contains=name_key(search_term)), False


class BriefDeletion(OneByOneDeletion):
    """Asks about the chosen rows alone: listing what goes with them would load a whole ledger."""

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        chosen: Iterable[Model] = list(objs)
        refused = {str(each) for each in chosen if not self.has_delete_permission(request, each)}
        return [str(each) for each in chosen], {}, refused, []


class ReadOnlyAdmin(FactAdmin):
    set_once = ()
    ordering = ["-id"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
