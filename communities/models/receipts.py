from django.db import models
from django.utils import timezone

from communities.models.community import Community


class Receipt(models.Model):
    """The first answer to a request that may be sent again."""

    community = models.ForeignKey(Community, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=64)
    request_digest = models.CharField(max_length=64)
    answer = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["community", "key"], name="receipt_key_unique")]

    def __str__(self) -> str:
        return self.key
