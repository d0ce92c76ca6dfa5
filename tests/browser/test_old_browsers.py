"""Safari and iOS 15.0, Chrome 96 and Firefox 95 are served. What they lack is from MDN's browser-compat-data."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from communities.models import Role
from tests.browser.checks import assert_usable
from tests.browser.recording.steps import RECORD, SAVED, choose, enter_offline, results, score, seat

STATIC = Path(__file__).parents[2] / "config" / "static"
NEWER_CSS = re.compile(
    r"""
    \b(light-dark|color-mix|color|oklch|oklab|lch|lab|hwb|round|mod|anchor|image-set)\( | \bfrom\ (var|\#)
    | :(has|modal|popover-open|user-valid|user-invalid|dir)\b | :nth-[a-z-]+\([^)]*\ of\b
    | @(container|layer|property|scope|starting-style)\b | @media[^{]*([<>]|scripting) | &\ ?[.:>\[]
    | \bsubgrid\b | \d([sdl]v[hwib]|cq[whib]|r?lh)\b | overflow(-[xy])?:\ clip
    | (?<![-\w])(translate|rotate|scale|container(-type)?|field-sizing):
    | (?<![-\w])(appearance|mask(-image)?|user-select|backdrop-filter):
    """,
    re.VERBOSE,
)
# What an older browser skips with no harm: a block that asks first, an alternative in `:is()`, and a declaration
# that follows one for the same property.
GUARDED_CSS = [
    (r"(?s)/\*.*?\*/", ""),
    (r"@supports[^{]*\{([^{}]*\{[^{}]*\})*\s*\}", ""),
    (r"(:is\([^():]+), :has\(", r"\1, :is("),
    (r"((?:-webkit-)?([a-z-]+): [^;]+;) \2: [^;]+;", r"\1"),
]
NEWER_APIS = {
    "AbortSignal": "timeout any",
    "AbortSignal.prototype": "reason throwIfAborted",
    "Array": "fromAsync",
    "Array.prototype": "at findLast findLastIndex toReversed toSorted toSpliced with",
    "Crypto.prototype": "randomUUID",
    "Document": "parseHTMLUnsafe",
    "Document.prototype": "startViewTransition adoptedStyleSheets",
    "Element.prototype": "checkVisibility moveBefore setHTMLUnsafe",
    "HTMLDialogElement.prototype": "showModal",
    "HTMLElement.prototype": "inert showPopover",
    "HTMLFormElement.prototype": "requestSubmit",
    "HTMLInputElement.prototype": "showPicker",
    "Intl": "Segmenter DurationFormat supportedValuesOf",
    "Map": "groupBy",
    "Navigator.prototype": "locks wakeLock userActivation",
    "Object": "hasOwn groupBy",
    "Promise": "withResolvers",
    "Set.prototype": "union intersection difference isSubsetOf",
    "String.prototype": "at isWellFormed",
    "SubmitEvent.prototype": "submitter",
    "URL": "canParse",
    "window": "structuredClone BroadcastChannel requestIdleCallback CompressionStream cookieStore reportError Temporal",
}
NEWER_NAMES = " ".join(NEWER_APIS.values()).split()
NEWER_SCRIPT = re.compile(
    # A short name may as well be a field of our own, so it counts only where it is called.
    "|".join(rf"\.{name}\(" if name.islower() else rf"\b{name}\b" for name in NEWER_NAMES)
    + r"|beforeunload|new FormData\([^()]+,|\(\?<[=!]|\bstatic \{|^(const .* = )?await |\bsubmitter\b",
    re.MULTILINE,
)


def files(suffix):
    return pytest.mark.parametrize("path", sorted(STATIC.rglob(f"*.{suffix}")), ids=lambda path: path.name)


def newer_css(text):
    for pattern, replacement in GUARDED_CSS:
        text = re.sub(pattern, replacement, text)
    return [found[0] for found in NEWER_CSS.finditer(text)]


@files("css")
def test_no_style_depends_on_a_newer_browser(path):
    # uPlot's `user-select` only keeps a drag from marking text.
    assert newer_css(path.read_text()) == (["user-select:"] if path.name == "uPlot.min.css" else [])


@files("js")
def test_no_script_depends_on_a_newer_browser(path):
    # Neither a comment nor asking whether it is there makes use of a feature.
    code = re.sub(r'(?m)^\s*(//|/\*\*).*|"\w+" in ', "", path.read_text())
    assert [found[0] for found in NEWER_SCRIPT.finditer(code)] == []


@pytest.fixture
def old_browser(browse, member_with):
    """Chromium with the newer APIs deleted, and the newer CSS renamed to what no browser knows."""

    def rename(route):
        newer = r"(?<=:)(has|focus-visible)\b|light-dark|color-mix|subgrid|scripting|dvh|anywhere|accent-color"
        path = STATIC / route.request.url.split("/static/")[1]
        route.fulfill(content_type="text/css", body=re.sub(newer, r"x\g<0>", path.read_text()))

    page = browse(member_with(Role.SCORER), service_workers="block")
    deletions = (f"delete {owner}.{name};" for owner, names in NEWER_APIS.items() for name in names.split())
    page.add_init_script("".join(deletions))
    page.route("**/static/css/*.css", rename)
    return page


@pytest.mark.parametrize("screen", ["phone"])
def test_recording_and_reading_work_without_the_newer_features(old_browser, club, failing_requests):
    club.play("Ada", "Борис", scores=[2, 1])
    page = old_browser
    page.goto(RECORD)
    expect(page.locator(".nav")).to_have_css("background-color", "rgb(20, 56, 44)")
    expect(page.locator(".nav")).to_have_css("position", "fixed")
    choose(page, "Azul", "Ada")
    expect(score(page, "Ada")).to_be_visible()
    for unused in seat(page, "Ada").get_by_label("Won"), page.get_by_label("Played at"), page.get_by_text("Or type"):
        expect(unused).to_be_hidden()
    assert_usable(page)
    page.get_by_role("button", name="Start over").tap()
    enter_offline(page)
    page.context.set_offline(False)
    expect(page.get_by_text(SAVED)).to_be_visible()

    choose(page, "Azul", "Ada")
    page.get_by_role("button", name="Save match").tap()
    page.get_by_role("button", name="Save it anyway").tap()
    page.wait_for_url("**/matches/*/")
    assert results() == [("Ada", "", None, None)]

    page.emulate_media(color_scheme="dark")
    page.goto(f"/c/club/players/{club.player('Ada').pk}/")
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 22, 20)")
    expect(page.locator(".chart canvas")).to_be_visible()
    page.clock.install()
    page.goto("/c/club/a/main/projector/")
    club.play("Newcomer", "Ada")
    page.clock.fast_forward(13_000)
    expect(page.locator(".standings")).to_contain_text("Newcomer")
    page.goto("/api/v1/docs/")
    expect(page.get_by_text("The OpenAPI document holds all of it")).to_be_visible()
