import re
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from datetime import timedelta
from threading import Barrier

import pytest
import time_machine
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test import Client
from django.urls import resolve
from django.utils import timezone

from communities.founding import update_community
from communities.invitations import create_invitation
from communities.models import Community, Role, User
from communities.models.tokens import Token
from config.models import Submission
from tests.access.routes import ROUTES
from tests.access.world import furnish
from tests.config.forms import forms_on

PASSWORD = "correct horse battery"
TOKEN_FORM = {"name": "Phone", "role": Role.MEMBER}


def everything():
    """But for revisions, which merely taking the lock renews."""
    rows = {model: model._base_manager.order_by("pk").values() for model in apps.get_models()}
    return {model: [row | {"revision": None} for row in some] for model, some in rows.items()}


def what_came(answer):
    return answer.status_code, answer.get("Location"), answer.content, answer.cookies.output()


def opened(client, url, **typed):
    """A form's fields, with the token of a page that was opened just now."""
    return typed | {"csrfmiddlewaretoken": re.search(r'"csrfmiddlewaretoken" value="(\w+)"', client.get(url).text)[1]}


@pytest.fixture
def browser(member_with):
    client = Client(enforce_csrf_checks=True)
    client.force_login(member_with(Role.OWNER))
    return client


def test_every_form_of_every_page_is_saved_once_and_answered_alike(club, browser, settings):
    settings.MAIL_ENABLED = True
    values, saved, sent = furnish(club), set(), set()
    pages = [template.format(**values) for template in ROUTES if not template.startswith("/api/")]
    pages += [f"/c/club/players/{values['player']}/merge/?choice={values['other']}"]
    for url, fields in (form for page in pages for form in forms_on(browser, page)):
        assert fields.get("csrfmiddlewaretoken"), url
        if (form := (url, str({**fields, "csrfmiddlewaretoken": ""}))) in sent:
            continue
        sent.add(form)
        cookies = deepcopy(browser.cookies)
        with transaction.atomic():
            before, first = everything(), browser.post(url, fields)
            if (stored := everything()) != before:
                saved.add(resolve(url.partition("?")[0]).url_name)
                browser.cookies = deepcopy(cookies)  # as after a double tap, which drops the first answer
                assert what_came(browser.post(url, fields)) == what_came(first), url
                assert everything() == stored, url
            transaction.set_rollback(True)
        browser.cookies = cookies
    assert saved >= {"adjustments", "arena-new", "found", "claim-decide", "player-merge", "invitation-revoke", "tokens"}
    assert len(saved) >= 25, saved


def test_no_route_that_takes_a_post_is_answered_twice(club, browser):
    """Whatever a view would do, a repeat does not reach it."""
    values, token = furnish(club), opened(browser, "/found/")
    for url in (template.format(**values) for template in ROUTES if not template.startswith("/api/")):
        cookies = deepcopy(browser.cookies)
        with transaction.atomic():
            browser.post(url, token)
            browser.cookies, stored = deepcopy(cookies), everything()
            browser.post(url, token)
            assert everything() == stored, url
            transaction.set_rollback(True)
        browser.cookies = cookies


def test_signing_up_twice_signs_in_the_one_account(operator):
    phone, link = Client(enforce_csrf_checks=True), create_invitation(operator, max_uses=1).get_absolute_url()
    [(url, fields)] = [form for form in forms_on(phone, link) if "password1" in form[1]]
    cookies, fields = deepcopy(phone.cookies), fields | {"username": "ada", "password1": PASSWORD}
    first = phone.post(url, fields)
    phone.cookies = cookies
    assert phone.post(url, fields)["Location"] == first.url == "/c/club/claim/"
    assert phone.get(first.url).status_code == 200
    assert User.objects.count() == 1


def test_reloading_a_new_tokens_page_shows_the_same_token_which_is_stored_nowhere(browser):
    form = opened(browser, "/account/tokens/", **TOKEN_FORM)
    first, second = (re.search(r"lh_\w{40}", browser.post("/account/tokens/", form).text)[0] for _ in range(2))
    assert first == second
    assert Token.objects.count() == 1
    assert first.encode() not in bytes(Submission.objects.get().encrypted_answer)


def test_after_signing_out_the_answer_is_shown_to_nobody(browser):
    form = opened(browser, "/account/tokens/", **TOKEN_FORM)
    browser.post("/account/tokens/", form)
    cookies = deepcopy(browser.cookies)
    browser.post("/accounts/logout/", opened(browser, "/accounts/logout/"))
    assert browser.post("/account/tokens/", form).status_code == 302
    browser.cookies = cookies
    assert browser.post("/account/tokens/", form).status_code == 302


def test_the_same_fields_from_a_fresh_page_or_after_another_change_are_meant(browser):
    page = opened(browser, "/account/tokens/", **TOKEN_FORM)
    for form in page, page | {"name": "Tablet"}, page, opened(browser, "/account/tokens/", **TOKEN_FORM):
        browser.post("/account/tokens/", form)
    assert Token.objects.count() == 4


def test_an_old_form_that_is_sent_again_does_not_claim_to_have_saved(browser, operator):
    page = "/c/club/manage/settings/"
    update_community(operator, is_public=True)
    [form] = [fields for _url, fields in forms_on(browser, page) if "shown-is_public" in fields]
    del form["is_public"]
    first = browser.post(page, form, follow=True)
    [saved] = map(str, first.context["messages"])
    update_community(operator, is_public=True)
    with time_machine.travel(timezone.now() + timedelta(minutes=1)):
        second = browser.post(page, form, follow=True)
    assert second.redirect_chain == first.redirect_chain
    assert "nothing was changed" in second.text
    assert saved not in second.text
    assert Community.objects.get().is_public


def test_a_refused_form_is_judged_afresh(browser):
    form = opened(browser, "/found/", name="Other", slug="club", timezone="UTC")
    assert browser.post("/found/", form).status_code == 200
    Community.objects.update(slug="moved")
    assert browser.post("/found/", form).status_code == 302


def test_a_form_that_was_refused_under_the_lock_is_judged_afresh_too(browser):
    Community.objects.create(slug="taken", name="Other")
    [(url, form)] = [each for each in forms_on(browser, "/c/club/manage/settings/") if "shown-slug" in each[1]]
    assert browser.post(url, form | {"slug": "taken"}).status_code == 200
    Community.objects.filter(slug="taken").update(slug="moved")
    assert browser.post(url, form | {"slug": "taken"}).status_code == 302


def test_a_file_that_was_edited_under_the_same_name_is_another_upload(browser, community):
    page = opened(browser, "/c/club/import/")
    for score in 7, 7, 8:
        browser.post(
            "/c/club/import/", page | {"files": SimpleUploadedFile("a.csv", f"player,score\nA,{score}".encode())}
        )
    assert community.imports.count() == 2


def test_a_request_that_fails_halfway_saves_nothing(browser, monkeypatch):
    form = opened(browser, "/account/tokens/", **TOKEN_FORM)
    monkeypatch.setattr("communities.pages.tokens._reveal", lambda *_: 1 / 0)
    browser.raise_request_exception = False
    assert browser.post("/account/tokens/", form).status_code == 500
    assert not Token.objects.exists()


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    ("url", "fields", "model"),
    [
        ("/found/", {"name": "Twice", "timezone": "UTC"}, "Community"),
        ("/account/tokens/", TOKEN_FORM, "Token"),
        ("/c/club/manage/links/", {"label": "Hall"}, "ShareLink"),
    ],
)
def test_twins_at_the_same_moment_are_saved_once(browser, url, fields, model):
    def submit(_):
        twin = Client(enforce_csrf_checks=True)
        twin.cookies = deepcopy(browser.cookies)
        together.wait()
        try:
            return what_came(twin.post(url, form))
        finally:
            connection.close()

    rows = apps.get_model("communities", model).objects
    form, before, together = opened(browser, url, **fields), rows.count(), Barrier(6)
    with ThreadPoolExecutor(together.parties) as threads:
        answers = set(threads.map(submit, range(together.parties)))
    assert len(answers) == 1
    assert rows.count() == before + 1


@pytest.mark.django_db(transaction=True)
def test_checking_a_password_holds_up_no_writer(community, monkeypatch):
    def rename():
        Community.objects.update(name="Renamed")
        connection.close()

    def check_slowly(*_):
        with ThreadPoolExecutor() as threads:
            threads.submit(rename).result(timeout=60)
        return True

    User.objects.create_user("ada")
    monkeypatch.setattr(User, "check_password", check_slowly)
    client = Client(enforce_csrf_checks=True)
    assert client.post("/accounts/login/", opened(client, "/accounts/login/", login="ada", password="-")).url == "/"
    assert Community.objects.get().name == "Renamed"
