from html import unescape

import pytest
from django.utils.html import strip_tags


@pytest.fixture
def community(community):
    community.is_public = True
    community.save()
    return community


@pytest.fixture
def read(client, community):
    """`read("matches/")` is the text in that page's <main>, on one line."""

    def text_of(path="", status=200, **query):
        response = client.get(f"/c/club/{path}", query)
        assert response.status_code == status
        main = response.text.partition("<main")[2].partition("</main>")[0].rpartition("outbox.js")[2]
        return " ".join(unescape(strip_tags(main.replace("<", " <"))).split())

    return text_of
