"""A throwaway PostgreSQL and Redis on free ports. `python -m tests.live.servers COMMAND…` runs a command on them."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psycopg
import pytest
import redis


def program(name, *folders):
    """Its path. A test that needs a missing one is skipped, but never in CI."""
    path = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *map(str, folders)]))
    if path is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{name} is not installed.")
    return Path(path)


def free_port():
    """Below the ports that the system lends to outgoing connections, so it is still free after a restart."""
    while True:
        with suppress(OSError), socket.create_server(("127.0.0.1", port := 20_000 + secrets.randbelow(10_000))):
            return port


def eventually(condition, *ignored, seconds=90):
    """Wait for `condition()` to be true and return it. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(*ignored):
            if result := condition():
                return result
        time.sleep(0.05)
    raise TimeoutError(f"Still waiting for {condition}")


class PostgreSQL:
    def __enter__(self):
        self.programs = (
            program("initdb", *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)).resolve().parent
        )
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="leaguehall-postgresql-")), free_port()
        self.user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "--username=leaguehall", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k {self.folder}"
        self._run("pg_ctl", "start", "--wait", "--log=server.log", f"--options={options}")

    def stop(self):
        """As in a crash: what was committed comes back from the log."""
        self._run("pg_ctl", "stop", "--mode=immediate")

    def new_database(self, encoding="UTF8"):
        name = f"site_{secrets.token_hex(4)}"
        with psycopg.connect(f"postgres://leaguehall@127.0.0.1:{self.port}/postgres", autocommit=True) as server:
            server.execute(f"CREATE DATABASE {name} ENCODING {encoding} TEMPLATE template0")
        return f"postgres://leaguehall:not-for-logs@127.0.0.1:{self.port}/{name}"

    def log(self):
        return (self.folder / "server.log").read_text()

    def _run(self, name, *arguments):
        command = [self.programs / name, f"--pgdata={self.folder / 'data'}", *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)


class Redis:
    def __init__(self, *options):
        self.options = list(map(str, options))

    def __enter__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command + self.options, stdout=subprocess.DEVNULL)
        with redis.Redis.from_url(self.url) as client:
            eventually(client.ping, redis.ConnectionError)

    def stop(self):
        """It keeps nothing, so it comes back wiped."""
        self.process.kill()
        self.process.wait()


if __name__ == "__main__":
    with PostgreSQL() as database, Redis() as broker:
        variables = {**os.environ, "DATABASE_URL": database.new_database(), "REDIS_URL": broker.url}
        sys.exit(subprocess.run(sys.argv[1:], env=variables).returncode)
