import json

import pytest

from arenas.models import Match
from communities.models import Role
from tests.browser.engines import ScriptError, firefox, webkit
from tests.live.servers import eventually
from tests.live.site import PASSWORD


@pytest.mark.parametrize("launch", [webkit, firefox])
def test_signing_in_recording_and_reading_the_board(launch, tmp_path, live_server, transactional_db, club, member_with):
    scorer = member_with(Role.SCORER)
    scorer.set_password(PASSWORD)
    scorer.save()
    club.game()
    ada, boris = club.player("Ada").pk, club.player("Борис").pk
    site = f"http://127.0.0.1:{live_server.thread.port}"

    with launch(tmp_path) as browser:

        def on(selector, action):
            return browser.evaluate(f"((element) => {action})(document.querySelector({json.dumps(selector)}))")

        def type_in(selector, text):
            assert on(selector, f"(element.focus(), document.execCommand('insertText', false, {json.dumps(text)}))")

        def arrive_at(part):
            has_arrived = f"document.readyState === 'complete' && location.pathname.includes('{part}')"
            eventually(lambda: browser.evaluate(has_arrived), ScriptError)

        browser.goto(f"{site}/accounts/login/?next=/c/club/record/")
        type_in("[name=login]", scorer.username)
        type_in("[name=password]", PASSWORD)
        on("[name=login]", "element.form.querySelector('button').click()")
        arrive_at("/record/")

        for number, (player, points) in enumerate([(ada, "5"), (boris, "7")], start=1):
            on(f"button.chip[value='{player}']", "element.click()")
            type_in(f".seat:nth-child({number}) [name=score]", points)
        assert on(".seat .won", "element.offsetWidth") == 0
        on("[data-save]", "element.click()")
        arrive_at("/matches/")

        browser.goto(f"{site}/c/club/")
        assert on(".board .name", "element.textContent") == "Борис"
        assert on(".masthead", "getComputedStyle(element).backgroundColor") == "rgb(20, 56, 44)"
    assert list(Match.objects.get().results.values_list("player", "score")) == [(ada, 5), (boris, 7)]
