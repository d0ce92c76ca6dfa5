from django.db import models


class KeyFingerprint(models.Model):
    """One row: a digest of the secret key that every machine on this database must have."""

    digest = models.CharField(max_length=64)

    def __str__(self) -> str:
        return self.digest
