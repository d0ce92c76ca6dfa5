from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from arenas.sheets import as_id
from communities.models import Community


class IdsField(forms.Field):
    """Players out of too many to list as choices. The write function checks that they exist."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[int]:
        return [as_id(each) or 0 for each in value or ()]


class NamesField(forms.CharField):
    """Players by name, one to a line."""

    def __init__(self, label: Any, rows: int) -> None:
        help_text = _("A name that the community does not know yet becomes a new player.")
        super().__init__(label=label, required=False, widget=forms.Textarea({"rows": rows}), help_text=help_text)

    def clean(self, value: Any) -> list[str]:
        return [line for line in super().clean(value).splitlines() if line.strip()]


def game_field(community: Community, help_text: Any = "") -> forms.Field:
    games = community.games.order_by("sort_key").values_list("id", "name")
    return forms.TypedChoiceField(
        label=_("Game"),
        choices=[("", _("Any game")), *games],
        coerce=int,
        empty_value=None,
        required=False,
        help_text=help_text,
    )
