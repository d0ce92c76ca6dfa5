from django.db import models
from django.db.models import Q
from django.utils import timezone

from communities.models import Community


class Job(models.Model):
    """Background work. The row is the truth; a Celery message is only a hint to look at it."""

    community = models.ForeignKey(Community, models.CASCADE, null=True, related_name="jobs")  # mail has none
    function = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)
    progress = models.FloatField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    leased_until = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    result = models.JSONField(null=True)
    failed = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["id"], condition=Q(finished_at=None), name="unfinished_jobs")]

    def __str__(self) -> str:
        return self.function
