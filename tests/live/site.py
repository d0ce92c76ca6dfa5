import os
import re
import subprocess
import sys
from contextlib import suppress

import psutil
import requests

from config.processes import PROJECT
from tests.live.servers import eventually, free_port

INHERITED = ("LEAGUEHALL_", "DATABASE_URL", "REDIS_URL", "DJANGO_", "PYTHONPATH")
PASSWORD = "correct horse battery"


def session(**headers):
    client = requests.Session()
    client.trust_env = False  # no proxy
    client.headers.update(headers)
    return client


def submit(browser, url, **fields):
    """Open a page and post its form."""
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', browser.get(url).text)[1]
    return browser.post(url, {"csrfmiddlewaretoken": token, **fields}, allow_redirects=False)


class Site:
    """One installation with its own data folder, run through the `leaguehall` command."""

    def __init__(self, folder, command=(sys.executable, PROJECT / "manage.py"), **variables):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.data, self.command = folder, folder / "data", command
        self.variables = {name: value for name, value in os.environ.items() if not name.startswith(INHERITED)}
        self.variables |= {"LEAGUEHALL_DATA": str(self.data), **variables}
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.started, self.authority = [], True  # whose certificates to trust

    def attempt(self, *arguments):
        command = [*self.command, *map(str, arguments)]
        return subprocess.run(
            command, env=self.variables, cwd=self.folder, input="", capture_output=True, text=True, timeout=600
        )

    def run(self, *arguments):
        done = self.attempt(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def refusal(self, *arguments):
        done = self.attempt(*arguments)
        assert done.returncode == 1
        assert "Traceback" not in done.stderr
        return done.stderr

    def python(self, code):
        return self.run("shell", "--verbosity=0", "--command", code).strip()

    def load(self, rows):
        """Import rows of `match,date,player,score` into the public community `club`."""
        (self.folder / "matches.csv").write_text("\n".join(["match,date,player,score", *rows]))
        return self.run("import_matches", "club", "matches.csv", "--create", "--public", "--game", "Azul")

    def start(self, *arguments):
        with (self.folder / "log").open("ab") as log:
            command = [*self.command, *map(str, arguments)]
            process = psutil.Popen(command, env=self.variables, cwd=self.folder, stdout=log, stderr=log)
        self.started.append(process)
        return process

    def up(self, *options):
        greetings = self.log().count("Leaguehall is at")
        self.process = self.start("up", "--port", self.port, *options)
        eventually(lambda: self.log().count("Leaguehall is at") > greetings or self.process.poll() is not None)
        assert self.process.poll() is None, self.log()
        return self

    def children(self, kind):
        """The supervisor's living "web" or "worker" processes."""
        word, found = {"web": "--multiprocessing-fork", "worker": "worker"}[kind], []
        for child in self.process.children():
            with suppress(psutil.Error):
                found += [child] if word in child.cmdline() else []
        return found

    def log(self):
        return (self.folder / "log").read_text() if (self.folder / "log").exists() else ""

    def get(self, path, **headers):
        with session(**headers) as client:
            return client.get(self.url + path, timeout=60, verify=self.authority)

    def health(self):
        return eventually(lambda: self.get("/healthz").json(), requests.ConnectionError)

    def stop(self):
        for process in self.started:
            if process.poll() is None:
                process.terminate()
                process.wait(60)
