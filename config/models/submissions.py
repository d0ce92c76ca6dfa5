from django.db import models
from django.utils import timezone


class Submission(models.Model):
    """The answer to the last form that was saved from one page. See `config.submissions`."""

    key = models.CharField(primary_key=True, max_length=64)
    page = models.CharField(max_length=64, db_index=True)
    encrypted_answer = models.BinaryField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.key
