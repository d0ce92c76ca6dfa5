"""The people in a soak test. Each scorer changes only their own matches, and so knows how those must end up."""

import random
import select
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from tests.live.client import BEGINNING, GUESTS, HOST, Client
from tests.live.stalling import stalled_requests


class Scorer(Client):
    def __init__(self, site, token, seed, awake):
        super().__init__(site, token)
        self.random, self.seed, self.awake = random.Random(seed), seed, awake
        self.confirmed = {}  # by id: reference, time and scores
        self.deleted = set()
        self.done = 0

    def work(self, operations):
        for _ in range(operations):
            self.awake.wait()
            actions = [self.record_now, self.backdate, self.edit, self.delete] if self.confirmed else [self.record_now]
            self.random.choices(actions, [10, 4, 4, 2][: len(actions)])[0]()
            self.done += 1

    def record_until(self, finished):
        """Returns the references."""
        references = []
        while not finished.is_set():
            references.append(self.record(reference=f"late-{self.seed}-{len(references)}")["reference"])
        return references

    def record_now(self):
        self._save("POST", "matches/", f"new-{self.seed}-{self.done}", datetime.now(UTC))

    def backdate(self):
        self._save("POST", "matches/", f"new-{self.seed}-{self.done}", self._past())

    def edit(self):
        match_id = self._one_of_mine()
        reference, at, _scores = self.confirmed[match_id]
        self._save("PATCH", f"matches/{match_id}/", reference, self.random.choice([at, self._past()]))

    def delete(self):
        match_id, repeats = self._one_of_mine(), self.repeats
        status = self.send("DELETE", f"matches/{match_id}/").status_code
        # The first try may have worked and lost only its answer.
        assert status in (200, 204) or (status == 404 and self.repeats > repeats), status
        self.deleted.add(self.confirmed.pop(match_id)[0])

    def _past(self):
        """Mostly recent, which is replayed before the answer; sometimes old enough to need the worker."""
        if self.random.random() < 0.05:
            return BEGINNING + timedelta(hours=self.random.uniform(0, 400))
        return datetime.now(UTC) - timedelta(seconds=self.random.uniform(0, 5))

    def _one_of_mine(self):
        return self.random.choice(list(self.confirmed)[-5:])

    def _save(self, method, path, reference, at):
        at = at.replace(microsecond=0)
        results = self.results(self.random.choice(GUESTS), (self.random.randrange(99), self.random.randrange(99)))
        body = {"game": self.game, "reference": reference, "played_at": at.isoformat(), "results": results}
        self.confirmed[self.ask(method, path, body)["id"]] = reference, at, scores_of(results)


def scores_of(results):
    def player_id(player):
        return player["id"] if isinstance(player, dict) else player

    return {player_id(result["player"]): result["score"] for result in results}


def change_rules(admin, awake, finished):
    """Returns how many times."""
    changes = 0
    while not changes or not finished.wait(3):
        awake.wait()
        changes += 1
        since = {"effective_from": (BEGINNING + timedelta(hours=changes)).isoformat()} if changes % 2 else {}
        admin.ask("PATCH", "arenas/main/", {"parameters": {"start_rating": changes % 50}, **since})
    return changes


class Reader(Client):
    def __init__(self, site, token, awake):
        super().__init__(site, token)
        self.awake = awake

    def read_until(self, finished):
        """The host plays in every match, so on a board that is whole, they have as many as the guests together."""
        while not finished.wait(0.05):
            self.awake.wait()
            matches = {row["player"]["name"]: row["matches"] for row in self.board()["results"]}
            assert matches.pop(HOST) == sum(matches.values())
            assert self.send("GET", "/c/club/").ok
            assert self.send("GET", "/healthz").ok


def stall_requests(site, count, awake, finished):
    """Keeps that many bodies half sent, and checks that the site ends each within 30 s."""
    while not finished.is_set():
        awake.wait()
        with suppress(ConnectionError), stalled_requests(site.port, count) as stalled:  # a web process may be killed
            deadline = time.monotonic() + 30
            for connection in stalled:
                while not (finished.is_set() or select.select([connection], [], [], 0.2)[0]):
                    assert time.monotonic() < deadline


def wait_for_share(scorers, operations, finished):
    while sum(scorer.done for scorer in scorers) < operations and not finished.is_set():
        time.sleep(0.05)
