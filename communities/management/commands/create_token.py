from typing import Any

from django.core.management.base import CommandParser

from communities.models import Role
from communities.permissions import Actor
from communities.tokens import BOT_ROLES, create_bot_token
from config.commands import SiteCommand


class Command(SiteCommand):
    help = "Print a new API token for a community. It belongs to no person."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("community", help="The community's slug.")
        parser.add_argument(
            "--role",
            required=True,
            choices=[role.name.lower() for role in BOT_ROLES],
            help="A member reads, a scorer also records and corrects, an admin also configures.",
        )
        parser.add_argument("--name", default="Command line", help="What the audit log and the tokens page call it.")

    def handle(self, *, community: str, role: str, name: str, **_: Any) -> None:
        operator = Actor.operator(self.community(community))
        _token, secret = create_bot_token(operator, name, Role[role.upper()])
        self.stdout.write(secret)
