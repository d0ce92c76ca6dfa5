"""A long preview is a job, yet one request gets its answer."""

from ratings.previews import MAX_ENTRIES_AT_ONCE
from tests.live.client import Client

RUNNERS = 150  # many sides cost many entries for few rows


def test_a_request_waits_for_a_long_preview_unless_told_not_to(new_site):
    site = new_site()
    races = MAX_ENTRIES_AT_ONCE // (RUNNERS * 6) + 1
    site.load(f"r{race},2024-01-01,Runner {n},{n}" for race in range(races) for n in range(RUNNERS))
    api = Client(site.up("--web", 1), site.run("create_token", "club", "--role", "admin").strip())
    url = api.base + "arenas/main/preview/"
    assert api.session.post(url + "?wait=false", json={"parameters": {"k": 10}}).status_code == 202
    assert len(api.session.post(url, json={"parameters": {"k": 20}}).json()["results"]) == RUNNERS
