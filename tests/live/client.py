"""An API client that, like a phone on bad Wi-Fi, repeats a request until it has an answer."""

import csv
import io
import json
import secrets
import time
from datetime import UTC, datetime, timedelta
from urllib.parse import urljoin

import requests

from ratings.staleness import MAX_ENTRIES_AT_ONCE
from tests.live.servers import eventually
from tests.live.site import session

HOST = "Ada"
GUESTS = ["Борис", "Chen", "Dara", "Emeka"]
BEGINNING = datetime(2024, 1, 1, tzinfo=UTC)
LONG_HISTORY = MAX_ENTRIES_AT_ONCE // 4 + 500  # matches: a change to the oldest is left to the worker


def history(matches):
    """An hourly duel between the host and a guest."""
    for number in range(matches):
        at = (BEGINNING + timedelta(hours=number)).isoformat()
        yield f"old-{number},{at},{HOST},{number % 7}"
        yield f"old-{number},{at},{GUESTS[number % len(GUESTS)]},{number % 5}"


def references_in(site):
    return {row["match"] for row in csv.DictReader(io.StringIO(site.run("export", "club", "matches")))}


class Client:
    def __init__(self, site, token, slug="club"):
        self.base = f"{site.url}/api/v1/communities/{slug}/"
        self.session = session(Authorization=f"Bearer {token}")
        self.session.verify = site.authority
        self.repeats, self.refusals, self.seconds = 0, 0, []
        self.players = {player["name"]: player["id"] for player in self.rows("players/")}
        self.game = next((game["id"] for game in self.rows("games/")), None)

    def send(self, method, path, body=None):
        headers = {"Idempotency-Key": secrets.token_hex(8)} if method == "POST" else {}
        began = time.monotonic()

        def attempt():
            try:
                answer = self.session.request(method, urljoin(self.base, path), json=body, headers=headers, timeout=120)
            except (requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
                self.repeats += 1
                return None
            if method != "GET" and answer.status_code == 503:
                self.refusals += 1
                time.sleep(int(answer.headers["Retry-After"]))
                return None
            return [answer]

        [response] = eventually(attempt)
        self.seconds.append(time.monotonic() - began)
        return response

    def ask(self, method, path, body=None):
        response = self.send(method, path, body)
        assert response.ok, f"{method} {path}: {response.status_code} {response.text}"
        return json.loads(response.content or "null")

    def rows(self, path):
        page = self.ask("GET", f"{path}?limit=500")
        rows = page["results"]
        while page["next"]:
            page = self.ask("GET", page["next"])
            rows += page["results"]
        return rows

    def results(self, guest=GUESTS[0], scores=(2, 1)):
        return [{"player": self.players[name], "score": n} for name, n in zip((HOST, guest), scores, strict=True)]

    def record(self, **fields):
        return self.ask("POST", "matches/", {"game": self.game, "results": self.results(), **fields})

    def board(self):
        return self.ask("GET", "arenas/main/leaderboard/")

    def settled_board(self):
        return eventually(lambda: not (board := self.board())["settling"] and board)["results"]
