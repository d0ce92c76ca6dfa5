"""The request rate: one counter for each caller and minute."""

import math
import time

from django.conf import settings
from django.core.cache import caches
from django.utils.translation import gettext as _

from communities.api.errors import Refusal

WINDOW_SECONDS = 60


def count_request(caller: str) -> None:
    allowed = settings.REST_FRAMEWORK["REQUESTS_PER_MINUTE"]
    if not allowed:
        return
    window, elapsed = divmod(time.time(), WINDOW_SECONDS)
    cache, key = caches["throttle"], f"api-rate:{caller}:{window:.0f}"
    try:
        count = cache.incr(key)
    except ValueError:
        cache.add(key, count := 1, WINDOW_SECONDS)
    if count > allowed:
        wait = math.ceil(WINDOW_SECONDS - elapsed)
        message = _("Too many requests: the limit is %(limit)d a minute.") % {"limit": allowed}
        raise Refusal(429, "throttled", message, {"Retry-After": str(wait)})
