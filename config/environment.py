"""Reads and checks the environment variables. A wrong one stops start-up, with its name and what it should be."""

import math
import os
import re
import secrets
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from environ import Env

T = TypeVar("T")

SHORTEST_KEY = 50


def variable(name: str, parse: Callable[[str], T], expected: str, default: T) -> T:
    """An empty variable counts as unset. The value is never echoed, as it may hold a password."""
    if not (text := os.environ.get(name, "").strip()):
        return default
    try:
        return parse(text)
    except (ValueError, KeyError, ImproperlyConfigured):
        raise ImproperlyConfigured(f"{name} must be {expected}.") from None


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def origin(text: str) -> str:
    url = urlsplit(text)
    _require(url.scheme in {"http", "https"} and url.hostname and url.port != 0)
    _require(url.path in {"", "/"} and not (url.query or url.fragment or url.username))
    default_port = ":443" if url.scheme == "https" else ":80"
    return f"{url.scheme}://{host(url.netloc.removesuffix(default_port), port_allowed=True)}"


def host(text: str, *, port_allowed: bool = False) -> str:
    name = text.lower().encode("idna").decode()
    _require(re.fullmatch(r"([a-z0-9_.-]+|\[[0-9a-f:.]+\])" + (r"(:\d+)?" if port_allowed else ""), name))
    return name


def list_of(parse: Callable[[str], str]) -> Callable[[str], list[str]]:
    return lambda text: [parse(item.strip()) for item in text.split(",")]


def count(text: str) -> int:
    _require(int(text) >= 0)
    return int(text)


def seconds(text: str) -> float:
    _require(0 < float(text) < math.inf)
    return float(text)


def switch(text: str) -> bool:
    is_on = text.lower() in {"true", "yes", "on", "1"}
    _require(is_on or text.lower() in {"false", "no", "off", "0"})
    return is_on


def address(text: str) -> str:
    _require(re.fullmatch(r"(.*<)?[^@\s]+@[^@\s]+", text))
    return text


def long_key(text: str) -> str:
    _require(len(text) >= SHORTEST_KEY and len(set(text)) >= 5)
    return text


def database_url(text: str) -> dict[str, Any]:
    _require(urlsplit(text).scheme in {"postgres", "postgresql", "sqlite"})
    database = Env.db_url_config(text)
    _require(database["NAME"] not in {"", ":memory:"})
    return database


def redis_url(text: str) -> str:
    url = urlsplit(text)
    _require(url.scheme in {"redis", "rediss"} and url.hostname and url.port != 0 and re.fullmatch(r"/?\d*", url.path))
    return text


def smtp_url(text: str) -> dict[str, Any]:
    url = urlsplit(text)
    _require(url.hostname)
    usual_port = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}[url.scheme]
    return Env.email_url_config(text) | {"EMAIL_PORT": url.port or usual_port}


def data_folder(project: Path) -> Path:
    """The data folder, created if need be, and closed to everyone but its owner."""
    if chosen := os.environ.get("LEAGUEHALL_DATA"):
        folder = Path(chosen).expanduser().resolve()
    elif (project / "manage.py").exists() and (project / "pyproject.toml").exists():
        folder = project / "data"
    else:
        from platformdirs import user_data_path

        folder = user_data_path("leaguehall", appauthor=False)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if folder.stat().st_mode & 0o1000:
            raise ImproperlyConfigured(f"LEAGUEHALL_DATA must be a folder of its own, and all users share {folder}.")
        if folder.stat().st_mode & 0o077:
            folder.chmod(0o700)
    except OSError as error:
        raise ImproperlyConfigured(f"LEAGUEHALL_DATA must be a folder that you own and can write: {error}") from None
    return folder


def generated_key(folder: Path) -> str:
    path = folder / "secret_key"
    try:
        if not path.exists():
            # Linked into place whole, so that processes which start together agree on one key.
            with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
                print(secrets.token_urlsafe(SHORTEST_KEY), file=draft, flush=True)
                os.fsync(draft.fileno())
                path.hardlink_to(draft.name)
        return long_key(path.read_text().strip())
    except OSError as error:
        raise ImproperlyConfigured(f"LEAGUEHALL_DATA must be a folder that you own and can write: {error}") from None
    except ValueError:
        raise ImproperlyConfigured(f"{path} is damaged. Delete it to get a new key; that logs everyone out.") from None
