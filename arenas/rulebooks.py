"""An arena's rules over time as a plain value, which can be changed, previewed and then stored."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from arenas.limits import check_version_count
from arenas.models import Arena, League, RuleVersion
from arenas.phrases import translated
from communities.times import in_range
from communities.writing import writing
from ratings.systems import DEFAULT_SYSTEM, SYSTEMS
from ratings.systems.leagues import TIERS, Thresholds
from ratings.systems.parameters import ParameterError
from ratings.systems.rules import Rules, declared_parameters

START_LEVEL = 1000
START_RATINGS: dict[str, int] = {Arena.Kind.GAME: 900, Arena.Kind.SEASON: START_LEVEL}
LEAGUES: dict[str, tuple[str, ...]] = {
    Arena.Kind.MAIN: TIERS,
    Arena.Kind.GAME: ("novice", "amateur"),
    Arena.Kind.CUSTOM: TIERS,
}


@dataclass(frozen=True)
class Version:
    effective_from: datetime | None
    parameters: dict[str, Any]  # every one, so that a later release's defaults change nothing
    leagues: list[str]


@dataclass(frozen=True)
class Rulebook:
    system: str
    versions: list[Version]

    def version_at(self, moment: datetime) -> Version:
        return [version for version in self.versions if (version.effective_from or moment) <= moment][-1]

    def versions_from(self, moment: datetime | None) -> list[Version]:
        """Those in force at the moment or later. With no moment, all."""
        return self.versions[self.versions.index(self.version_at(moment)) :] if moment else self.versions

    def without(self, effective_from: datetime) -> "Rulebook":
        return replace(self, versions=[each for each in self.versions if each.effective_from != effective_from])

    def as_json(self) -> dict[str, Any]:
        versions = [
            vars(version) | {"effective_from": version.effective_from and version.effective_from.isoformat()}
            for version in self.versions
        ]
        return {"system": self.system, "versions": versions}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Rulebook":
        versions = [
            Version(
                each["effective_from"] and datetime.fromisoformat(each["effective_from"]),
                each["parameters"],
                each["leagues"],
            )
            for each in stored["versions"]
        ]
        return cls(stored["system"], versions)


@dataclass(frozen=True)
class RuleChange:
    """What is left out stays as it is. With no `effective_from` it is for the whole history."""

    system: str | None = None
    parameters: Mapping[str, Any] = field(default_factory=dict)
    leagues: Collection[str] | None = None
    effective_from: datetime | None = None


def default_rulebook(kind: str, system: str = DEFAULT_SYSTEM) -> Rulebook:
    parameters = {name: parameter.default for name, parameter in declared_parameters(system).items()}
    if SYSTEMS[system].has_hidden_elo and kind in START_RATINGS:
        parameters["start_rating"] = START_RATINGS[kind]
    return Rulebook(system, [Version(None, parameters, list(LEAGUES.get(kind, ())))])


def rulebook_of(arena: Arena) -> Rulebook:
    stored = arena.versions.all()
    if "versions" not in getattr(arena, "_prefetched_objects_cache", ()):
        stored = stored.prefetch_related("leagues")
    versions = [
        Version(
            each.effective_from,
            each.parameters,
            _tiers(arena.kind, {league.tier for league in each.leagues.all()}),
        )
        for each in stored
    ]
    if not versions or versions[0].effective_from:
        versions = default_rulebook(arena.kind, arena.system).versions + versions
    return Rulebook(arena.system, versions)


def changed(rulebook: Rulebook, kind: str, change: RuleChange) -> Rulebook:
    """The rulebook after a change, or a `ValidationError` that names the field."""
    system = change.system or rulebook.system
    check_system(system)
    versions, since = rulebook.versions, change.effective_from
    if system != rulebook.system:
        latest, since = versions[-1], None
        thresholds = {name: value for name, value in latest.parameters.items() if name in Thresholds.declared()}
        versions = [
            replace(
                latest,
                effective_from=None,
                parameters=default_rulebook(kind, system).versions[0].parameters | thresholds,
            )
        ]
    elif since and all(version.effective_from != since for version in versions):
        since = in_range(since, "effective_from")
        earlier = [version for version in versions if (version.effective_from or since) <= since]
        versions = [*earlier, replace(earlier[-1], effective_from=since), *versions[len(earlier) :]]

    def with_change(version: Version) -> Version:
        if since and (version.effective_from is None or version.effective_from < since):
            return version
        leagues = version.leagues if change.leagues is None else change.leagues
        return checked(
            kind,
            system,
            Version(version.effective_from, version.parameters | dict(change.parameters), list(leagues)),
        )

    result = Rulebook(system, [with_change(version) for version in versions])
    is_idle = (
        since
        and result.without(since) == rulebook
        and result.version_at(since) == replace(rulebook.version_at(since), effective_from=since)
    )
    if is_idle:
        return rulebook
    if len(result.versions) > len(rulebook.versions):
        check_version_count(len(result.versions))
    return result


def reverted(rulebook: Rulebook, kind: str, effective_from: datetime) -> Rulebook:
    """Without a dated version. What it changed goes back in the later ones too, up to one that changed it again."""
    position = next((n for n, each in enumerate(rulebook.versions) if each.effective_from == effective_from), 0)
    if not position:
        return rulebook
    before, removed, *later = rulebook.versions[position - 1 :]
    versions, inherited, inherits_leagues = rulebook.versions[:position], before.parameters, True
    for version in later:
        inherited = {
            name: value
            for name, value in inherited.items()
            if version.parameters.get(name) == removed.parameters.get(name)
        }
        inherits_leagues = inherits_leagues and version.leagues == removed.leagues
        leagues = before.leagues if inherits_leagues else version.leagues
        restored = Version(version.effective_from, version.parameters | inherited, leagues)
        versions.append(checked(kind, rulebook.system, restored))
    return replace(rulebook, versions=versions)


def check_system(system: str) -> None:
    if system not in SYSTEMS:
        raise ValidationError({"system": _("Choose one of: %(choices)s.") % {"choices": ", ".join(SYSTEMS)}})


def checked(kind: str, system: str, version: Version) -> Version:
    errors = {
        f"parameters.{name}": _("%(system)s has no such parameter.") % {"system": system}
        for name in version.parameters.keys() - declared_parameters(system).keys()
    }
    if not set(version.leagues) <= set(TIERS):
        errors["leagues"] = _("Choose one of: %(choices)s.") % {"choices": ", ".join(TIERS)}
    elif kind == Arena.Kind.GAME and "top" in version.leagues:
        errors["leagues"] = _("A game's arena has no top league.")
    try:
        rules = Rules.build(system, version.parameters, version.leagues)
    except ParameterError as error:
        errors |= {f"parameters.{name}": translated(problem) for name, problem in error.problems.items()}
    if errors:
        raise ValidationError(errors)
    return Version(version.effective_from, rules.values(), _tiers(kind, version.leagues))


def store_rulebook(arena: Arena, rulebook: Rulebook, author_id: int | None = None) -> None:
    """Replace the arena's rules. A version that stays the same keeps its author and date."""
    with writing(arena.community_id):
        fresh = Arena.objects.get(pk=arena.pk)
        stored = rulebook_of(fresh)
        kept = [
            version for version in stored.versions if version in rulebook.versions and stored.system == rulebook.system
        ]
        for row in fresh.versions.all():
            if all(row.effective_from != version.effective_from for version in kept):
                row.delete()
        present = set(fresh.versions.values_list("effective_from", flat=True))
        for version in rulebook.versions:
            if version.effective_from not in present:
                add_version(fresh, version, author_id)
        if fresh.system != rulebook.system:
            fresh.system = rulebook.system
            fresh.save(update_fields=["system"])
        arena.refresh_from_db()


def add_version(arena: Arena, version: Version, author_id: int | None = None) -> None:
    row = RuleVersion.objects.create(
        arena=arena, effective_from=version.effective_from, parameters=version.parameters, author_id=author_id
    )
    League.objects.bulk_create(League(version=row, tier=tier) for tier in version.leagues)


def _tiers(kind: str, chosen: Collection[str]) -> list[str]:
    """Whoever is neither a novice nor at the top is an amateur, so any league implies that one."""
    allowed = LEAGUES[kind] if kind == Arena.Kind.GAME else TIERS
    return [tier for tier in allowed if tier in chosen or (chosen and tier == "amateur")]
