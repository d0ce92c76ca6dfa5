"""Real WebKit and Firefox, which Playwright drives only in builds of its own. Each can open a page and run a script."""

import json
import os
import signal
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import requests
import websocket
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.common.proxy import Proxy
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.remote_connection import RemoteConnection

from tests.live.servers import eventually, free_port, program
from tests.live.site import session

# Firefox looks up no name at all, and so reaches nothing but the test's own address.
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "toolkit.telemetry.enabled": False,
}


class Engine(NamedTuple):
    goto: object
    evaluate: object  # an expression's value; raises ScriptError


class ScriptError(Exception):
    """The page is between two documents, or the script threw."""


@contextmanager
def _running(command, home):
    """With a home of its own and no proxy, in a process group of its own so that its children end with it."""
    variables = {"PATH": os.environ["PATH"], "HOME": str(home), "TMPDIR": str(home), "NO_AT_BRIDGE": "1"}
    with (home / "log").open("wb") as log:
        process = subprocess.Popen(command, env=variables, stdout=log, stderr=log, start_new_session=True)
    try:
        yield
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()


@contextmanager
def webkit(home):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(program("MiniBrowser", *Path("/usr/lib").glob("*/webkit2gtk-4.*")))
    options.add_argument("--automation")
    with _running([program("xvfb-run"), "--auto-servernum", program("WebKitWebDriver"), f"--port={port}"], home):
        eventually(lambda: session().get(f"{url}/status").ok, requests.ConnectionError)
        direct = Proxy({"proxyType": "DIRECT"})
        config = ClientConfig(url, proxy=direct, timeout=120)
        with webdriver.Remote(RemoteConnection(client_config=config), options=options) as driver:

            def evaluate(expression):
                try:
                    return driver.execute_script(f"return {expression}")
                except WebDriverException as error:
                    raise ScriptError(error.msg) from error

            yield Engine(driver.get, evaluate)


@contextmanager
def firefox(home):
    """Over WebDriver BiDi, which needs no geckodriver."""
    port = free_port()
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in FIREFOX_PREFERENCES.items())
    (home / "user.js").write_text("\n".join(lines))
    command = [
        program("firefox-esr"),
        "--headless",
        "--no-remote",
        "--profile",
        home,
        f"--remote-debugging-port={port}",
    ]

    def connect():
        return websocket.create_connection(
            f"ws://127.0.0.1:{port}/session", 120, suppress_origin=True, http_no_proxy=["*"]
        )

    with _running(command, home), closing(eventually(connect, OSError, websocket.WebSocketException)) as socket:

        def call(method, **params):
            socket.send(json.dumps({"id": 1, "method": method, "params": params}))
            answer = json.loads(socket.recv())
            if answer["type"] == "error" or answer["result"].get("type") == "exception":
                raise ScriptError(answer)
            return answer["result"]

        def evaluate(expression):
            answer = call("script.evaluate", expression=expression, target={"context": tab}, awaitPromise=False)
            return answer["result"].get("value")

        call("session.new", capabilities={})
        tab = call("browsingContext.create", type="tab")["context"]
        yield Engine(lambda url: call("browsingContext.navigate", context=tab, url=url, wait="complete"), evaluate)
