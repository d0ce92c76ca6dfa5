"""Paging by position in time, which neither skips nor repeats rows that share a moment."""

from datetime import datetime
from typing import Generic, NamedTuple, TypeVar

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from communities.times import EARLIEST, LATEST
from ratings.engine.instants import to_instant, to_moment
from ratings.systems.leagues import FOREVER

T = TypeVar("T")


class Position(NamedTuple):
    at: int
    id: int

    def __str__(self) -> str:
        return f"{self.at}_{self.id}"

    @classmethod
    def parse(cls, cursor: str) -> "Position":
        try:
            at, pk = map(int, cursor.split("_"))
        except ValueError:
            at = pk = -1
        if not (to_instant(EARLIEST) <= at <= to_instant(LATEST) and 0 <= pk < FOREVER):
            raise ValidationError({"cursor": _("This is not a place in the list.")})
        return cls(at, pk)

    @property
    def moment(self) -> datetime:
        return to_moment(self.at)


class Page(NamedTuple, Generic[T]):
    items: list[T]
    next: str | None  # the cursor of the following page
