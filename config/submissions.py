"""Every form is safe to submit twice: a repeat changes nothing, and gets the first answer.

Django masks the CSRF token anew for each page that it renders, so the token tells which page a form came from, and no
form can forget to carry it. A request's writes and its stored answer commit together. A twin that ran at the same
time finds that answer at its own end, and is rolled back.
"""

import base64
import hashlib
import json
import zlib
from collections.abc import Callable
from datetime import timedelta
from functools import cached_property, partial
from typing import Any

from cryptography.fernet import Fernet
from django.conf import settings
from django.contrib import messages
from django.contrib.messages.storage.cookie import CookieStorage
from django.contrib.sessions.models import Session
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.http import escape_leading_slashes
from django.utils.translation import gettext as _

from communities.locks import WriteLog, lazy_transaction
from config.middleware import DATABASE_AWAY, unavailable
from config.models import Submission

KEPT_FOR = timedelta(days=7)
DOUBLE_TAP = timedelta(seconds=15)  # on a slow line


class SubmitOnceMiddleware:
    """It stands outside the session's middleware, since a browser may never see the cookies of a first answer."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.method != "POST" or request.path_info.startswith("/api/"):
            return self.get_response(request)
        form = PostedForm(request)
        try:
            try:
                with lazy_transaction():
                    return form.first_answer() or self._answer(request, form)
            except IntegrityError:
                # A twin stored its answer at the same moment.
                if first := form.first_answer():
                    return first
                raise
        except DATABASE_AWAY as error:
            return unavailable(request, error)

    def _answer(self, request: HttpRequest, form: "PostedForm") -> HttpResponse:
        with transaction.get_connection().execute_wrapper(writes := WriteLog()):
            response = self.get_response(request)
        if response.status_code >= 500 or writes.has_timed_out or transaction.get_rollback():
            transaction.set_rollback(True)
        elif first := form.first_answer():
            transaction.set_rollback(True)
            return first
        elif writes.has_uncommitted:
            form.store_answer(response)
        return response


class PostedForm:
    """An answer may show a new token, so it is encrypted with a key that only the same request gives."""

    def __init__(self, request: HttpRequest) -> None:
        self.request = request
        self.token = request.POST.get("csrfmiddlewaretoken") or request.headers.get("X-CSRFToken", "")
        self.session_key = request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")
        files = [(name, each.name, _file_digest(each)) for name, some in request.FILES.lists() for each in some]
        self.contents = json.dumps([self.token, request.get_full_path(), sorted(request.POST.lists()), files])
        self.key = _digest("key", self.contents).hex()

    def first_answer(self) -> HttpResponse | None:
        stored = Submission.objects.filter(key=self.key).first() if self.token else None
        if stored is None:
            return None
        answer = json.loads(zlib.decompress(self._cipher.decrypt(bytes(stored.encrypted_answer))))
        if not self._is_same_visitor(*answer["sessions"]):
            return HttpResponseRedirect(escape_leading_slashes(self.request.get_full_path()))
        location = answer["headers"].get("Location")
        make = partial(HttpResponseRedirect, location) if location else HttpResponse
        response = make(content=answer["content"].encode("latin-1"), status=answer["status"], headers=answer["headers"])
        for name, (value, attributes) in answer["cookies"].items():
            response.cookies[name] = value
            response.cookies[name].update(attributes)
        if location and timezone.now() - stored.created_at > DOUBLE_TAP:
            self._say_nothing_changed(response)
        return response

    def store_answer(self, response: HttpResponse) -> None:
        """In place of the page's earlier one: saving A, then B, then A again is three changes."""
        if not self.token:
            return
        new_session = response.cookies.get(settings.SESSION_COOKIE_NAME)
        answer = {
            "status": response.status_code,
            "headers": dict(response.headers),
            "cookies": {name: (each.value, dict(each)) for name, each in response.cookies.items()},
            "content": response.content.decode("latin-1"),
            "sessions": [self.session_key, self.session_key if new_session is None else new_session.value],
        }
        page = _digest("page", self.token).hex()
        Submission.objects.filter(page=page).exclude(key=self.key).delete()
        encrypted = self._cipher.encrypt(zlib.compress(json.dumps(answer).encode()))
        Submission.objects.create(key=self.key, page=page, encrypted_answer=encrypted)

    def _say_nothing_changed(self, response: HttpResponse) -> None:
        """In place of the first answer's "Saved": after going Back to a form, its user may mean it again."""
        message = _("You had already sent this form, so nothing was changed. To send it anew, reload the form first.")
        storage = CookieStorage(self.request)
        storage.add(messages.WARNING, message)
        storage.update(response)

    def _is_same_visitor(self, before: str, after: str) -> bool:
        """After signing out, Back and Reload must not show the next person what was answered."""
        return self.session_key in (before, after) and (not after or Session.objects.filter(pk=after).exists())

    @cached_property
    def _cipher(self) -> Fernet:
        return Fernet(base64.urlsafe_b64encode(_digest("cipher", self.contents)))


def forget_old_submissions() -> None:
    Submission.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()


def _digest(purpose: str, text: str) -> bytes:
    return salted_hmac(f"leaguehall.submission.{purpose}", text, algorithm="sha256").digest()


def _file_digest(file: Any) -> str:
    digest = hashlib.file_digest(file.file, "sha256").hexdigest()
    file.seek(0)
    return digest
