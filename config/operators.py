"""The first operator's account, made through the one-time link that `up` prints."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm, UsernameField
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from communities.models import User
from config.models import OperatorLink

LINK_LASTS = timedelta(days=1)


class OperatorForm(UserCreationForm):
    class Meta:
        model = User
        fields = ["username"]
        field_classes = {"username": UsernameField}


def has_operator() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def operator_path() -> str:
    token = secrets.token_hex(16)
    OperatorLink.objects.create(digest=_digest(token))
    return reverse("first-operator", args=[token])


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def first_operator(request: HttpRequest, token: str) -> HttpResponse:
    link = OperatorLink.objects.filter(digest=_digest(token), created_at__gt=timezone.now() - LINK_LASTS)
    if not link.exists() or has_operator():
        return render(request, "operator/spent.html", status=404)
    form = OperatorForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "operator/first.html", {"form": form})
    user = form.save(commit=False)  # hashing is slow, and must not hold the lock
    user.is_staff = user.is_superuser = True
    with transaction.atomic():
        if not OperatorLink.objects.all().delete()[0]:
            return render(request, "operator/spent.html", status=404)
        user.save()
    login(request, user, backend="allauth.account.auth_backends.AuthenticationBackend")
    return redirect("home")


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
