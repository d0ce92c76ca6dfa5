"""Comparing our ETags with those that clients send back."""

import re

from django.utils.http import parse_etags

# A proxy that compresses an answer marks its tag as weak (nginx), or appends the encoding (Caddy, Apache).
PROXY_MARKS = re.compile(r'^W/|-(?:gzip|zstd|br|deflate)(?="$)')


def etag_matches(header: str, etag: str) -> bool:
    """Whether an `If-Match` or `If-None-Match` header names this tag."""
    return any(PROXY_MARKS.sub("", tag) in ("*", etag) for tag in parse_etags(header))
