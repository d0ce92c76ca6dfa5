"""Where the site listens, and the names by which others reach it."""

import re
import socket
from ipaddress import ip_address, ip_network

import ifaddr
from django.conf import settings
from django.core.management import CommandError

HOME_NETWORKS = ip_network("192.168.0.0/16")
DEFAULT_URL = "http://127.0.0.1:8000"
URL_FILE = "site_url"


def remember_site_url(url: str) -> None:
    (settings.DATA_DIR / URL_FILE).write_text(url)


def site_url() -> str:
    """For a link that a command prints: the public address, or else where `up` last served."""
    remembered = settings.DATA_DIR / URL_FILE
    return settings.PUBLIC_URL or (remembered.read_text() if remembered.exists() else DEFAULT_URL)


def free_address(host: str, port: int) -> str:
    """The host's IP address, if the port is free. Granian would share a taken one with another site, silently."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as probe:
            return probe.getsockname()[0]
    except (OSError, OverflowError, TypeError) as error:
        raise CommandError(f"Cannot listen on {host}, port {port}: {error}. Choose with --host and --port.") from error


def reachable_at(address: str) -> list[str]:
    """The hosts, as written in a URL, that lead to a site listening on `address`. The likeliest comes first."""
    if not ip_address(address).is_unspecified:
        return [f"[{address}]" if ":" in address else address]
    own = [ip_address(str(ip.ip)) for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4]
    # Wi-Fi routers favour 192.168; the other private ranges are more often a VPN or Docker.
    own.sort(key=lambda ip: (ip.is_loopback, ip.is_link_local, ip not in HOME_NETWORKS))
    return [str(ip) for ip in own] or ["127.0.0.1"]


def machine_names(chosen_host: str) -> list[str]:
    name = socket.gethostname()
    names = [chosen_host, name, f"{name.partition('.')[0]}.local"]
    return [each for each in names if re.fullmatch(r"[\w-]+(\.[\w-]+)*", each, re.ASCII)]
