import json

from tests.live.servers import eventually

# A holds a top-league place that lapsed yesterday, and was still there when the matches were rated.
AN_IDLE_PLAYER = """
from datetime import timedelta
import time_machine
from django.utils import timezone
from arenas.configuring import change_rules
from arenas.rulebooks import RuleChange
from communities.models import Community
from tests.club import Club

last_played = timezone.now().replace(microsecond=0) - timedelta(days=61)
with time_machine.travel(last_played):
    club = Club(Community.objects.create(slug="club", name="Club"))
    change_rules(club.actor, club.arena(), RuleChange(parameters={"start_rating": 1000, "long_matches": 3}))
    for _ in range(3):
        club.play("A", "B", at=last_played)
print((last_played + timedelta(days=60)).timestamp())
"""
STORED = """
import json
from ratings.models import LeagueChange, Standing
from ratings.systems.leagues import TOP

theirs = {"arena__slug": "main", "player__name": "A"}
demotions = [change.moment.timestamp() for change in LeagueChange.objects.filter(before=TOP, **theirs)]
print(json.dumps({"is_top": Standing.objects.get(**theirs).league == TOP, "demotions": demotions}))
"""


def test_a_real_worker_and_beat_demote_an_idle_player(new_site, stack):
    site = new_site(stack, LEAGUEHALL_REVIEW_SECONDS="0.5")
    lapse = float(site.python(AN_IDLE_PLAYER))
    assert json.loads(site.python(STORED)) == {"is_top": True, "demotions": []}

    if stack == "sqlite":
        site.up("--web", 1)
    else:  # apart, as in compose.yaml, so that the task can only have come through Redis
        site.start("worker")
        site.start("beat")

    stored = eventually(lambda: not (now := json.loads(site.python(STORED)))["is_top"] and now)
    assert stored["demotions"] == [lapse]
    site.run("verify")
