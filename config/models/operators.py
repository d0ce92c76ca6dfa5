from django.db import models
from django.utils import timezone


class OperatorLink(models.Model):
    """A link that makes the first operator. Using one deletes them all."""

    digest = models.CharField(primary_key=True, max_length=64)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Link of {self.created_at:%Y-%m-%d %H:%M}"
