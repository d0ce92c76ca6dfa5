"""What people have done since an import to the things that it brought. Undoing the import leaves that."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from arenas.models import Adjustment, Arena, Game, Match, RuleVersion
from arenas.models.imports import Fingerprint, Import
from communities.database import id_list
from communities.models import AuditEntry, Player


def among(ids: Iterable[int | None]) -> RawSQL:
    """For `__in`, with any number of ids. 0 is none, and keeps an empty list from being NULL under NOT."""
    return RawSQL(id_list([0, *filter(None, ids)])[1:-1], ())


class LaterWork:
    """Read from the audit log, and from the rows that have been attached to the import's own."""

    def __init__(self, batch: Import) -> None:
        self.batch, self.community = batch, batch.community
        log = self.community.audit_entries
        made = log.filter(subject="import", subject_id=batch.pk, verb="imported").first()
        self._made_at = made.at if made else batch.at
        self._later = log.filter(id__gt=made.pk) if made else log.filter(at__gt=batch.at)
        self._earlier = log.filter(at__lt=batch.at)

    def created(self, kind: str) -> RawSQL:
        return among(self.batch.created.get(kind, ()))

    def logged(self, subject: str, *verbs: str) -> QuerySet[AuditEntry, Any]:
        """The ids of the subjects that the log has named since."""
        entries = self._later.filter(subject=subject, subject_id__isnull=False)
        return (entries.filter(verb__in=verbs) if verbs else entries).values("subject_id")

    @property
    def is_archive(self) -> bool:
        return "main_rules" in self.batch.created

    @property
    def own_matches(self) -> QuerySet[Match]:
        """Those that it added, and those that it took over when the import that added them was undone."""
        # The import held the lock, so the community has no other match in this range.
        added = Q(id__range=self.batch.created.get("matches", (0, 0)))
        return self.community.matches.filter(added | Q(id__in=self.created("adopted_matches")))

    @cached_property
    def own_arenas(self) -> QuerySet[Arena]:
        """An archive's, and the seasons that have followed its own by themselves."""
        arenas = self.community.arenas
        seasons = arenas.filter(kind=Arena.Kind.SEASON).exclude(series_starts_at=None)
        series = {(each.series_name or each.name, each.series_starts_at) for each in seasons.filter(self._restored)}
        later = seasons.filter(id__gt=max(self.batch.created.get("arenas") or [0]))
        followers = [each.pk for each in later if (each.series_name, each.series_starts_at) in series]
        return arenas.filter(self._restored | Q(id__in=among(followers)), game=None)

    @cached_property
    def corrected_ids(self) -> set[int]:
        """Of any matches, whoever brought them."""
        ids = set(self.logged("match", "changed").values_list("subject_id", flat=True))
        if not self.is_archive:  # whose flags tell of corrections made before it was written
            ids.update(self.batch.fingerprints.filter(corrected=True).values_list("match", flat=True))
        return set(filter(None, ids))

    @cached_property
    def matches(self) -> QuerySet[Match]:
        """Those that were corrected, and those of a tournament that stays."""
        tournaments = self.community.tournaments.filter(arena__in=self.arenas)
        stay = Q(id__in=among(self.corrected_ids)) | Q(tournament__in=among(each.pk for each in tournaments))
        return self.own_matches.filter(stay).select_related("game").order_by("id")

    @cached_property
    def next_updates(self) -> dict[int, Fingerprint]:
        """By match, the first update that a later import has made."""
        updates = Fingerprint.objects.filter(batch__in=self.logged("import", "imported"), replaced__isnull=False)
        return {each.match_id: each for each in updates.order_by("-id") if each.match_id}

    @property
    def unwanted_matches(self) -> QuerySet[Match]:
        return self.own_matches.exclude(id__in=among([*self.kept_match_ids, *self.next_updates]))

    @cached_property
    def kept_match_ids(self) -> set[int]:
        return set(self.matches.values_list("id", flat=True))

    @cached_property
    def arenas(self) -> list[Arena]:
        untouched = self.own_matches.exclude(id__in=among(self.corrected_ids))
        played_on = self.community.matches.exclude(tournament=None).exclude(id__in=untouched).values("tournament")
        in_use = Q(tournament__in=played_on) | Q(tournament__in=self.logged("tournament"))
        return list(self.own_arenas.filter(in_use | Q(id__in=self._edited_arenas)).order_by("id"))

    @cached_property
    def games(self) -> list[Game]:
        edited = Q(id__in=self.logged("game")) | Q(arena__in=self._edited_arenas)
        return list(self.community.games.filter(edited, id__in=self.created("games")).order_by("id"))

    @cached_property
    def players(self) -> list[Player]:
        players = self.community.players.filter(id__in=self.created("players"))
        return list(players.filter(id__in=self.logged("player")).order_by("id"))

    @cached_property
    def has_main_rules(self) -> bool:
        """Whether the rules that an archive gave the main arena have been changed."""
        ruled = Q(id__in=self.logged("arena", "rules changed")) | Q(versions__created_at__gt=self._made_at)
        return self.is_archive and self.community.arenas.filter(ruled, kind=Arena.Kind.MAIN).exists()

    @property
    def own_adjustments(self) -> QuerySet[Adjustment]:
        adjustments = Adjustment.objects.filter(arena__community=self.community, id__in=self.created("adjustments"))
        return adjustments.exclude(id__in=self.logged("adjustment", "changed"))

    @cached_property
    def former_values(self) -> dict[tuple[str, int], dict[str, Any]]:
        """What the import overwrote in the settings and in players who were there, unless it was changed again."""
        former: dict[tuple[str, int], dict[str, Any]] = defaultdict(dict)
        for entry in self.community.audit_entries.filter(id__in=self.created("changes")):
            former[entry.subject, entry.subject_id or 0] |= entry.before or {}
        if self._kept_no_settings and self._earlier_timezone:
            former["community", self.community.pk] = {"timezone": self._earlier_timezone}
        for entry in self._later.filter(subject__in={subject for subject, _id in former}, verb="changed"):
            for name in entry.after or ():
                former.get((entry.subject, entry.subject_id or 0), {}).pop(name, None)
        return {subject: values for subject, values in former.items() if values}

    @property
    def is_timezone_unknown(self) -> bool:
        return self._kept_no_settings and not self._earlier_timezone

    @property
    def _kept_no_settings(self) -> bool:
        """Release 1.0.0 did not note what an archive replaced."""
        return self.is_archive and "changes" not in self.batch.created

    @cached_property
    def _earlier_timezone(self) -> str | None:
        entry = self._earlier.filter(subject="community", after__has_key="timezone").order_by("id").last()
        return entry.after["timezone"] if entry else None

    @property
    def _restored(self) -> Q:
        return Q(id__in=self.created("arenas"))

    @cached_property
    def _edited_arenas(self) -> RawSQL:
        adjusted = Adjustment.objects.filter(arena__community=self.community).exclude(id__in=self.own_adjustments)
        # A season that opens by itself gets versions that nobody wrote.
        written = Q(author__isnull=False) | ~Q(arena__kind=Arena.Kind.SEASON)
        ruled = RuleVersion.objects.filter(written, arena__community=self.community, created_at__gt=self._made_at)
        return among(
            {
                *self.logged("arena").values_list("subject_id", flat=True),
                *adjusted.values_list("arena", flat=True),
                *ruled.values_list("arena", flat=True),
            }
        )
