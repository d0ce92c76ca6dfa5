"""A terse way to call the API in a test."""

import json

from django.test import Client

from communities.models import Role
from communities.permissions import Actor
from communities.tokens import create_bot_token, create_personal_token
from tests.api.contract import assert_as_documented


class Api:
    """`api.post("players/", {"name": "Ada"})`. Paths are below the community's, unless they are absolute."""

    def __init__(self, community, token=None):
        self.base = f"/api/v1/communities/{community.slug}/"
        self.client = Client(headers={"Authorization": f"Bearer {token}"} if token else {})

    @classmethod
    def bot(cls, community, role=Role.ADMIN):
        return cls(community, create_bot_token(Actor.operator(community), "Bot", role)[1])

    @classmethod
    def person(cls, community, user, role=Role.OWNER):
        return cls(community, create_personal_token(user.pk, "Phone", role)[1])

    def send(self, method, path, body=None, **headers):
        """`body` may be text, to send what JSON cannot hold. `if_match=…` is the header If-Match."""
        url = path if path.startswith(("/", "http")) else self.base + path
        data = "" if body is None else body if isinstance(body, str | bytes) else json.dumps(body)
        response = self.client.generic(method, url, data, "application/json", headers=headers)
        assert_as_documented(method, response)
        return response

    def get(self, path, **headers):
        return self.send("GET", path, **headers)

    def post(self, path, body=None, **headers):
        return self.send("POST", path, body, **headers)

    def put(self, path, body=None, **headers):
        return self.send("PUT", path, body, **headers)

    def patch(self, path, body=None, **headers):
        return self.send("PATCH", path, body, **headers)

    def delete(self, path, **headers):
        return self.send("DELETE", path, **headers)

    def rows(self, path):
        """Every row of a list, following `next`."""
        rows = []
        while path:
            page = answer(self.get(path))
            rows += page["results"]
            path = page["next"]
        return rows


def answer(response, status=200):
    assert response.status_code == status, response.content
    return response.json() if response.content else None


def refused_fields(response):
    return list(answer(response, 400)["fields"])
