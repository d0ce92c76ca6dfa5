from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from arenas.models.matches import Match
from communities.models import Community


class Import(models.Model):
    """Files on their way in, and afterwards what they brought, so that it can be taken out again."""

    class State(models.TextChoices):
        READING = "reading", _("Being read")
        PREVIEW = "preview", _("Awaiting confirmation")
        RUNNING = "running", _("Being imported")
        DONE = "done", _("Imported")
        UNDONE = "undone", _("Undone")

    PENDING = (State.READING, State.PREVIEW, State.RUNNING)

    community = models.ForeignKey(Community, models.CASCADE, related_name="imports")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=10, choices=State)
    job_id = models.BigIntegerField(null=True, blank=True)
    # These three may hold names, and are emptied when a player is anonymised.
    title = models.CharField(max_length=200, blank=True)
    options = models.JSONField(default=dict, blank=True)
    details = models.JSONField(default=dict, blank=True)
    choices = models.JSONField(default=list, blank=True, help_text="How each sheet was read. It holds no names.")
    counts = models.JSONField(default=dict, blank=True)
    created = models.JSONField(default=dict, blank=True, help_text="The ids of what came with the matches, by kind.")

    def __str__(self) -> str:
        return self.title or f"#{self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("import-detail", args=[self.community.slug, self.pk])


class ImportFile(models.Model):
    """A part of a file, kept in the database, which web server and workers share, until it is imported or dropped."""

    batch = models.ForeignKey(Import, models.CASCADE, related_name="files")
    name = models.CharField(max_length=200)
    offset = models.PositiveIntegerField(default=0, help_text="Of this part in its file.")
    packed = models.BinaryField()

    def __str__(self) -> str:
        return self.name


class Fingerprint(models.Model):
    """A match as its file had it. It outlives the match, so that importing again brings no deleted match back."""

    batch = models.ForeignKey(Import, models.CASCADE, related_name="fingerprints")
    key = models.BigIntegerField()
    source = models.CharField(max_length=32)
    match = models.ForeignKey(
        Match, models.DO_NOTHING, null=True, db_constraint=False, db_index=False, related_name="+"
    )
    # The rest is for sources that identify their matches, and so can update them.
    version = models.BigIntegerField(null=True, blank=True)
    revised = models.CharField(max_length=32, blank=True)
    corrected = models.BooleanField(default=False, help_text="Changed on the site since, so no file may update it.")
    replaced = models.JSONField(null=True, help_text="The match before this import updated it.")

    class Meta:
        indexes = [models.Index(fields=["match"], condition=Q(version__isnull=False), name="updatable_fingerprints")]

    def __str__(self) -> str:
        return str(self.key)
