from typing import Any

from django.contrib.auth.models import AbstractUser
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext as _

from communities.models.base import SortKeyField
from communities.names import find_by_name, name_key, name_keys


class User(AbstractUser):
    """An account. Players need none; see `Player.user`."""

    username_key = models.TextField(unique=True, editable=False)
    sort_key = SortKeyField(source="username")

    def save(self, **kwargs: Any) -> None:
        if not self.username_key or self.username_key not in name_keys(self.username):
            self.username_key = name_key(self.username)
        if "username" in (kwargs.get("update_fields") or ()):
            kwargs["update_fields"] = {*kwargs["update_fields"], "username_key", "sort_key"}
        super().save(**kwargs)

    def clean(self) -> None:
        super().clean()
        if self._state.adding and self.username and not name_key(self.username):
            raise ValidationError(_("Enter a name."))
        if user_named(self.username) not in (None, self):
            raise ValidationError(_("This username is taken."))


def user_named(username: str) -> User | None:
    """Whatever the case, in any script."""
    return find_by_name(User.objects.in_bulk(name_keys(username), field_name="username_key"), username)
