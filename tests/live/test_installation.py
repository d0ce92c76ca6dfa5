"""Installs the project as a user would (from git, its last commit), in a new environment and away from the clone."""

import re
import subprocess
import sys

import pytest

from config.processes import PROJECT
from tests.live.client import history
from tests.live.servers import program
from tests.live.site import Site

pytestmark = pytest.mark.installation


def pip(python, *arguments):
    subprocess.run([python, "-m", "pip", "--quiet", "--disable-pip-version-check", *arguments], check=True)


@pytest.fixture(params=["wheel", "git"])
def site(request, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    python = tmp_path / "venv/bin/python"
    if request.param == "wheel":
        pip(python, "wheel", "--no-deps", "--wheel-dir", tmp_path, PROJECT)
        package = next(tmp_path.glob("leaguehall-*.whl"))
    else:
        program("git")
        package = f"git+{PROJECT.as_uri()}"
    pip(python, "install", "--constraint", PROJECT / "requirements.txt", package)

    home = tmp_path / "home"
    site = Site(home, [tmp_path / "venv/bin/leaguehall"], LEAGUEHALL_DATA="", HOME=str(home), XDG_DATA_HOME="")
    yield site
    site.stop()


def test_an_installed_site_has_its_pages_static_files_and_translations(site):
    site.load(history(10))
    assert len(list(site.folder.glob("**/leaguehall/leaguehall.sqlite3"))) == 1
    site.up()

    page = site.get("/c/club/").text
    assert "Борис" in page
    files = re.findall(r'"(/static/[^"#]+)', page + site.get("/api/v1/docs/").text)
    assert files
    assert {site.get(file).status_code for file in files} == {200}
    assert "Novice" in page
    assert "Novice" not in site.get("/c/club/", **{"Accept-Language": "ru"}).text
    assert "Traceback" not in site.log()
