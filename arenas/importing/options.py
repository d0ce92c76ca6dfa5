"""Checking the options of an import, whether they come from the command, the site or the API."""

import json
import re

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from arenas.readers.dates import default_date
from arenas.readers.headers import ROLES, is_role
from arenas.readers.records import Options, UnreadableError
from communities.models.community import validate_timezone
from communities.names import clean_name

LONGEST_OPTIONS = 500_000  # characters


def check_options(options: Options) -> None:
    stored = json.dumps(vars(options), ensure_ascii=False)
    if len(stored) > LONGEST_OPTIONS or re.search(r"\\u0000|[\ud800-\udfff]", stored):
        raise ValidationError({"options": _("The options are too long, or contain control characters.")})
    if options.game:
        clean_name(options.game, "game")
    for field in "same_players", "same_games":
        for meant in getattr(options, field).values():
            clean_name(meant, field)
    if unknown := [role for role in options.roles.values() if not is_role(role)]:
        roles = ", ".join([*ROLES, "player1", "score1", "place1", "player2 …"])
        message = _("There is no role “%(role)s”. Choose one of: %(roles)s.")
        raise ValidationError({"roles": message % {"role": unknown[0], "roles": roles}})
    try:
        validate_timezone(options.timezone or "UTC")
    except ValidationError as error:
        raise ValidationError({"timezone": error.messages}) from None
    try:
        b"a".decode(options.encoding or "utf-8", "ignore")
    except (LookupError, ValueError):
        raise ValidationError({"encoding": _("Unknown encoding. Use a name such as windows-1251.")}) from None
    try:
        if options.date:
            default_date(options)
    except UnreadableError:
        raise ValidationError({"date": _("This is not a date. Write it like 2026-03-01.")}) from None
