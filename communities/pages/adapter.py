"""What this site changes in django-allauth: sign-up by invitation, usernames in any script, and optional mail."""

from typing import Any

from allauth.account import forms
from allauth.account.adapter import DefaultAccountAdapter
from allauth.core.exceptions import ImmediateHttpResponse
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from communities.invitations import accept_invitation
from communities.models import User
from communities.models.invitations import Invitation
from communities.models.users import user_named
from communities.names import name_key


def held_invitation(request: HttpRequest) -> Invitation | None:
    """The one at whose address the visitor is signing up. Each tab thus has its own."""
    return getattr(request, "invitation", None)


class SignupForm(forms.SignupForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].help_text = _("You sign in with it. Letters in any script, digits, and no spaces.")
        self.fields["password1"].help_text = _("At least 8 characters, and not a common one.")
        self.fields["email"].help_text = _("Used only to reset a forgotten password.")
        if not settings.MAIL_ENABLED:
            del self.fields["email"]
        self.fields["username"].widget.attrs["autocapitalize"] = "none"


class AccountAdapter(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return settings.SIGNUP_OPEN or held_invitation(request) is not None

    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        """The account and the use of its invitation stand or fall together, so a one-time link makes one account."""
        invitation = held_invitation(request)
        super().save_user(request, user, form, commit=False)  # hashing is slow, and must not hold the lock
        try:
            with transaction.atomic():
                user.save()
                if invitation:
                    accept_invitation(user, invitation)
        except (ValidationError, IntegrityError):
            # Someone else has just taken the invitation's last use, or the username.
            raise ImmediateHttpResponse(redirect(request.path)) from None
        return user

    def get_signup_redirect_url(self, request: Any) -> str:
        membership = request.user.memberships.first()
        return reverse("claim", args=[membership.community.slug]) if membership else reverse("found")

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account")

    def clean_username(self, username: str, shallow: bool = False) -> str:
        username = super().clean_username(User.normalize_username(username), shallow=True)
        if not name_key(username):
            raise ValidationError(_("Enter a name."))
        if not shallow and user_named(username):
            raise self.validation_error("username_taken")
        return username

    def authenticate(self, request: HttpRequest, **credentials: Any) -> User | None:
        if user := user_named(credentials.get("username", "")):
            credentials["username"] = user.username
        return super().authenticate(request, **credentials)

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: Any) -> str:
        """Guesses count against one password, so a new one lifts the lockout, however it was set."""
        user = user_named(credentials.get("username", ""))
        return (
            f"login:{user.pk}:{user.password}"
            if user
            else super()._get_login_attempts_cache_key(request, **credentials)
        )

    def send_mail(self, template_prefix: str, email: str, context: dict) -> None:
        if settings.MAIL_ENABLED:
            super().send_mail(template_prefix, email, context)
