"""The `leaguehall` command."""

import logging
import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, execute_from_command_line, get_commands, load_command_class
from django.db import DatabaseError

from config import __version__
from config.logs import database_trouble
from config.processes import follow_parent, loading_for_good

# Django's own commands that an operator may reach for first, on a new data folder.
NEED_TABLES = {"changepassword", "clearsessions", "createsuperuser", "dumpdata", "loaddata", "runserver", "shell"}
OWN_APPS = {"config", "communities", "arenas", "ratings"}
SERVICES = {"up", "worker", "beat", "run_job", "runserver"}


def main() -> None:
    follow_parent()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    command = sys.argv[1] if sys.argv[1:] else "help"
    if command in {"version", "--version"}:
        print(__version__)
        return
    try:
        with loading_for_good():
            django.setup()
        if command in {"help", "--help", "-h"} and not sys.argv[2:]:
            print(_overview())
            return
        if command not in SERVICES:
            _log_to_standard_error()
        if command in NEED_TABLES:
            from config.schema import require_current_schema

            require_current_schema()
        execute_from_command_line(["leaguehall", *sys.argv[1:]])
    except (ImproperlyConfigured, CommandError) as error:
        sys.exit(str(error))
    except DatabaseError as error:
        sys.exit(database_trouble(error))
    except KeyboardInterrupt:
        sys.exit(130)


def _overview() -> str:
    """The site's own commands, which Django would list bare among forty of its own."""
    own = {name: app for name, app in sorted(get_commands().items()) if app in OWN_APPS and name != "run_job"}
    lines = [f"  {name:<21}{load_command_class(app, name).help}" for name, app in own.items()]
    more = "`leaguehall help COMMAND` shows its options. Django's commands work too: `leaguehall help --commands`."
    return "\n".join(["Usage: leaguehall COMMAND …", "", *lines, "", more])


def _log_to_standard_error() -> None:
    """A command's standard output is its result, such as a token or a CSV file."""
    for handler in logging.root.handlers:
        if isinstance(handler, logging.StreamHandler):
            handler.setStream(sys.stderr)
