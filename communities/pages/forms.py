"""The forms of the pages on accounts, communities and people. The rules are in the write functions."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from communities.invitations import USUAL_DAYS
from communities.members import GRANTABLE_ROLES
from communities.models import Role
from communities.models.community import timezone_names
from communities.names import NAME_LENGTH, SLUG_LENGTH, name_key
from communities.pages.editing import EditForm, EditMixin

ROLE_CHOICES = [(role.value, role.label) for role in GRANTABLE_ROLES]


class LongSelect(forms.Select):
    """Django's own renders a template for each option, which is slow for hundreds."""

    template_name = "communities/parts/long_select.html"


class CommunityForm(EditForm):
    name = forms.CharField(label=_("Name"), max_length=NAME_LENGTH)
    slug = forms.SlugField(
        label=_("Address"),
        max_length=SLUG_LENGTH,
        help_text=_("The community’s part of every link. Changing it breaks old links, API clients and bookmarks."),
    )
    description = forms.CharField(
        label=_("Description"), max_length=500, required=False, widget=forms.Textarea({"rows": 2})
    )
    timezone = forms.ChoiceField(
        label=_("Time zone"),
        choices=lambda: [(name, name.replace("_", " ")) for name in timezone_names()],
        initial="UTC",
        widget=LongSelect,
        help_text=_("Dates are shown and typed in it."),
    )
    is_public = forms.BooleanField(
        label=_("Public"),
        required=False,
        help_text=_("Anyone can read the boards, matches and players’ names. Otherwise only members can."),
    )


class FoundingForm(CommunityForm):
    slug = forms.SlugField(
        label=_("Address"),
        max_length=SLUG_LENGTH,
        required=False,
        help_text=_("The community’s part of every link. Leave it empty to have one made from the name."),
    )


class TypedConfirmationForm(forms.Form):
    """For what cannot be undone."""

    confirmation = forms.CharField(widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none"}))

    def __init__(self, data: Any, expected: str) -> None:
        super().__init__(data)
        self.expected = expected
        self.fields["confirmation"].label = _("Type “%(text)s” to confirm") % {"text": expected}

    def clean_confirmation(self) -> str:
        if name_key(self.cleaned_data["confirmation"]) != name_key(self.expected):
            raise ValidationError(_("That does not match."))
        return self.expected


class RoleForm(EditForm):
    role = forms.TypedChoiceField(label=_("Role"), choices=ROLE_CHOICES, coerce=int, initial=Role.MEMBER.value)


class InvitationForm(RoleForm):
    days = forms.TypedChoiceField(
        label=_("Works for"),
        choices=[(1, _("A day")), (USUAL_DAYS, _("A week")), (30, _("A month")), (365, _("A year"))],
        coerce=int,
        initial=USUAL_DAYS,
    )
    max_uses = forms.IntegerField(
        label=_("How many people"),
        min_value=1,
        required=False,
        help_text=_("Leave it empty for any number. A link that makes an admin works once."),
    )
    skips_approval = forms.BooleanField(
        label=_("Let them pick their player without approval"),
        required=False,
        help_text=_("Handy when the whole club signs up on one evening."),
    )


class ShareLinkForm(forms.Form):
    label = forms.CharField(
        label=_("Who or what is it for?"), max_length=NAME_LENGTH, help_text=_("For example: the hall’s projector.")
    )


class NameForm(forms.Form):
    name = forms.CharField(label=pgettext_lazy("person", "Name"), max_length=NAME_LENGTH)


class RenameForm(EditMixin, NameForm):
    pass


class PlayerForm(RenameForm):
    external_id = forms.CharField(
        label=_("Outside id"), required=False, help_text=_("How a game server or another app knows this player.")
    )
    retired = forms.BooleanField(
        label=_("Retired"), required=False, help_text=_("Still rated, but off the boards and pickers.")
    )


class GameForm(EditForm):
    name = forms.CharField(label=_("Name"), max_length=NAME_LENGTH)
    low_wins = forms.BooleanField(
        label=_("The lowest score wins"),
        required=False,
        help_text=_("Changing this rates every match of the game again."),
    )


class SearchForm(forms.Form):
    q = forms.CharField(label=_("Search by name"), required=False, widget=forms.SearchInput)

    def narrow(self, rows: QuerySet, key: str = "name_key", order: str = "sort_key") -> QuerySet:
        if not self.is_valid():
            return rows.none().order_by(order)
        return rows.filter(**{f"{key}__contains": name_key(self.cleaned_data["q"])}).order_by(order, "id")


class ChoiceForm(forms.Form):
    """One row out of too many to list, sent by the button or link that was pressed."""

    def __init__(self, data: Any, rows: QuerySet) -> None:
        super().__init__(data)
        self.fields["choice"] = forms.ModelChoiceField(rows)

    @property
    def chosen(self) -> Any:
        return self.cleaned_data["choice"] if self.is_valid() else None
