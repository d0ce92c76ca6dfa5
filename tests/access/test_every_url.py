"""Walks every URL as each kind of visitor."""

from string import Formatter

import pytest
from django.urls import URLResolver, get_resolver, resolve

from communities.founding import found_community
from communities.members import admit
from communities.models import Role, User
from ratings.anonymising import anonymise_player, mentions_of
from tests.access.routes import ROUTES
from tests.access.visitors import Visitor, methods_of
from tests.access.world import FORMER_NAME, NAME, OUTSIDE_ID, furnish
from tests.club import Club

OUTSIDERS = "stranger", "admin of another community"
INSIDERS = "holder of a share link", *Role.names


@pytest.fixture
def values(club, settings):
    settings.MAIL_ENABLED = True
    return furnish(club)


@pytest.fixture
def elsewhere(db):
    return Club(found_community(None, "Elsewhere"))


@pytest.fixture
def visitor(values, member_with, elsewhere):
    def make(kind):
        if kind in Role.names:
            return Visitor(member_with(Role[kind]), Role[kind])
        if kind == "admin of another community":
            return Visitor(admit(elsewhere.actor, User.objects.create_user("rival"), Role.ADMIN).user)
        return Visitor(share_secret=values["link_secret"] if kind == "holder of a share link" else "")

    return make


def requests(values, templates=ROUTES):
    for template in templates:
        url, need = template.format(**values), ROUTES[template]
        for method in methods_of(url):
            yield template, method, url, need[method] if isinstance(need, dict) else need


def routes_of(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern).removeprefix("^")
        if not isinstance(pattern, URLResolver):
            yield route
        elif pattern.namespace != "admin":
            yield from routes_of(pattern.url_patterns, route)


def is_refusal(answer):
    return answer.status_code in (401, 403, 404) or answer.get("Location", "").startswith("/accounts/login/?next=")


def test_the_table_knows_every_url(values):
    known = {resolve(template.format(**values)).route for template in ROUTES}
    unknown = sorted(set(routes_of(get_resolver().url_patterns)) - known)
    assert not unknown, "\n".join(["Add these to tests/access/routes.py:", *unknown])


@pytest.mark.parametrize(
    ("kind", "is_public"), [(kind, False) for kind in OUTSIDERS + INSIDERS] + [(kind, True) for kind in OUTSIDERS]
)
def test_each_visitor_gets_in_exactly_where_they_should(community, values, visitor, kind, is_public):
    community.is_public = is_public
    community.save()
    someone, wrong = visitor(kind), []
    for _, method, url, need in requests(values):
        answer = someone.ask(method, url)
        if answer.status_code == 405 and not url.startswith("/api/"):
            continue
        is_right = not is_refusal(answer) if someone.meets(need, community, url) else is_refusal(answer)
        if answer.status_code >= 500 or not is_right or (answer.changed and (is_refusal(answer) or method == "GET")):
            wrong.append(f"{method} {url}: {answer.status_code}")
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("kind", OUTSIDERS)
def test_to_an_outsider_a_private_community_is_like_a_missing_one(community, values, visitor, kind):
    someone, wrong = visitor(kind), []
    for template, method, url, _ in requests(values):
        answer = someone.ask(method, url)
        if "{slug}" in template:
            missing = someone.ask(method, template.format(**values | {"slug": "none"}))
            if answer.status_code != missing.status_code or community.name.encode() in answer.body:
                wrong.append(f"{method} {url}: {answer.status_code}, not {missing.status_code}")
        if NAME.encode() in answer.body:
            wrong.append(f"{method} {url} names a player")
    assert not wrong, "\n".join(wrong)


def test_an_absurd_id_or_another_communitys_is_like_one_that_is_gone(values, visitor, elsewhere):
    owner, foreign, wrong = visitor("OWNER"), furnish(elsewhere), []
    for template, method, _, _ in requests(values, [each for each in ROUTES if "{slug}" in each]):
        for name in {field for _, field, _, _ in Formatter().parse(template)} - {"slug", None}:
            urls = [template.format(**values | {name: each}) for each in (10**9, foreign[name], 10**30)]
            gone, theirs, absurd = answers = [owner.ask(method, url) for url in urls]
            # A form or a poll may answer for a row that has just gone, so that nothing typed is lost.
            is_shown = method == "GET" and theirs.status_code == 200 and theirs.body
            is_right = theirs.status_code == gone.status_code < 500 and absurd.status_code in (404, gone.status_code)
            if is_shown or not is_right or any(answer.changed for answer in answers):
                wrong.append(f"{method} {template}: {[answer.status_code for answer in answers]}")
    assert not wrong, "\n".join(wrong)


def test_the_django_admin_admits_no_owner_of_a_community(visitor):
    owner = visitor("OWNER")
    for url in "/admin/", "/admin/communities/community/":
        assert owner.ask("GET", url).url.startswith("/admin/login/")


def test_an_anonymised_name_is_in_no_answer(club, values, visitor):
    owner = visitor("OWNER")

    def naming_her():
        answers = {url: owner.ask("GET", url) for _, method, url, _ in requests(values) if method == "GET"}
        words = [word.lower().encode() for word in (NAME, FORMER_NAME, OUTSIDE_ID)]
        return [url for url, answer in answers.items() if any(word in answer.body.lower() for word in words)]

    assert len(naming_her()) > 20
    anonymise_player(club.actor, club.player(NAME), [each.key for each in mentions_of(club.player(NAME))])
    assert naming_her() == []
