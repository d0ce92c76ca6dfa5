"""The first operator's account, made through the one-time link that `up` prints."""

from datetime import timedelta

from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm, UsernameField
from django.core.signing import BadSignature, TimestampSigner
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from communities.models import User
from config.schema import site_lock

LINK_LASTS = timedelta(days=1)


class OperatorForm(UserCreationForm):
    class Meta:
        model = User
        fields = ["username"]
        field_classes = {"username": UsernameField}


def has_operator() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def operator_path() -> str:
    return reverse("first-operator", args=[_signer().sign("first")])


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def first_operator(request: HttpRequest, token: str) -> HttpResponse:
    if not _is_genuine(token) or has_operator():
        return render(request, "operator/spent.html", status=404)
    form = OperatorForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "operator/first.html", {"form": form})
    with site_lock():
        if has_operator():
            return render(request, "operator/spent.html", status=404)
        form.instance.is_staff = form.instance.is_superuser = True
        user = form.save()
    login(request, user, backend="allauth.account.auth_backends.AuthenticationBackend")
    return redirect("home")


def _signer() -> TimestampSigner:
    return TimestampSigner(salt="leaguehall.operator", sep=".")


def _is_genuine(token: str) -> bool:
    try:
        _signer().unsign(token, max_age=LINK_LASTS)
    except BadSignature:
        return False
    return True
