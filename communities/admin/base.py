"""What the operator's admin pages share."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from datetime import datetime
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.utils import unquote
from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet
from django.http import HttpRequest

from communities.models import Community
from communities.models.base import Fact
from communities.names import name_key
from communities.pages.editing import EditMixin
from communities.permissions import Actor
from communities.writing import writing


def operator(request: HttpRequest, obj: Any) -> Actor:
    return Actor.operator(Community.objects.get(pk=_community_id(obj)), request.user.pk)


def _community_id(obj: Any) -> int:
    return obj.pk if isinstance(obj, Community) else obj.owner_id if isinstance(obj, Fact) else obj.community_id


class FactForm(forms.ModelForm):
    refusal: ValidationError | None = None

    def clean(self) -> dict[str, Any]:
        if self.refusal:
            self.add_error(None, self.refusal.messages)
        # The time widget drops microseconds, which would reorder a match that was saved unchanged.
        for name, value in self.cleaned_data.items():
            stored = getattr(self.instance, name, None) if isinstance(value, datetime) else None
            if stored and stored.replace(microsecond=0) == value:
                self.cleaned_data[name] = stored
        return super().clean() or self.cleaned_data


class GuardedChanges(admin.ModelAdmin):
    """A change form saves only what its user changed, compared while the row is locked."""

    def lock(self, obj: Any) -> AbstractContextManager:
        raise NotImplementedError

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        if obj:
            kwargs["form"] = type(self.form.__name__, (EditMixin, self.form), {})
        return super().get_form(request, obj, change=change, **kwargs)

    def changeform_view(self, request: HttpRequest, object_id: str | None = None, *args: Any, **kwargs: Any) -> Any:
        obj = self.get_object(request, unquote(object_id)) if object_id and request.method == "POST" else None
        with self.lock(obj) if obj else nullcontext():
            return super().changeform_view(request, object_id, *args, **kwargs)


class OneByOneDeletion(admin.ModelAdmin):
    """So that deleting several goes through the same write function as deleting one."""

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet) -> None:
        for each in queryset:
            self.delete_model(request, each)


class FactAdmin(GuardedChanges, OneByOneDeletion):
    """Writes through the site's own functions, which check and log. Subclasses say which."""

    form = FactForm
    list_per_page = 25
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    set_once: tuple[str, ...] = ("community",)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> tuple[str, ...]:
        return (*self.readonly_fields, *(self.set_once if obj else ()))

    def lock(self, obj: Any) -> AbstractContextManager:
        return writing(_community_id(obj))

    def create(self, request: HttpRequest, obj: Any) -> Model:
        """`obj` is unsaved, and holds what the form says."""
        raise NotImplementedError

    def update(self, actor: Actor, obj: Any, changes: dict[str, Any]) -> Model:
        raise NotImplementedError

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.pk = (self.update(operator(request, obj), obj, form.changes) if change else self.create(request, obj)).pk

    def changeform_view(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().changeform_view(request, *args, **kwargs)
        except ValidationError as refusal:
            # The write is rolled back. The second pass fails validation, and so shows the form as it was typed.
            request.refusal = refusal
            return super().changeform_view(request, *args, **kwargs)

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, change, **kwargs)
        form.refusal = getattr(request, "refusal", None)
        return form

    def log_addition(self, *args: Any, **kwargs: Any) -> Any:
        """The community's audit log has it. Django's own would keep names where anonymising cannot reach."""

    log_change = log_deletions = log_addition


class NamedAdmin(FactAdmin):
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
