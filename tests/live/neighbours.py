"""The programs that stand beside a deployed site, each on a free port of loopback."""

import asyncio
import email
import email.policy
import os
import re
import shutil
import socket
import subprocess
import tempfile
import textwrap
from contextlib import contextmanager
from pathlib import Path

from aiosmtpd.controller import Controller

from config.processes import PROJECT
from tests.live.servers import eventually, free_port, program


@contextmanager
def _listening(port, command, **options):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options) as process:
        try:
            eventually(lambda: socket.create_connection(("127.0.0.1", port)), OSError).close()
            yield
        finally:
            process.kill()


@contextmanager
def caddy(folder, port, site_port):
    """The manual's Caddyfile at https://localhost:PORT. Yields the certificate of Caddy's own authority."""
    manual = (PROJECT / "docs/operations.md").read_text()
    documented = textwrap.dedent(re.search(r"^    club\.example\.org \{$.*?^    \}$", manual, re.M | re.S)[0])
    # So that it stays on loopback, takes no fixed port, and leaves the machine's certificates alone.
    isolation = (
        "{\nadmin off\nlocal_certs\nskip_install_trust\nauto_https disable_redirects\ndefault_bind 127.0.0.1\n}\n"
    )
    own = documented.replace("club.example.org", f"localhost:{port}").replace(":8000", f":{site_port}")
    (folder / "Caddyfile").write_text(isolation + own)
    variables = {"HOME": str(folder), "XDG_DATA_HOME": str(folder), "XDG_CONFIG_HOME": str(folder)}
    with _listening(port, [program("caddy"), "run"], cwd=folder, env=variables):
        eventually(lambda: any(folder.glob("caddy/certificates/local/localhost/*.crt")))
        yield folder / "caddy/pki/authorities/local/root.crt"


@contextmanager
def pgbouncer(postgresql):
    """In transaction mode, and lending a different connection each time. Yields the URL of a new database."""
    command, port = program("pgbouncer", "/usr/sbin"), free_port()
    with tempfile.TemporaryDirectory(prefix="leaguehall-pgbouncer-") as folder:
        Path(folder, "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgresql.port} user=leaguehall\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
            "pool_mode = transaction\nserver_round_robin = 1\nmin_pool_size = 4\n"
        )
        if os.geteuid() == 0:  # it refuses to run as root
            shutil.chown(folder, postgresql.user)
        with _listening(port, [command, "pgbouncer.ini"], cwd=folder, user=postgresql.user):
            yield postgresql.new_database().replace(f":{postgresql.port}/", f":{port}/")


class MailServer:
    """Keeps what it is sent, unless `reply` is a refusal or `hangs` is set."""

    def __enter__(self):
        self.port, self.messages, self.reply, self.hangs, self.tries = free_port(), [], None, False, 0
        self.controller = Controller(self, "127.0.0.1", self.port, server_hostname="localhost", ready_timeout=60)
        self.controller.start()
        return self

    def __exit__(self, *_):
        self.controller.stop()

    async def handle_DATA(self, _server, _session, envelope):
        self.tries += 1
        while self.hangs:
            await asyncio.sleep(0.05)
        if not self.reply:
            self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return self.reply or "250 OK"
