"""The help page's calculator. It is a GET form, so it needs no script and its answer can be shared."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.translation import gettext as _

from arenas.models import Arena
from ratings.systems.base import System
from ratings.what_if import MOST_PLAYERS, Effect, Supposed, what_if

COUNTS = {str(count): count for count in range(2, MOST_PLAYERS + 1)}


class WhatIfForm(forms.Form):
    """Its fields are named as `what_if` names them in its errors."""

    def __init__(self, arena: Arena, system: System, query: QueryDict) -> None:
        super().__init__(query if "players" in query else {"low_wins": arena.game and arena.game.low_wins})
        self.system = system
        self.count = COUNTS.get(query.get("players", ""), 2)
        self.can_add = self.count < MOST_PLAYERS
        self.effects: list[Effect] = []
        self.columns = {name: _(figure.label) for name, figure in system.typed_figures.items()}
        self.columns |= {"score": _("Score"), "place": _("Place"), "team": _("Team")}
        for row in range(self.count):
            for name, title in self.columns.items():
                label = _("%(column)s of player %(number)d") % {"column": title, "number": row + 1}
                field = self.fields[f"results.{row}.{name}"] = self._cell(name)
                field.label = field.widget.attrs["aria-label"] = label
        self.fields["low_wins"] = forms.BooleanField(label=_("The low score wins"), required=False)
        if system.minds_forfeits:
            self.fields["forfeit"] = forms.BooleanField(label=_("Forfeit"), required=False)

    def rows(self) -> list[list[forms.BoundField]]:
        return [[self[f"results.{row}.{name}"] for name in self.columns] for row in range(self.count)]

    def clean(self) -> None:
        if self.errors:
            return
        players, values = [self._player(row) for row in range(self.count)], self.cleaned_data
        try:
            self.effects = what_if(
                self.system, players, low_wins=values["low_wins"], forfeit=values.get("forfeit", False)
            )
        except ValidationError as error:
            for name, messages in error.message_dict.items():
                self.add_error(name if name in self.fields else None, messages[0])

    def _cell(self, name: str) -> forms.Field:
        if name == "team":
            return forms.CharField(required=False)
        if name == "place":
            return forms.IntegerField(required=False, min_value=1)
        return forms.FloatField(required=False)

    def _player(self, row: int) -> Supposed:
        typed: dict[str, Any] = {name: self.cleaned_data[f"results.{row}.{name}"] for name in self.columns}
        figures = {name: typed[name] for name in self.system.typed_figures if typed[name] is not None}
        return Supposed(figures, typed["score"], typed["place"], typed["team"])
