"""Tours of the routes that write. Each makes what it then changes and removes, so it can be repeated."""

import random
import re
import secrets
import time
from collections.abc import Callable, Mapping
from datetime import timedelta
from itertools import count
from typing import Any

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from benchmarks.visitors import Visitor, credentials
from communities.models import AuditEntry, User
from ratings.models import Job

RECORD = "POST api matches/"
TARGETS: dict[str, float | None] = {
    RECORD: 9,
    "POST api matches/batch/, 100 matches": None,
    "POST api tournaments/{tournament}/rounds/": 2000,
    "POST page /t/{tournament}/rounds/{number}/pair/": 2000,
}
_serial, _dice = count(), random.Random(1)


class Tour:
    def __init__(self, visitor: Visitor, cast: Mapping[str, Any]) -> None:
        self.visitor, self.cast = visitor, cast
        self.api_root, self.page_root = f"/api/v1/communities/{cast['slug']}/", f"/c/{cast['slug']}/"
        self.player_ids = [player.pk for player in cast["keen"]]

    def api(self, method: str, path: str, label: str = "", /, **body: Any) -> Any:
        return self.visitor.ask(method, self.api_root + path, body, label)

    def form(self, path: str, **fields: Any) -> Any:
        """Open a page and post it, with its hidden fields."""
        page = self.visitor.ask("GET", self.page_root + path, name="-").decode()
        hidden = dict(re.findall(r'<input type="hidden" name="(key|version|basis|seen)" value="([^"]*)"', page))
        return self.post(path, **hidden, **fields)

    def post(self, path: str, **fields: Any) -> Any:
        return self.visitor.ask("POST", self.page_root + path, fields)

    def result(self) -> dict[str, Any]:
        table = _dice.sample(self.player_ids[:20], 4)
        return {"game": self.cast["game"], "results": [{"player": each, "score": next(_serial) % 97} for each in table]}

    def record(self) -> None:
        self.api("POST", "matches/", **self.result())

    def matches(self) -> None:
        self.api("POST", "matches/dry-run/", **self.result())
        match = self.api("POST", "matches/", "-", **self.result())["id"]
        self.api("PATCH", f"matches/{match}/", **self.result())
        self.api("DELETE", f"matches/{match}/")
        self.api("POST", f"audit/{_last_entry()}/undo/")
        self.api(
            "POST",
            "matches/batch/",
            "POST api matches/batch/, 100 matches",
            matches=[self.result() for _ in range(100)],
        )
        self.api("POST", "arenas/main/what-if/", results=[{"score": 3}, {"score": 1}])

    def match_forms(self) -> None:
        def sheet() -> dict[str, Any]:
            results = self.result()["results"]
            return {"game": self.cast["game"], **{key: [each[key] for each in results] for key in ("player", "score")}}

        self.post("record/preview/", **sheet())
        self.form("record/", **sheet())
        match = AuditEntry.objects.filter(subject="match").latest("id").subject_id
        self.form(f"matches/{match}/edit/", **sheet())
        self.form(f"matches/{match}/delete/")
        self.post(f"log/{_last_entry()}/undo/")

    def players_and_games(self) -> None:
        for kind in "players", "games":
            first, second = (self.api("POST", f"{kind}/", name=_name())["id"] for _ in range(2))
            self.api("PATCH", f"{kind}/{first}/", name=_name())
            self.api("POST", f"{kind}/{first}/merge/", target=second)
            if kind == "players":
                self.form(f"players/{second}/edit/", name=_name())
                self.post(f"players/{second}/invite/")
                self.api("POST", f"players/{second}/anonymise/")

    def arenas(self) -> None:
        arena = self.api("POST", "arenas/", name=_name(), kind="season", **_today())["slug"]
        self.api("PATCH", f"arenas/{arena}/", parameters={"k": 20}, effective_from=timezone.now().isoformat())
        self.api(
            "DELETE",
            f"arenas/{arena}/versions/{self.api('GET', f'arenas/{arena}/versions/', '-')['results'][-1]['id']}/",
        )
        self.api("POST", f"arenas/{arena}/rule-changes/{_last_entry()}/revert/")
        self.api("POST", f"arenas/{arena}/quality/", suggest=False)
        self.api("DELETE", f"arenas/{arena}/")
        adjustment = self.api("POST", "arenas/main/adjustments/", player=self.player_ids[0], amount=1, reason="Why not")
        self.api("DELETE", f"arenas/main/adjustments/{adjustment['id']}/")
        self.form("a/main/adjustments/", player=self.cast["keen"][0].name, amount=1, reason="Why not")
        self.post(f"a/main/adjustments/{AuditEntry.objects.latest('id').subject_id}/delete/")
        self.finish_jobs()

    def tournaments(self) -> None:
        slug = self.api("POST", "tournaments/", name=_name(), format="swiss", game=self.cast["game"], **_today())[
            "slug"
        ]
        here = f"tournaments/{slug}/"
        self.api("PATCH", here, planned_rounds=5)
        self.api("POST", here + "entrants/", players=self.player_ids)
        self.api("DELETE", here + f"entrants/{self.player_ids[-1]}/")
        self.api("POST", here + "seeds/", players=self.player_ids[:-1])
        self.post(f"t/{slug}/rounds/1/pair/")
        self.post(f"t/{slug}/rounds/1/take-back/")
        self.api("POST", here + "rounds/")
        self.api("DELETE", here + "rounds/1/")
        first, second = (table["id"] for table in self.api("POST", here + "rounds/")["tables"][:2])
        self.api("POST", here + f"tables/{first}/result/", winner=None)
        self.post(f"t/{slug}/rounds/1/report/", result=f"{second} draw")
        self.api("POST", here + "finish/")
        self.api("DELETE", here)

    def people(self) -> None:
        self.api("PATCH", "", description=_name())
        self.api("DELETE", f"share-links/{self.api('POST', 'share-links/', label='Hall')['id']}/")
        self.post(f"manage/links/{self.api('POST', 'share-links/', label='Hall')['id']}/revoke/")
        self.post(f"manage/invitations/{self.api('POST', 'invitations/')['id']}/revoke/")
        invitation, player = self.api("POST", "invitations/"), self.api("POST", "players/", name=_name())["id"]
        own, self.visitor.headers = self.visitor.headers, credentials(User.objects.create_user(secrets.token_hex(8)))
        self.visitor.ask("POST", "/api/v1/join/", {"secret": invitation["url"].split("/")[-2]})
        self.api("DELETE", f"claims/{self.api('POST', 'claims/', player=player)['id']}/")
        claim, member = self.api("POST", "claims/", player=player)["id"], self.api("GET", "members/me/", "-")["id"]
        self.visitor.headers = own
        self.api("POST", f"claims/{claim}/approve/")
        self.api("PATCH", f"members/{member}/", role="scorer")
        self.api("DELETE", f"members/{member}/")
        self.api("DELETE", f"invitations/{invitation['id']}/")
        founded = self.visitor.ask("POST", "/api/v1/communities/", {"name": _name()})
        self.visitor.ask("DELETE", f"/api/v1/communities/{founded['slug']}/")

    def imports(self) -> None:
        rows = f"date,game,winner,loser\n{timezone.now():%Y-%m-%dT%H:%M:%SZ},Azul,{_name()},Bo\n"
        upload = self.api("POST", "imports/", file=SimpleUploadedFile("night.csv", rows.encode()))["id"]
        for method, path, body in ("PATCH", "", {"skip_bad_rows": True}), ("POST", "confirm/", {}), ("DELETE", "", {}):
            self.finish_jobs()
            self.api(method, f"imports/{upload}/{path}", **body)
        self.finish_jobs()

    def finish_jobs(self) -> None:
        while Job.objects.filter(finished_at=None).exists():
            time.sleep(0.02)


TOURS: list[tuple[Callable[[Tour], None], int]] = [
    (Tour.record, 200),
    (Tour.match_forms, 10),
    (Tour.players_and_games, 5),
    (Tour.arenas, 5),
    (Tour.people, 5),
    (Tour.tournaments, 3),
    (Tour.imports, 3),
    (Tour.matches, 5),
]


def _name() -> str:
    return f"Name {next(_serial)}"


def _today() -> dict[str, str]:
    now = timezone.now()
    return {"starts_at": now.isoformat(), "ends_at": (now + timedelta(days=1)).isoformat()}


def _last_entry() -> int:
    return AuditEntry.objects.latest("id").pk
