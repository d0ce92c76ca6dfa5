"""Asks the real server and times it, or asks Django in this process and counts its SQL."""

import asyncio
import json
import re
import time
from collections import defaultdict
from collections.abc import Mapping
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlencode, urlsplit

from django.conf import settings
from django.db import connection
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.test.utils import CaptureQueriesContext
from django.urls import resolve

from communities.models import Role, User
from communities.tokens import create_personal_token

CSRF_SECRET = "b" * 32


def credentials(user: User) -> dict[str, str]:
    """Headers that sign a user in on pages and in the API."""
    browser = Client()
    browser.force_login(user)
    session = browser.cookies[settings.SESSION_COOKIE_NAME].value
    return {
        "Cookie": f"{settings.SESSION_COOKIE_NAME}={session}; {settings.CSRF_COOKIE_NAME}={CSRF_SECRET}",
        "X-CSRFToken": CSRF_SECRET,
        "Authorization": f"Bearer {create_personal_token(user.pk, 'Benchmark', Role.OWNER)[1]}",
    }


def name_of(method: str, url: str) -> str:
    route = re.sub(r"<\w+:(\w+)>", r"{\1}", resolve(urlsplit(url).path).route)
    return f"{method} /{route}".replace("/api/v1/communities/{slug}/", "api ").replace("/c/{slug}/", "page /")


class Visitor:
    """`samples` collects, by route, what each request cost."""

    def __init__(self, headers: Mapping[str, str]) -> None:
        self.headers = headers
        self.samples: dict[str, list[Any]] = defaultdict(list)

    def send(self, method: str, url: str, body: bytes, headers: Mapping[str, str]) -> tuple[int, bytes, float]:
        raise NotImplementedError

    def ask(self, method: str, url: str, data: Any = None, name: str = "") -> Any:
        if data and "file" in data:
            kind, body = MULTIPART_CONTENT, encode_multipart(BOUNDARY, data)
        elif url.startswith("/api/"):
            kind, body = "application/json", json.dumps(data).encode() if data is not None else b""
        else:
            kind, body = "application/x-www-form-urlencoded", urlencode(data or {}, doseq=True).encode()
        status, answer, cost = self.send(method, url, body, {**self.headers, "Content-Type": kind})
        if status >= 400:
            raise RuntimeError(f"{method} {url} answered {status}: {answer[:300]!r}")
        self.samples[name or name_of(method, url)].append(cost)
        return json.loads(answer) if answer.startswith(b'{"') and len(answer) < 1_000_000 else answer


class Timer(Visitor):
    def __init__(self, headers: Mapping[str, str], port: int) -> None:
        super().__init__(headers)
        self.server, self.last_used = HTTPConnection("127.0.0.1", port), 0.0

    def send(self, method: str, url: str, body: bytes, headers: Mapping[str, str]) -> tuple[int, bytes, float]:
        if time.perf_counter() - self.last_used > 5:
            self.server.close()  # The server may have dropped an idle connection.
            self.server.connect()
        start = time.perf_counter()
        self.server.request(method, url, body or None, headers)
        answer = self.server.getresponse()
        content = answer.read()
        self.last_used = time.perf_counter()
        return answer.status, content, self.last_used - start


class Counter(Visitor):
    def send(self, method: str, url: str, body: bytes, headers: Mapping[str, str]) -> tuple[int, bytes, float]:
        others = {name: value for name, value in headers.items() if name != "Content-Type"} | {"Host": "127.0.0.1"}
        with CaptureQueriesContext(connection) as statements:
            answer = Client().generic(method, url, body, headers["Content-Type"], headers=others)
            content = answer.getvalue()
        return answer.status_code, content, len(statements)


def requests_a_second(port: int, url: str, connections: int = 8, seconds: float = 3) -> float:
    """With a bare client, as it shares the cores with the server."""

    async def keep_asking() -> int:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        answered, end = 0, time.perf_counter() + seconds
        while time.perf_counter() < end:
            writer.write(f"GET {url} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())
            head = await reader.readuntil(b"\r\n\r\n")
            length = re.search(rb"content-length: (\d+)", head, re.IGNORECASE)
            if not (head.startswith(b"HTTP/1.1 200") and length):
                raise RuntimeError(f"{url} answered {head!r}")
            await reader.readexactly(int(length[1]))
            answered += 1
        writer.close()
        return answered

    async def together() -> int:
        return sum(await asyncio.gather(*(keep_asking() for _ in range(connections))))

    return asyncio.run(together()) / seconds
