"""Lists, a page at a time. A cursor says where a page ended, so ties and new rows cause no skip or repeat."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from django.core import signing
from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast, Coalesce, Length
from django.http import HttpRequest
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.utils.urls import replace_query_param

from communities.api.fields import validated

USUAL_LIMIT = 50
LARGEST_LIMIT = 500
MAX_PAGE_ITEMS = 10_000  # seats, rating changes and the like, within a page's rows
CHARACTERS_PER_ITEM = 100


# How many items these rows hold. It may stop counting once it is past `MAX_PAGE_ITEMS`.
Weigh = Callable[[Sequence[Any]], int]


class PageQuery(serializers.Serializer):
    limit = serializers.IntegerField(
        min_value=1,
        default=USUAL_LIMIT,
        help_text=f"Rows to a page, up to {LARGEST_LIMIT}. Large rows make a page shorter: follow `next`.",
    )
    cursor = serializers.CharField(required=False, help_text="Follow `next`, which carries it.")

    def validate_limit(self, limit: int) -> int:
        return min(limit, LARGEST_LIMIT)


class PageSerializer(serializers.Serializer):
    next = serializers.URLField(allow_null=True)


@cache
def page_of(row: type[serializers.Serializer]) -> type[serializers.Serializer]:
    """The schema of a list of these."""
    name = row.__name__.removesuffix("Serializer")
    return type(f"{name}PageSerializer", (PageSerializer,), {"results": row(many=True)})


def paged(
    request: HttpRequest,
    rows: QuerySet,
    order: Sequence[str],
    describe: Callable[[list[Any]], Any],
    weigh: Weigh | None = None,
) -> dict[str, Any]:
    """`order` names attributes that are never null and together unique, such as `("-played_at", "-id")`.

    Where rows can be large, `weigh` shortens the page.
    """
    query = validated(PageQuery, request.GET)
    if "cursor" in query:
        rows = rows.filter(_after(order, read_cursor(request, query["cursor"])))
    found = list(rows.order_by(*order)[: query["limit"] + 1])
    page, following = _lightened(found[: query["limit"]], weigh), None
    if len(found) > len(page):
        following = next_url(request, [str(getattr(page[-1], name.lstrip("-"))) for name in order])
    return {"results": describe(page), "next": following}


def sliced(
    request: HttpRequest,
    rows: Sequence[Any],
    describe: Callable[[Any], Any] = list,
    weigh: Weigh | None = None,
) -> dict[str, Any]:
    """A page of rows that are computed whole, in a settled order."""
    query = validated(PageQuery, request.GET)
    start = read_cursor(request, query["cursor"]) if "cursor" in query else 0
    page = _lightened(list(rows[start : start + query["limit"]]), weigh)
    end = start + len(page)
    return {"results": describe(page), "next": next_url(request, end) if end < len(rows) else None}


def paged_audit_entries(request: HttpRequest, entries: QuerySet, describe: Callable[[Any], Any]) -> dict[str, Any]:
    """Newest first. An entry may hold two whole matches or rulebooks, so they are weighed before they are loaded."""
    before, after = (Coalesce(Length(Cast(name, TextField())), 0) for name in ("before", "after"))
    return paged(
        request,
        entries.select_related(None).only("community").annotate(length=before + after),
        ["-id"],
        lambda page: list(map(describe, entries.filter(id__in=[each.pk for each in page]).order_by("-id"))),
        lambda page: sum(each.length for each in page) // CHARACTERS_PER_ITEM,
    )


def next_url(request: HttpRequest, position: Any) -> str:
    return replace_query_param(request.build_absolute_uri(), "cursor", _signer(request).sign_object(position))


def read_cursor(request: HttpRequest, cursor: str) -> Any:
    try:
        return _signer(request).unsign_object(cursor)
    except signing.BadSignature:
        raise serializers.ValidationError({"cursor": _("This is not a cursor of this list.")}) from None


def _lightened(page: list[Any], weigh: Weigh | None) -> list[Any]:
    while weigh and weigh(page) > MAX_PAGE_ITEMS and len(page) > 1:
        page = page[: len(page) // 2]
    return page


def _signer(request: HttpRequest) -> signing.Signer:
    """What is signed needs no other checking."""
    return signing.Signer(salt=request.path, sep=".")


def _after(order: Sequence[str], values: Sequence[str]) -> Q:
    name, beyond = order[0].lstrip("-"), "lt" if order[0].startswith("-") else "gt"
    past = Q(**{f"{name}__{beyond}": values[0]})
    if len(order) == 1:
        return past
    # The plain bound comes first so that an index can start there.
    return Q(**{f"{name}__{beyond}e": values[0]}) & (past | _after(order[1:], values[1:]))
