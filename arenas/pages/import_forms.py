"""The preview of an import as a form: its fields follow from what was found in the files."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from arenas.importing.options import check_options
from arenas.models.imports import Import
from arenas.readers.headers import SIDE_ROLE
from arenas.readers.records import Options
from communities.names import NAME_LENGTH, name_key

ROLE_LABELS = {
    "ignore": gettext_lazy("Not used"),
    "match": gettext_lazy("Match number"),
    "date": gettext_lazy("Date"),
    "time": gettext_lazy("Time"),
    "game": gettext_lazy("Game"),
    "player": gettext_lazy("Player"),
    "score": gettext_lazy("Score"),
    "place": gettext_lazy("Place"),
    "team": gettext_lazy("Team"),
    "winner": gettext_lazy("Winner"),
    "loser": gettext_lazy("Loser"),
    "winner_score": gettext_lazy("Winner’s score"),
    "loser_score": gettext_lazy("Loser’s score"),
    "result": gettext_lazy("Result, such as 3:1"),
    "own_score": gettext_lazy("This player’s scores"),
    "own_place": gettext_lazy("This player’s places"),
    "draw": gettext_lazy("Drawn, yes or no"),
    "forfeit": gettext_lazy("Forfeit, yes or no"),
    "friendly": gettext_lazy("Friendly, yes or no"),
    "anonymous": gettext_lazy("Anonymous, yes or no"),
    "low_wins": gettext_lazy("Low score wins, yes or no"),
}
SIDE_LABELS = {
    "player": gettext_lazy("Side %(number)d: player"),
    "score": gettext_lazy("Side %(number)d: score"),
    "place": gettext_lazy("Side %(number)d: place"),
}
LAYOUT_LABELS = {
    "player_rows": gettext_lazy("A row for each player"),
    "sides": gettext_lazy("A row for each match"),
    "winner_loser": gettext_lazy("Winner and loser"),
    "player_columns": gettext_lazy("A column for each player"),
}
DIRECTIONS = [("high", gettext_lazy("Highest score wins")), ("low", gettext_lazy("Lowest score wins"))]
AS_FOUND = ("", gettext_lazy("As the file shows"))
ASK = ("", "—")
MOST_LISTED = 1000  # fields of one kind


class PreviewForm(forms.Form):
    game = forms.CharField(
        label=gettext_lazy("Game"), help_text=gettext_lazy("For matches that name none."), max_length=NAME_LENGTH
    )
    date = forms.CharField(
        label=gettext_lazy("Date"),
        help_text=gettext_lazy("For matches that have none."),
        widget=forms.DateInput({"type": "date"}),
    )
    date_order = forms.ChoiceField(
        label=gettext_lazy("Order of dates"),
        choices=[
            AS_FOUND,
            ("dmy", gettext_lazy("Day first: 31/12/2025")),
            ("mdy", gettext_lazy("Month first: 12/31/2025")),
            ("ymd", gettext_lazy("Year first: 25-12-31")),
        ],
    )
    decimal = forms.ChoiceField(label=gettext_lazy("Decimal mark"), choices=[AS_FOUND, (".", "81.5"), (",", "81,5")])
    low_wins = forms.ChoiceField(label=gettext_lazy("Scores"), choices=[AS_FOUND, *DIRECTIONS])
    timezone = forms.CharField(
        label=gettext_lazy("Time zone"), help_text=gettext_lazy("If it is not the community’s."), max_length=64
    )
    encoding = forms.CharField(
        label=gettext_lazy("Encoding"),
        help_text=gettext_lazy("If names look garbled: windows-1251, say."),
        max_length=40,
    )
    edited_rows = forms.ChoiceField(
        label=gettext_lazy("What to do with edited rows"),
        choices=[
            ASK,
            ("correct", gettext_lazy("Correct the stored matches")),
            ("skip", gettext_lazy("Keep the stored matches")),
            ("add", gettext_lazy("Add them as further matches")),
        ],
    )
    level_scores = forms.ChoiceField(
        label=gettext_lazy("Winner and loser with one score"),
        choices=[ASK, ("draw", gettext_lazy("It is a draw")), ("winner", gettext_lazy("The winner has won"))],
    )
    absent = forms.CharField(
        label=gettext_lazy("Code for an absent player"),
        help_text=gettext_lazy("In a column for each player. Enter - if every number is a score."),
        max_length=NAME_LENGTH,
    )
    game_from_tab = forms.BooleanField(label=gettext_lazy("Each tab is named after its game"))
    split_teams = forms.BooleanField(label=gettext_lazy("Read “A & B” as a team if A or B also plays apart"))
    skip_bad_rows = forms.BooleanField(label=gettext_lazy("Leave out the matches that cannot be read"))
    keep_lookalikes = forms.BooleanField(label=gettext_lazy("Add the matches that look already recorded"))
    keep_contradictions = forms.BooleanField(
        label=gettext_lazy("Winners outrank places, and places scores, however often they disagree")
    )
    forget_choices = forms.BooleanField(label=gettext_lazy("Do not use what was chosen for these headers before"))

    def __init__(self, batch: Import, data: Any = None) -> None:
        self.stored, self.summary = Options(**batch.options), batch.details
        direction = {None: "", False: "high", True: "low"}[self.stored.low_wins]
        super().__init__(data, initial=batch.options | {"low_wins": direction})
        self._subjects: dict[
            str, tuple[str, str]
        ] = {}  # by field: its kind, and the tab, column or name that it is about
        self._mates: dict[str, str] = {}
        self.files_found = [self._describe(file) for file in self.summary.get("files", ())]
        self.games = [game | {"field": self._direction(game)} for game in self.summary.get("games", ())[:MOST_LISTED]]
        self.same_players = list(self._same("same_players", self.summary.get("new_players", ())))
        self.same_games = list(self._same("same_games", self.summary.get("games", ())[:MOST_LISTED]))
        if readings := next((file["encodings"] for file in self.files_found if file.get("encodings")), None):
            choices = [ASK, *((name, f"{word} ({name})") for name, word in readings.items())]
            self.fields["encoding"] = forms.ChoiceField(label=_("The right spelling"), choices=choices)
        if not any(file["tab"] for file in self.files_found):
            del self.fields["game_from_tab"]
        for field in self.fields.values():
            field.required = False

    def needed(self) -> list[forms.BoundField]:
        """The general fields that an error or a remark calls for, or that are in use."""
        causes = {each["option"] for each in [*self.summary.get("errors", ()), *self.summary.get("remarks", ())]}
        causes |= {name for name, default in vars(Options()).items() if getattr(self.stored, name) != default}
        if "roles" in causes and not any(
            each["role"] == "game" for file in self.files_found for each in file["columns"]
        ):
            causes.add("game")
        causes |= {"game_from_tab"} if "game" in causes else set()
        return [field for field in self._general() if field.name in causes or field.name in self.errors]

    def others(self) -> list[forms.BoundField]:
        needed = {field.name for field in self.needed()}
        return [field for field in self._general() if field.name not in needed]

    def _general(self) -> list[forms.BoundField]:
        """What to do with edited rows is asked beside them."""
        apart = {"edited_rows"} if self.summary.get("edits") else set()
        return [self[name] for name in self.base_fields if name in self.fields.keys() - apart]

    def clean(self) -> None:
        if self.errors:
            return
        values = self.cleaned_data
        general = {name: values[name] for name in self.base_fields if name in values}
        general["low_wins"] = {"": None, "high": False, "low": True}[values["low_wins"]]
        self.options = replace(self.stored, **general | self._particular())
        try:
            check_options(self.options)
        except ValidationError as error:
            for name, problems in error.message_dict.items():
                self.add_error(name if name in self.fields else None, problems[0])

    def _particular(self) -> dict[str, Any]:
        """Only what was changed becomes a choice, so that the rest still follows the files."""
        chosen = {
            kind: dict(getattr(self.stored, kind)) for kind in ("roles", "directions", "same_players", "same_games")
        }
        tabs = {subject: self.cleaned_data[name] for name, (kind, subject) in self._subjects.items() if kind == "tabs"}
        result: dict[str, Any] = dict(chosen)
        for name in self._subjects.keys() & self.changed_data:
            (kind, subject), value = self._subjects[name], self.cleaned_data[name]
            if kind == "tabs":
                result["tabs"] = [tab for tab, is_used in tabs.items() if is_used]
            elif kind.startswith("same_") and not value:
                chosen[kind].pop(subject, None)
            elif value:
                chosen[kind][subject] = {"roles": value, "directions": value == "low"}.get(kind, self._mates.get(name))
        return result

    def _add(self, kind: str, subject: str, field: forms.Field) -> forms.BoundField:
        name = f"{kind}-{len(self._subjects)}"
        self.fields[name], self._subjects[name] = field, (kind, subject)
        return self[name]

    def _describe(self, file: dict[str, Any]) -> dict[str, Any]:
        columns = file["columns"] if file["is_used"] and len(self._subjects) < MOST_LISTED else []
        repeats, choices = Counter(name_key(each["header"]) for each in columns), _role_choices(columns)
        described = [
            column
            | {
                "field": self._add(
                    "roles",
                    f"#{column['number']}" if repeats[name_key(column["header"])] > 1 else column["header"],
                    forms.ChoiceField(
                        label=column["header"],
                        choices=choices if column["role"] else [ASK, *choices],  # the user must decide
                        initial=column["role"],
                        required=bool(column["role"]),
                    ),
                )
            }
            for column in columns[:MOST_LISTED]
        ]
        tab = forms.BooleanField(label=_("Read this tab"), initial=file["is_used"])
        return file | {
            "columns": described,
            "field": file["tab"] and self._add("tabs", file["tab"], tab),
            "kind": _("Archive") if file["kind"] == "archive" else LAYOUT_LABELS.get(file["layout"], file["kind"]),
            "is_sheet": file["kind"] == "sheet",
        }

    def _direction(self, game: dict[str, Any]) -> forms.BoundField | None:
        if not game["is_new"] or self.summary["restores"]:
            return None
        field = forms.ChoiceField(label=game["name"], choices=DIRECTIONS, initial="low" if game["low_wins"] else "high")
        return self._add("directions", game["name"], field)

    def _same(self, kind: str, named: list[dict[str, Any]]) -> Iterator[forms.BoundField]:
        chosen = getattr(self.stored, kind)
        for name, mate in (chosen | {each["name"]: each["like"] for each in named if each["like"]}).items():
            label = _("“%(name)s” is “%(other)s”") % {"name": name, "other": mate}
            field = self._add(kind, name, forms.BooleanField(label=label, initial=name in chosen))
            self._mates[field.name] = mate
            yield field


def _role_choices(columns: list[dict[str, Any]]) -> list[tuple[str, Any]]:
    numbers = [int(side[2]) for column in columns if (side := SIDE_ROLE.fullmatch(column["role"]))]
    sides = sorted({*numbers, *range(1, min(max(len(columns) // 2, 2), 12) + 1)})
    by_side = [(f"{role}{n}", label % {"number": n}) for n in sides for role, label in SIDE_LABELS.items()]
    return [*ROLE_LABELS.items(), *by_side]
