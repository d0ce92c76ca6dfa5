"""The guide's examples, run as they are written."""

import os
import re
import shutil
import subprocess

import pytest
from django.conf import settings

from communities.models import Role
from communities.tokens import create_bot_token

GUIDE = (settings.BASE_DIR / "docs" / "api.md").read_text(encoding="utf-8")


@pytest.mark.skipif(not shutil.which("curl") and not os.environ.get("CI"), reason="curl is not on PATH.")
@pytest.mark.django_db(transaction=True)
def test_each_curl_example_works_and_prints_what_the_guide_says(live_server, operator):
    script = "\n".join(re.findall(r"```sh\n(.*?)```", GUIDE, re.DOTALL))
    # A comment quotes part of the answer before it.
    promised = re.findall(r"^# (.*)", script, re.MULTILINE)
    environment = {
        "PATH": os.environ["PATH"],
        "API": f"{live_server.url}/api/v1/communities/club",
        "TOKEN": create_bot_token(operator, "Guide", Role.ADMIN)[1],
    }
    with_breaks = re.sub(r"^# .*", "echo", script, flags=re.MULTILINE)
    run = subprocess.run(["sh", "-euc", with_breaks], env=environment, capture_output=True, encoding="utf-8")
    assert run.returncode == 0, run.stdout + run.stderr
    answers = run.stdout.splitlines()
    assert len(answers) == len(promised) > 5
    assert [(part, answer) for part, answer in zip(promised, answers, strict=True) if part not in answer] == []
