from argparse import ArgumentParser
from typing import Any

from communities.invitations import create_owner_link
from communities.pages.links import full_url
from communities.permissions import Actor
from config.commands import SiteCommand


class Command(SiteCommand):
    help = "Print a one-time link that makes its user the community's owner. The present owner becomes an admin."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("community", metavar="COMMUNITY")

    def handle(self, community: str, **options: Any) -> None:
        invitation = create_owner_link(Actor.operator(self.community(community)))
        self.stdout.write(full_url(invitation.get_absolute_url()))
