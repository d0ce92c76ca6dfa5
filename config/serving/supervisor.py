"""Keeps the web processes and the worker running. It never loads Django, and so stays small."""

import atexit
import json
import logging
import multiprocessing
import os
import resource
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from threading import Event, Thread
from typing import Any

from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from config import processes
from config.logs import LOG_FORMAT

logger = logging.getLogger("leaguehall")

MAX_REQUESTS_PER_PROCESS = 4096  # under way at once; most of them only wait, which costs a few kilobytes
RESTART_SECONDS = 1
GRACE_SECONDS = 5


def supervise(host: str, port: int, web_processes: int, workers: int, greeting: str) -> None:
    # Each connection is an open file, and the usual allowance is 1,024.
    _allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 2 * MAX_REQUESTS_PER_PROCESS), most))
    stopping = Event()
    keepers = [Thread(target=_keep_worker, args=[stopping, number == 0]) for number in range(workers)]
    for keeper in keepers:
        keeper.start()
    Thread(target=_greet_when_answering, args=[host, port, greeting], daemon=True).start()
    try:
        _keep_web(host, port, web_processes)
    finally:
        stopping.set()
        for keeper in keepers:
            keeper.join()


def _keep_web(host: str, port: int, web_processes: int) -> None:
    """Granian replaces a dead process, but gives up on one that dies twice running; then it starts afresh."""
    on_hangup = signal.getsignal(signal.SIGHUP)
    while True:
        server = Granian(
            "config.asgi",
            address=host,
            port=port,
            interface=Interfaces.ASGINL,
            websockets=False,
            workers=web_processes,
            backpressure=MAX_REQUESTS_PER_PROCESS,
            respawn_failed_workers=True,
            workers_kill_timeout=GRACE_SECONDS,
            log_level=LogLevels.error,
            log_dictconfig={"formatters": dict.fromkeys(["generic", "access"], {"format": LOG_FORMAT})},  # noqa: RUF024
        )
        # To Granian a hang-up means "reload", but closing the terminal should stop the site, unless under nohup.
        server.on_startup(lambda: signal.signal(signal.SIGHUP, on_hangup))
        with suppress(SystemExit):
            server.serve(target_loader=_load_site)
        if not server.interrupt_signal:
            time.sleep(RESTART_SECONDS)
        if server.interrupt_signal:
            return
        logger.error("Starting the web server again.")


def _load_site(module: str) -> Callable[..., Any]:
    """Runs in each web process."""

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    Thread(target=exit_with_parent, daemon=True).start()
    atexit.register(os._exit, 0)  # Granian's threads can panic while Python tears itself down
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # until Granian takes over: Ctrl-C while loading is no error
    # REST framework imports these if it can, for features that the site does not use: 15 MB in each process.
    sys.modules.update(dict.fromkeys(["django.contrib.postgres", "requests"]))  # type: ignore[arg-type]
    return import_module(module).application


def _keep_worker(stopping: Event, with_beat: bool) -> None:
    while not stopping.is_set():
        with processes.start("worker", *["--beat"] * with_beat) as worker:
            while worker.poll() is None and not stopping.wait(0.2):
                pass
            worker.kill()
        if not stopping.wait(RESTART_SECONDS):
            logger.error("The worker exited with code %d. Starting another.", worker.returncode)


def _greet_when_answering(host: str, port: int, greeting: str) -> None:
    own_address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), port
    while True:
        with suppress(OSError), socket.create_connection(own_address) as site:
            site.sendall(b"GET /healthz HTTP/1.0\r\n\r\n")
            if site.recv(4096):
                print(greeting, flush=True)
                return
        time.sleep(0.05)


if __name__ == "__main__":
    logging.basicConfig(stream=sys.stdout, format=LOG_FORMAT)
    # The greeting holds a one-time link, and any user can read a command line.
    supervise(**json.loads(sys.argv[1]), greeting=os.environ.pop("LEAGUEHALL_GREETING"))
