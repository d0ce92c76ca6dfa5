"""How large and how slow a request's body may be, and receiving one without a thread."""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable
from typing import IO, Any

from django.conf import settings

from arenas.readers.limits import MAX_BYTES
from config.serving.environ import Environ

Receive = Callable[[], Awaitable[dict[str, Any]]]

UPLOAD_PATH = re.compile(r"/c/[^/]+/import/|/api/v1/communities/[^/]+/imports/")
MULTIPART_OVERHEAD = 1_000_000
MAX_FORM_BYTES = 1_000_000  # Python 3.11 takes up to 80 times as much memory to decode one
MAX_STALL_SECONDS = 20
MIN_BYTES_PER_SECOND = 2_000  # on average, so that a trickle ends too


def max_body_bytes(environ: Environ) -> int:
    if environ.get("CONTENT_TYPE", "").lower().partition(";")[0].strip() == "application/x-www-form-urlencoded":
        return MAX_FORM_BYTES
    is_upload = UPLOAD_PATH.fullmatch(environ["PATH_INFO"])
    return MAX_BYTES + MULTIPART_OVERHEAD if is_upload else settings.DATA_UPLOAD_MAX_MEMORY_SIZE


async def receive_body(receive: Receive, body: IO[bytes], limit: int) -> bool:
    """Add to `body` until it is whole, which gives True, or over the limit.

    Raises `TimeoutError` if it stalls, and `ConnectionError` if the client leaves.
    """
    began = time.monotonic()
    while body.tell() <= limit:
        ahead = body.tell() / MIN_BYTES_PER_SECOND - (time.monotonic() - began)
        async with asyncio.timeout(MAX_STALL_SECONDS + min(ahead, 0)):
            message = await receive()
        if message["type"] != "http.request":
            raise ConnectionAbortedError
        body.write(message.get("body", b""))
        if not message.get("more_body"):
            return body.tell() <= limit
    return False
