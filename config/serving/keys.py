from django.core.management import CommandError
from django.db import connection
from django.utils.crypto import salted_hmac

from config.models import KeyFingerprint


def require_shared_key(*, adopt: bool = False) -> None:
    """Refuse to serve with another key than the database's other machines, which would reject each other's logins."""
    if connection.vendor == "sqlite":
        return
    digest = salted_hmac("leaguehall.fingerprint", "", algorithm="sha256").hexdigest()
    if adopt:
        KeyFingerprint.objects.update(digest=digest)
    if KeyFingerprint.objects.get_or_create(pk=1, defaults={"digest": digest})[0].digest != digest:
        raise CommandError(
            "This database is in use with another secret key. Set LEAGUEHALL_SECRET_KEY to that one: it is in the "
            "file secret_key in the first machine's data folder. To change the key, which logs everyone out, "
            "run `leaguehall up --new-key`."
        )
