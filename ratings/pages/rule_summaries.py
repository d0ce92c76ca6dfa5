"""Differences between rules, in words."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _

from arenas.models import League
from arenas.rulebooks import Rulebook, Version
from ratings.systems import SYSTEMS
from ratings.systems.rules import declared_parameters


@dataclass
class Difference:
    label: str
    before: str
    after: str
    since: datetime | None = None


def differences(old: Rulebook, new: Rulebook) -> list[Difference]:
    """Each is listed at the first moment at which it holds."""
    if old.system != new.system:
        return [Difference(_("Rating system"), _(SYSTEMS[old.system].title), _(SYSTEMS[new.system].title))]
    moments = sorted({each.effective_from for each in old.versions + new.versions if each.effective_from})
    found: dict[tuple[str, str, str], Difference] = {}
    for since in (None, *moments):
        for each in version_differences(new.system, _version(old, since), _version(new, since)):
            each.since = since
            found.setdefault((each.label, each.before, each.after), each)
    return list(found.values())


def version_differences(system: str, old: Version, new: Version) -> list[Difference]:
    before, after = values_in_words(system, old), values_in_words(system, new)
    return [
        Difference(label, before[name][1], text) for name, (label, text) in after.items() if before[name][1] != text
    ]


def _version(rulebook: Rulebook, since: datetime | None) -> Version:
    return rulebook.version_at(since) if since else rulebook.versions[0]


def values_in_words(system: str, version: Version) -> dict[str, tuple[str, str]]:
    """The label and the value of each parameter, and of the leagues, by name."""
    words = {}
    for name, parameter in declared_parameters(system).items():
        value: Any = version.parameters.get(name, parameter.default)
        words[name] = _(parameter.label), _(parameter.choices[value]) if parameter.choices else f"{value:.10g}"
    words["leagues"] = _("Leagues"), ", ".join(str(League.Tier(tier).label) for tier in version.leagues) or _("None")
    return words
