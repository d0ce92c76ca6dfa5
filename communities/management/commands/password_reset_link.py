from argparse import ArgumentParser
from typing import Any

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.core.management.base import CommandError
from django.urls import reverse

from communities.models.users import user_named
from communities.pages.links import full_url
from config.commands import SiteCommand


class Command(SiteCommand):
    help = "Print a one-time link, good for three days, with which a user chooses a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", metavar="USER")

    def handle(self, username: str, **options: Any) -> None:
        user = user_named(username)
        if user is None:
            raise CommandError(f"There is no user “{username}”.")
        parts = {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
        self.stdout.write(full_url(reverse("account_reset_password_from_key", kwargs=parts)))
