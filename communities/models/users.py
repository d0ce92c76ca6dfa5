from typing import Any

from django.contrib.auth.models import AbstractUser
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext as _

from communities.names import name_key


class User(AbstractUser):
    """An account. Players need none; see `Player.user`."""

    username_key = models.TextField(unique=True, editable=False)

    def save(self, **kwargs: Any) -> None:
        self.username_key = name_key(self.username)
        if "username" in (kwargs.get("update_fields") or ()):
            kwargs["update_fields"] = {*kwargs["update_fields"], "username_key"}
        super().save(**kwargs)

    def clean(self) -> None:
        super().clean()
        if user_named(self.username) not in (None, self):
            raise ValidationError(_("This username is taken."))


def user_named(username: str) -> User | None:
    """Whatever the case, in any script."""
    return User.objects.filter(username_key=name_key(username)).first()
