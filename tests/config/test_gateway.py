"""The queue for the write lock, with a stand-in for Django. tests/live/test_serving.py has the real thing."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from django.http import HttpResponse

from config.serving import gateway

PATIENCE = 30


class Site:
    """Each request's body is its name. `work(name)` runs in its thread, and returns False if it met the lock."""

    def __init__(self, work):
        self.work, self.gateway = work, gateway.Gateway(self.handle)

    def handle(self, environ, start_response):
        is_saved = self.work(environ["wsgi.input"].read().decode())
        response = HttpResponse(status=201 if is_saved else 503)
        response.can_run_again = not is_saved
        start_response(f"{response.status_code} ", [])
        return response

    async def post(self, name):
        async def receive():
            return {"type": "http.request", "body": name.encode()}

        sent = asyncio.Queue()
        scope = {"method": "POST", "path": "/c/club/record/", "query_string": b"", "http_version": "1.1"}
        scope |= {"server": ("site", 80), "client": ("phone", 1), "scheme": "http", "headers": []}
        await self.gateway(scope, receive, sent.put)
        return sent.get_nowait()["status"]


@pytest.mark.parametrize("is_lock_held", [True, False])
def test_a_slow_request_at_the_head_of_the_queue_keeps_nobody_past_the_deadline(monkeypatch, is_lock_held):
    has_begun, may_end, tries = Event(), Event(), []

    def work(name):
        tries.append(name)
        if name == "slow" and tries.count(name) == 2:
            has_begun.set()
            return may_end.wait(PATIENCE)
        return name == "next" and not is_lock_held

    async def both():
        slow = asyncio.create_task(site.post("slow"))
        await asyncio.to_thread(has_begun.wait, PATIENCE)
        status = await site.post("next")
        assert not slow.done()
        may_end.set()
        return await slow, status

    monkeypatch.setattr(gateway, "MAX_LOCK_WAIT_SECONDS", 2)
    monkeypatch.setattr(gateway, "is_locked", lambda _slug: is_lock_held and has_begun.is_set())
    monkeypatch.setattr(gateway, "close_old_connections", lambda: None)
    monkeypatch.setattr(HttpResponse, "close", lambda _self: None)
    site = Site(work)
    with ThreadPoolExecutor() as thread:  # Playwright may keep an event loop in this one
        assert thread.submit(asyncio.run, both()).result() == (201, 503 if is_lock_held else 201)
    assert tries == ["slow", "slow", "next"]
