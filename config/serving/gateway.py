"""Runs Django's WSGI handler under an ASGI server, in a fixed number of threads that never wait for long.

All waiting is done on the event loop: for a request's body, for the write lock, for a job, and for a client to read.
Each thread keeps one database connection for good, so the number of threads is the ceiling on those too.
Django's own ASGI handler takes a new thread, and so a new connection, for every request.
"""

import asyncio
import io
import re
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from tempfile import SpooledTemporaryFile
from typing import IO, Any, TypeVar
from weakref import WeakValueDictionary

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections

from communities.locks import is_locked, set_lock_timeout
from config.middleware import BODY_STALLED
from config.serving.bodies import Receive, max_body_bytes, receive_body
from config.serving.environ import Environ, environ_of

T = TypeVar("T")
Send = Callable[[dict[str, Any]], Awaitable[None]]

MAX_THREADS = 16
MAX_WRITING_THREADS = 8  # the others stay free for reading
LOCK_TIMEOUT_SECONDS = 0.1  # in a thread: enough for a few ordinary writes to finish
MAX_LOCK_WAIT_SECONDS = 10
MAX_JOB_WAIT_SECONDS = 55  # many proxies give up at 60
JOB_POLL_SECONDS = 1
MAX_PAUSE_SECONDS = 300  # of a download
CHUNK_BYTES = 128 * 1024
COMMUNITY_PATH = re.compile(r"/(?:c|api/v1/communities)/([-\w]+)/", re.ASCII)


@dataclass
class Answer:
    response: Any
    start: dict[str, Any]
    body: bytes = b""
    chunks: Iterator[bytes] | None = None  # of a long file, in place of `body`

    @property
    def met_lock(self) -> bool:
        return getattr(self.response, "can_run_again", False)

    @property
    def awaits_job(self) -> bool:
        return getattr(self.response, "awaits_job", False)


class WriteQueue(asyncio.Lock):
    """First come, first served. It exists while any request is in it."""

    def __init__(self) -> None:
        super().__init__()
        self.paths: set[str] = set()

    def is_for(self, method: str, path: str) -> bool:
        """Whether a new request is known to need the lock too. Some POSTs only read, and those must not wait."""
        return method in ("PATCH", "DELETE") or (method == "POST" and path in self.paths)


class Gateway:
    def __init__(self, handler: WSGIHandler) -> None:
        self.handler = handler
        self.threads = ThreadPoolExecutor(MAX_THREADS, initializer=set_lock_timeout, initargs=(LOCK_TIMEOUT_SECONDS,))
        self.writers = asyncio.Semaphore(MAX_WRITING_THREADS)
        self.queues: WeakValueDictionary[str, WriteQueue] = WeakValueDictionary()  # by community

    async def __call__(self, scope: dict[str, Any], receive: Receive, send: Send) -> None:
        environ = environ_of(scope)
        with suppress(ConnectionError):
            if environ["REQUEST_METHOD"] in ("GET", "HEAD"):
                answer = await self._run_when_unlocked(environ | {"CONTENT_LENGTH": "0"}, io.BytesIO())
            else:
                with SpooledTemporaryFile(CHUNK_BYTES, dir=str(settings.DATA_DIR)) as body:
                    answer = await self._receive(environ, receive, body) or await self._run_until_done(environ, body)
            await self._send(answer, send)

    async def _receive(self, environ: Environ, receive: Receive, body: IO[bytes]) -> Answer | None:
        """Read the whole body, or stop early and return the refusal."""
        size, limit = int(environ.get("CONTENT_LENGTH", 0)), max_body_bytes(environ)
        usual_limit = min(limit, settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
        try:
            is_whole = size <= usual_limit and await receive_body(receive, body, usual_limit)
            if not is_whole and size <= limit and limit > usual_limit:
                # Only who may open the list of imports may fill the disk with one.
                probe = await self._run(environ | {"REQUEST_METHOD": "GET", "CONTENT_LENGTH": "0"}, io.BytesIO())
                if probe.start["status"] != HTTPStatus.OK:
                    return probe
                await receive_body(receive, body, limit)
        except TimeoutError:
            environ[BODY_STALLED] = True
        environ["CONTENT_LENGTH"] = str(max(size, body.tell()))  # a chunked body declares none
        return None

    async def _run_until_done(self, environ: Environ, body: IO[bytes]) -> Answer:
        """A request whose answer a job is still working out is asked again."""
        now = asyncio.get_running_loop().time
        deadline = now() + MAX_JOB_WAIT_SECONDS
        while (answer := await self._run_when_unlocked(environ, body)).awaits_job and now() < deadline:
            await asyncio.sleep(JOB_POLL_SECONDS)
        return answer

    async def _run_when_unlocked(self, environ: Environ, body: IO[bytes]) -> Answer:
        """Requests that met a held lock queue by community, and only the first in a queue tries it."""
        deadline = asyncio.get_running_loop().time() + MAX_LOCK_WAIT_SECONDS
        method, path = environ["REQUEST_METHOD"], environ["PATH_INFO"]
        slug = found[1] if (found := COMMUNITY_PATH.match(path)) else ""
        answer = None
        if not (slug in self.queues and self.queues[slug].is_for(method, path)):
            answer = await self._run(environ, body)
            if not answer.met_lock:
                return answer
        queue = self.queues.setdefault(slug, WriteQueue())
        queue.paths.add(path)
        with suppress(TimeoutError):
            async with asyncio.timeout_at(deadline) as waiting, queue:
                while True:
                    while answer and await self._is_locked(slug):
                        await asyncio.sleep(LOCK_TIMEOUT_SECONDS / 2)
                    waiting.reschedule(None)  # a request that has begun may commit, so its answer is awaited
                    answer = await self._run(environ, body)
                    if not answer.met_lock:
                        return answer
                    waiting.reschedule(deadline)
        # The lock may be free, and those ahead only slow, as when each checks a password.
        return answer if answer and await self._is_locked(slug) else await self._run(environ, body)

    async def _is_locked(self, slug: str) -> bool:
        """Cheaper than running a request to find out, and it uses up none of its rate limits."""

        def look() -> bool:
            close_old_connections()  # as before a request
            return is_locked(slug)

        async with self.writers:
            return await self._in_thread(look)

    async def _run(self, environ: Environ, body: IO[bytes]) -> Answer:
        body.seek(0)
        environ = environ | {"wsgi.input": body}
        if environ["REQUEST_METHOD"] in ("GET", "HEAD"):
            return await self._in_thread(self._handle, environ)
        async with self.writers:
            return await self._in_thread(self._handle, environ)

    def _handle(self, environ: Environ) -> Answer:
        start: dict[str, Any] = {"type": "http.response.start"}

        def start_response(status: str, headers: list[tuple[str, str]]) -> None:
            start["status"] = int(status[:3])
            start["headers"] = [(name.encode(), value.strip().encode("latin-1")) for name, value in headers]

        response: Any = self.handler(environ, start_response)  # type: ignore[arg-type]
        response.block_size = CHUNK_BYTES
        if response.streaming and int(response.get("Content-Length", CHUNK_BYTES)) >= CHUNK_BYTES:
            return Answer(response, start, chunks=iter(response))
        try:
            return Answer(response, start, b"".join(response))
        finally:
            response.close()

    async def _send(self, answer: Answer, send: Send) -> None:
        if answer.chunks is None:
            await send(answer.start)
            await send({"type": "http.response.body", "body": answer.body})
            return
        try:
            await send(answer.start)
            while chunk := await self._in_thread(next, answer.chunks, b""):
                async with asyncio.timeout(MAX_PAUSE_SECONDS):
                    await send({"type": "http.response.body", "body": chunk, "more_body": True})
            await send({"type": "http.response.body"})
        except OSError:
            pass  # The client has left or paused for too long, or the file was dropped. The server hangs up.
        finally:
            await self._in_thread(answer.response.close)

    def _in_thread(self, function: Callable[..., T], *arguments: Any) -> Awaitable[T]:
        return asyncio.get_running_loop().run_in_executor(self.threads, function, *arguments)
