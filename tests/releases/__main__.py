"""`python -m tests.releases` writes the fixtures of this version. Run it once, when releasing."""

# ruff: noqa: E402
import gzip
import io
import json
import os
from pathlib import Path

import django

os.environ |= {"DJANGO_SETTINGS_MODULE": "tests.settings", "DATABASE_URL": "", "REDIS_URL": ""}
django.setup()

from django.core.management import call_command
from django.utils import timezone

from communities.invitations import create_share_link
from communities.models import Community, Membership, Role, User
from communities.permissions import Actor
from communities.tokens import create_bot_token
from config import __version__
from ratings import demo
from tests.releases.contents import PASSWORD, USERNAME, contents, row_counts

folder = Path(__file__).parent / __version__
folder.mkdir(exist_ok=True)

demo.HISTORY_DAYS = 20  # the demo has some of everything, and this keeps it small
call_command("load_demo")
operator = Actor.operator(Community.objects.get())
owner = User.objects.create_user(USERNAME, password=PASSWORD)
Membership.objects.create(community=operator.community, user=owner, role=Role.OWNER)
create_share_link(operator, "Notice board")
token = create_bot_token(operator, "Scoreboard", Role.SCORER)[1]

now = timezone.now()
expected = {"moment": now.isoformat(), "token": token, "rows": row_counts(), "contents": contents(now)}
call_command("backup", folder / "site.sqlite3.gz")
call_command("export", "demo", "archive", stdout=(archive := io.StringIO()))
(folder / "archive.json.gz").write_bytes(gzip.compress(archive.getvalue().encode()))
(folder / "expected.json.gz").write_bytes(gzip.compress(json.dumps(expected).encode()))
