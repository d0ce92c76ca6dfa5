"""The `leaguehall` command."""

import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, execute_from_command_line
from django.db import DatabaseError

from config.processes import follow_parent

# Django's own commands that an operator may reach for first, on a new data folder.
NEED_TABLES = {"changepassword", "clearsessions", "createsuperuser", "dumpdata", "loaddata", "runserver", "shell"}


def main() -> None:
    follow_parent()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    try:
        django.setup()
        if NEED_TABLES.intersection(sys.argv[1:2]):
            from config.schema import require_current_schema

            require_current_schema()
        execute_from_command_line(["leaguehall", *sys.argv[1:]])
    except (ImproperlyConfigured, CommandError) as error:
        sys.exit(str(error))
    except DatabaseError as error:
        sys.exit(f"The database reports: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
