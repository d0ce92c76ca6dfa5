import io
import json
import os
import shutil
import sys
from argparse import ArgumentParser
from ipaddress import ip_address
from typing import Any

import segno
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connections

from communities.models import Community
from config import processes
from config.commands import SiteCommand
from config.operators import has_operator, operator_path
from config.schema import site_lock
from config.serving.addresses import free_address, machine_names, reachable_at, remember_site_url, site_url
from config.serving.keys import require_shared_key
from config.serving.static import collected_static


class Command(SiteCommand):
    help = "Migrate, then run the web server, a Celery worker and beat until Ctrl-C or SIGTERM."
    needs_current_schema = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 serves the local network, such as Wi-Fi.")
        parser.add_argument("--demo", action="store_true", help="Load the community `demo` into an empty database.")
        parser.add_argument("--web", type=int, default=2, metavar="N", help="Web processes (default: 2).")
        parser.add_argument("--workers", type=int, default=1, metavar="N", help="Celery workers (default: 1).")
        parser.add_argument("--new-key", action="store_true", help="Accept a changed secret key.")

    def handle(self, *, host: str, port: int, demo: bool, web: int, workers: int, new_key: bool, **_: Any) -> None:
        if port < 1 or web < 1 or workers < 0:
            raise CommandError("--port and --web must be at least 1, and --workers at least 0.")
        address = free_address(host, port)
        call_command("migrate", verbosity=0)
        require_shared_key(adopt=new_key)
        with site_lock():
            static = collected_static()
            if demo := demo and not Community.objects.exists():
                call_command("load_demo")
        hosts, is_shared = reachable_at(address), not ip_address(address).is_loopback
        remember_site_url(f"http://{hosts[0]}:{port}")
        variables = processes.environment(
            LEAGUEHALL_GREETING=self.greeting(site_url(), with_code=is_shared, with_demo=demo),
            LEAGUEHALL_STATIC=str(static),
            MALLOC_ARENA_MAX="2",  # glibc would keep freed memory for each thread
            LEAGUEHALL_HOSTS=",".join([*settings.ALLOWED_HOSTS, *hosts, *machine_names(host)]),
        )
        plan = json.dumps({"host": address, "port": port, "web_processes": web, "workers": workers})
        connections.close_all()
        sys.stdout.flush()
        # The same process goes on as the supervisor, without the memory that Django and the demo took.
        os.execve(sys.executable, processes.python("config.serving.supervisor", plan), variables)

    def greeting(self, url: str, *, with_code: bool, with_demo: bool) -> str:
        lines = [f"Leaguehall is at {url}/ (Ctrl-C stops it). Its data folder is {settings.DATA_DIR}."]
        if with_code:
            code = io.StringIO()
            segno.make(f"{url}/", micro=False).terminal(code, compact=True, border=2)
            lines.append(code.getvalue())
        if with_demo:
            lines.append(f"The demo is at {url}/c/demo/. To run it as its owner: {_program()} owner_link demo")
        if not has_operator():
            lines.append(f"Create the operator's account with this one-time link: {url}{operator_path()}")
        return "\n".join(lines)


def _program() -> str:
    """How to type `leaguehall`, which is not on the PATH after `make run`."""
    if shutil.which("leaguehall"):
        return "leaguehall"
    return f"{sys.executable} {sys.argv[0]}" if sys.argv[0].endswith(".py") else sys.argv[0]
