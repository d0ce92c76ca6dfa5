"""Uses the record form as a browser does."""

import secrets
from collections import defaultdict
from html.parser import HTMLParser

from communities.permissions import Actor

RECORD = "/c/club/record/"


class Phone:
    def __init__(self, client, club, user):
        self.client, self.club, self.user = client, club, user
        self.actor = Actor.person(club.community, user.pk)

    def sheet(self, *names, **fields):
        """The fields of a new form for Azul, with these players seated."""
        players = [str(self.club.player(name).pk) for name in names]
        return {"game": self.club.game().pk, "player": players, "key": secrets.token_hex(8), **fields}

    def send(self, fields, url=RECORD):
        return self.client.post(url, fields, headers={"Accept": "application/json"}).json()

    def record(self, *names, **fields):
        return self.send(self.sheet(*names, **fields))

    def open(self, url=RECORD, **query):
        return fields_in(self.client.get(url, query))


def edit_url(match):
    return f"/c/club/matches/{match.pk}/edit/"


def fields_in(response):
    """What a browser would post for the record form on this page."""
    html = response.text
    form = html[html.index('<form id="sheet"') :]
    inputs = _Inputs()
    inputs.feed(form[: form.index("</form>")])
    return dict(inputs.fields)


class _Inputs(HTMLParser):
    def __init__(self):
        super().__init__()
        self.fields = defaultdict(list)

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        is_tick = given.get("type") in ("checkbox", "radio")
        if tag == "input" and "name" in given and (not is_tick or "checked" in given):
            self.fields[given["name"]].append(given.get("value", "on" if is_tick else ""))
