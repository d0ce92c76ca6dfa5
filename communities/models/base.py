from contextlib import ExitStack, suppress
from typing import Any, TypeVar

from django.core.exceptions import ObjectDoesNotExist, ValidationError
from django.db import models
from django.utils.translation import gettext as _

from communities.names import NAME_LENGTH, name_key, name_keys, sort_key, tidy_name
from communities.writing import writing

FactT = TypeVar("FactT", bound="Fact")


class FactQuerySet(models.QuerySet[FactT]):
    def delete(self) -> tuple[int, dict[str, int]]:
        owners = self.order_by().values_list(self.model.community_path, flat=True).distinct()
        with ExitStack() as locks:
            for community_id in sorted(owners):
                locks.enter_context(writing(community_id))
            return super().delete()


class Fact(models.Model):
    """Something a community owns and its boards depend on.

    Saving or deleting one from anywhere, the shell included, takes the community's lock, so the
    signals it sends are handled in the same transaction.
    """

    community_path = "community_id"

    objects = FactQuerySet.as_manager()

    class Meta:
        abstract = True

    def save(self, **kwargs: Any) -> None:
        self.clean()
        with writing(self.owner_id):
            super().save(**kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        with writing(self.owner_id):
            return super().delete(*args, **kwargs)

    def refuse_strangers(self, *fields: str) -> None:
        """Nothing links one community to another, whoever saves it."""
        for field in fields:
            # A form that lacks a required field reports that itself.
            with suppress(ObjectDoesNotExist):
                related = getattr(self, field)
                if related is not None and self.owner_id not in (None, related.owner_id):
                    raise ValidationError({field: _("This belongs to another community.")})

    @property
    def owner_id(self) -> int:
        """The id of the community that this belongs to."""
        value: Any = self
        for step in self.community_path.split("__"):
            value = getattr(value, step)
        return value


class SortKeyField(models.TextField):
    """Follows another field, in `bulk_create()` too."""

    def __init__(self, *args: Any, source: str = "name", **kwargs: Any) -> None:
        self.source = source
        super().__init__(*args, **{"editable": False, "blank": True, "default": "", **kwargs})

    def deconstruct(self) -> Any:
        name, path, args, kwargs = super().deconstruct()
        return name, path, args, {**kwargs, "source": self.source}

    def pre_save(self, model_instance: models.Model, add: bool) -> str:
        setattr(model_instance, self.attname, sort_key(getattr(model_instance, self.source)))
        return super().pre_save(model_instance, add)


class NamedFact(Fact):
    name = models.CharField(max_length=NAME_LENGTH)
    name_key = models.TextField(editable=False)
    sort_key = SortKeyField()

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    def save(self, **kwargs: Any) -> None:
        if not self.name_key or self.name_key not in name_keys(self.name):
            self.name = tidy_name(self.name)
            self.name_key = name_key(self.name)
        if "name" in (kwargs.get("update_fields") or ()):
            kwargs["update_fields"] = {*kwargs["update_fields"], "name_key", "sort_key"}
        super().save(**kwargs)
