"""What every `leaguehall` command shares: a ready database, plain errors, look-ups and a progress bar."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, PermissionDenied, ValidationError
from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError

from arenas.models import Arena
from communities.models import Community
from config.logs import database_trouble
from config.schema import require_current_schema
from ratings.jobs import Report, ignore_progress


class SiteCommand(BaseCommand):
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {"--version", "--verbosity", "--settings", "--pythonpath", "--force-color"}
    needs_current_schema = True

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            if self.needs_current_schema:
                require_current_schema()
            return super().execute(*args, **options)
        except ValidationError as error:
            raise CommandError(_plainly(error)) from error
        except BrokenPipeError:
            # The reader has seen enough, as in `leaguehall export … | head`.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1)
        except PermissionDenied as error:
            raise CommandError(str(error)) from error
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}." if error.filename else str(error)) from error
        except DatabaseError as error:
            raise CommandError(database_trouble(error)) from error

    def community(self, slug: str) -> Community:
        if community := Community.objects.filter(slug=slug).first():
            return community
        raise CommandError(f"There is no community “{slug}”.")

    def communities(self, slug: str | None) -> list[Community]:
        """The one named, or all."""
        return [self.community(slug)] if slug else list(Community.objects.order_by("slug"))

    def arena(self, community: Community, slug: str) -> Arena:
        if arena := community.arenas.filter(slug=slug).first():
            return arena
        known = ", ".join(community.arenas.order_by("id").values_list("slug", flat=True))
        raise CommandError(f"“{community.slug}” has no arena “{slug}”. It has: {known}.")

    @contextmanager
    def progress(self, description: str) -> Iterator[Report]:
        """A bar on standard error, if that is a terminal."""
        if not self.stderr.isatty():
            yield ignore_progress
            return
        from rich.console import Console  # slow to import, and scripts never need it
        from rich.markup import escape
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(escape(description), total=1)
            yield lambda fraction: bar.update(task, completed=fraction)


def _plainly(error: ValidationError) -> str:
    by_field = error.message_dict if hasattr(error, "error_dict") else {NON_FIELD_ERRORS: error.messages}
    return "\n".join(
        message if field == NON_FIELD_ERRORS else f"{field}: {message}"
        for field, messages in by_field.items()
        for message in messages
    )
