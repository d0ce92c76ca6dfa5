from typing import Any

from communities.invitations import create_founder_link
from communities.pages.links import full_url
from config.commands import SiteCommand


class Command(SiteCommand):
    help = "Print a one-time link with which someone signs up and founds a community, while sign-up is closed."

    def handle(self, **options: Any) -> None:
        self.stdout.write(full_url(create_founder_link().get_absolute_url()))
