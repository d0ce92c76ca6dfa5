"""Every page and API route that answers GET, taken from the table that the access tests keep complete."""

from collections.abc import Iterator, Mapping
from datetime import timedelta
from typing import Any, NamedTuple
from urllib.parse import quote

from django.utils import timezone

from tests.access.routes import ANYONE, NOBODY, READER, ROUTES

PAGE, API = "/c/{slug}/", "/api/v1/communities/{slug}/"
BOARD = API + "arenas/main/leaderboard/"
USUAL_TARGET = 50

WITH_QUERIES = [
    *(PAGE + query for query in ("?at={last_year}", "?q={name}", "?find={player}", "?page=2", "?league=novice")),
    PAGE + "a/{game_slug}/",
    *(
        PAGE + "matches/" + query
        for query in ("?player={name}", "?player={name}&other={other_name}", "?game={game_slug}")
    ),
    PAGE + "matches/?until={last_year}",
    PAGE + "versus/?player={name}&other={other_name}",
    PAGE + "players/?q=1",
    PAGE + "record/search/?players=pl",
    PAGE + "tonight/?sides=4&game={game}&{twenty_ticked}",
    *(BOARD + query for query in ("?limit=500", "?at={last_year}", "?league=amateur")),
    *(API + "matches/" + query for query in ("?player={player}", "?game={game}", "?arena=open", "?reference=m1")),
    API + "players/?search=1",
    API + "tonight/?sides=4&players={twenty}",
    *(f"/admin/{model}/" for model in ("arenas/match", "arenas/arena", "communities/player", "communities/community")),
    "/admin/arenas/match/{match}/change/",
]
# Warm and cold, in ms. None: the work grows with the history, as an export's must.
TARGETS: dict[str, tuple[float | None, float | None]] = {
    PAGE: (15, 15),
    BOARD: (3, 6),
    BOARD + "?limit=500": (20, 20),
    API + "players/{player}/statistics/": (10, 10),
    **{
        f"{start}{what}/": (None, None)
        for start in (PAGE + "export/", API + "exports/")
        for what in ("matches", "ledger", "board", "archive")
    },
}
PEER_ROWS = {BOARD: "board", API + "players/{player}/statistics/": "statistics"}


class Read(NamedTuple):
    template: str
    url: str
    is_public: bool

    @property
    def name(self) -> str:
        return "GET " + self.template.replace(API, "api ").replace(PAGE, "page /")


def reads(cast: Mapping[str, Any]) -> Iterator[Read]:
    twenty = [str(player.pk) for player in cast["keen"][:20]]
    values = {
        **cast,
        "last_year": f"{timezone.now() - timedelta(days=365):%Y-%m-%d}",
        "name": quote(cast["keen"][0].name),
        "other_name": quote(cast["keen"][1].name),
        "twenty": ",".join(twenty),
        "twenty_ticked": "&".join(f"player={each}" for each in twenty),
    }
    for template in [*ROUTES, *WITH_QUERIES]:
        need = ROUTES.get(template.partition("?")[0])
        need = need.get("GET", NOBODY) if isinstance(need, dict) else need
        if need != NOBODY:
            busiest = template.replace("/cup/", "/open/").replace("/azul/", "/{game_slug}/")
            yield Read(busiest, busiest.format(**values), need in (ANYONE, READER))
