from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils import timezone

from communities.models.community import Community


class AuditEntry(models.Model):
    """Who changed what. Players appear by id, so a rename or anonymising needs no rewrite of matches."""

    community = models.ForeignKey(Community, models.CASCADE, related_name="audit_entries")
    at = models.DateTimeField(default=timezone.now)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    bot = models.CharField(max_length=120, blank=True, help_text="The token's name, when no person acted.")
    subject = models.CharField(max_length=20, help_text="match, player, arena …")
    subject_id = models.BigIntegerField(null=True, blank=True)
    verb = models.CharField(max_length=20, help_text="created, changed, deleted …")
    before = models.JSONField(null=True, blank=True, encoder=DjangoJSONEncoder)
    after = models.JSONField(null=True, blank=True, encoder=DjangoJSONEncoder)

    class Meta:
        verbose_name_plural = "audit entries"
        indexes = [
            models.Index(fields=["subject_id", "subject"], name="audit_by_subject"),
            models.Index(fields=["community"], condition=~models.Q(subject="match"), name="audit_besides_matches"),
        ]

    def __str__(self) -> str:
        return f"{self.subject} {self.subject_id} {self.verb}"
