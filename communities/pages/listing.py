from typing import Any

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

from communities.pages.forms import SearchForm

PAGE_SIZE = 60


def searched(request: HttpRequest, rows: QuerySet, key: str = "name_key", order: str = "sort_key") -> dict[str, Any]:
    """A template's `search` form and the `page` of rows that it finds, by name."""
    search = SearchForm(request.GET)
    found = search.narrow(rows, key, order)
    return {"search": search, "page": Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))}
