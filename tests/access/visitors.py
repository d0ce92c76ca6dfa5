"""Someone who asks for URLs: with a session on pages, and with a personal token in the API."""

from copy import deepcopy

from django.db import transaction
from django.test import Client
from django.urls import resolve

from communities.models import AuditEntry, Role
from communities.tokens import create_personal_token
from tests.access.routes import ACCOUNT, ANYONE, NOBODY, READER

API_METHODS = "GET", "POST", "PUT", "PATCH", "DELETE"


def methods_of(url):
    view = getattr(resolve(url).func, "view_class", None)
    own = [method for method in API_METHODS if hasattr(view, method.lower())]
    return own if url.startswith("/api/") and own else ["GET", "POST"]


class Visitor:
    def __init__(self, user=None, role=0, share_secret=""):
        self.user, self.role, self.share_secret = user, role, share_secret
        self.browser, self.program = Client(raise_request_exception=False), Client(raise_request_exception=False)
        if share_secret:
            self.browser.cookies["share"] = self.program.cookies["share"] = share_secret
        if user:
            user.set_password("some pages ask for it again")
            user.save()
            self.browser.force_login(user)
            secret = create_personal_token(user.pk, "Walk", Role.OWNER)[1]
            self.program.defaults["HTTP_AUTHORIZATION"] = f"Bearer {secret}"

    def ask(self, method, url):
        """The answer, with its whole `body` and whether it `changed` anything. Any change is undone."""
        cookies = deepcopy(self.browser.cookies)
        with transaction.atomic():
            logged = AuditEntry.objects.count()
            if url.startswith("/api/"):
                answer = self.program.generic(method, url, "" if method == "GET" else "{}", "application/json")
            else:
                answer = self.browser.generic(method, url)
            answer.body, answer.changed = answer.getvalue(), AuditEntry.objects.count() != logged
            transaction.set_rollback(True)
        self.browser.cookies = cookies
        return answer

    def can_see(self, community, url):
        return community.is_public or bool(self.role) or bool(self.share_secret and not url.startswith("/api/"))

    def meets(self, need, community, url):
        if isinstance(need, Role):
            return self.role >= need
        return {ANYONE: True, ACCOUNT: bool(self.user), READER: self.can_see(community, url), NOBODY: False}[need]
