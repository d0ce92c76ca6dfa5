from typing import Any

from django.core.management.base import CommandError
from django.db import transaction

from communities.models import Community
from config.commands import SiteCommand
from ratings.demo import load_demo


class Command(SiteCommand):
    help = "Add the public, made-up community `demo`."

    def handle(self, *args: Any, **options: Any) -> None:
        if Community.objects.filter(slug="demo").exists():
            raise CommandError("There is already a community “demo”.")
        with transaction.atomic():
            community = load_demo()
        self.stdout.write(f"Loaded the community “demo” with {community.matches.count():,} matches.")
