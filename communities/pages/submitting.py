"""Showing a write function's refusal to the person who asked."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.forms import BaseForm
from django.http import HttpRequest

from communities.locks import lazy_transaction


def posted(request: HttpRequest) -> Any:
    """A form's data. An empty POST is still a POST: unticked boxes send nothing."""
    return request.POST if request.method == "POST" else None


@contextmanager
def refusals_on(form: BaseForm) -> Iterator[None]:
    try:
        with lazy_transaction():  # a refusal takes back what came before it, even inside a larger write
            yield
    except ValidationError as refusal:
        for field, errors in refusal.update_error_dict({}).items():
            form.add_error(field if field in form.fields else None, errors)


@contextmanager
def refusals_as_messages(request: HttpRequest) -> Iterator[None]:
    try:
        with lazy_transaction():
            yield
    except ValidationError as refusal:
        messages.error(request, " ".join(refusal.messages))
