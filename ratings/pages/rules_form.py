"""The form for an arena's rules, made from the declarations of its system and of the leagues."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils import timezone
from django.utils.http import urlencode
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from arenas.models import Arena
from arenas.rulebooks import Rulebook, RuleChange, Version, changed
from communities.times import start_of_day
from ratings.pages.rule_summaries import values_in_words
from ratings.systems import SYSTEMS
from ratings.systems.parameters import Parameter
from ratings.systems.rules import declared_parameters

THRESHOLDS = {"novice": ["goal_gap"], "top": ["long_matches", "long_days", "short_matches", "short_days"]}


class RulesForm(forms.Form):
    """Shows the rules in force, or another system's defaults. Whatever a query leaves out stays as shown."""

    leagues = forms.MultipleChoiceField(
        label=_("Leagues"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("With no league ticked, the board is one list."),
    )
    effective_from = forms.DateField(
        label=_("From this date"),
        required=False,
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        help_text=_("Earlier matches keep their results. Leave it empty to rate the whole history again."),
    )

    also = forms.MultipleChoiceField(
        label=_("Also apply"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("You left these as they are today, but they have other values for part of this time."),
    )

    def __init__(self, arena: Arena, rulebook: Rulebook, query: Any) -> None:
        self.arena, self.rulebook = arena, rulebook
        self.unchanged_values: list[tuple[str, str]] = []
        self.system = SYSTEMS.get(query.get("system"), SYSTEMS[rulebook.system])
        self.changes_system = self.system.key != rulebook.system
        self.shown = changed(rulebook, arena.kind, RuleChange(self.system.key)).version_at(timezone.now())
        data = self._shown_parameters() | query.dict()
        self.offered = self._offered_leagues()
        ticked = query.getlist("leagues") if "has_leagues" in query else self.shown.leagues
        known = [*self.shown.parameters, "leagues"]
        also = [name for name in query.getlist("also") if name in known]
        super().__init__(data | {"leagues": [tier for tier in ticked if tier in self.offered], "also": also})
        self.fields["also"].choices = list(zip(known, known, strict=True))  # type: ignore[attr-defined]
        self.fields["leagues"].choices = self.offered  # type: ignore[attr-defined]
        if self.changes_system:
            del self.fields["effective_from"]
        for name, parameter in declared_parameters(self.system.key).items():
            self.fields[name] = _field_for(parameter)

    def system_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.system.declared()]

    def league_fields(self) -> list[forms.BoundField]:
        return [self[name] for tier, names in THRESHOLDS.items() if tier in self.offered for name in names]

    def shown_query(self) -> str:
        """What the form would send if nothing were edited. It goes along, for `edits_in`."""
        leagues = [tier for tier in self.offered if tier in self.shown.leagues]
        return urlencode(self._shown_parameters() | {"system": self.rulebook.system, "leagues": leagues}, doseq=True)

    def clean_leagues(self) -> list[str]:
        ticked = self.cleaned_data["leagues"]
        if ticked and "amateur" not in ticked and "amateur" in self.shown.leagues:
            raise forms.ValidationError(
                gettext("The amateur league holds everyone who is in no other. Keep it, or untick every league.")
            )
        return ticked

    def change(self) -> RuleChange:
        """What was edited, and what is ticked under "Also apply"."""
        cleaned, shown = self.cleaned_data, _values(self.shown)
        # A league that this system cannot have is kept for the day another system can.
        leagues = set(cleaned["leagues"])
        if leagues:
            leagues |= set(self.shown.leagues) - self.offered.keys()
        typed = {name: cleaned.get(name, value) for name, value in shown.items()} | {"leagues": leagues}
        day = cleaned.get("effective_from")
        since = day and start_of_day(day, self.arena.community.zone)
        edited = [name for name in shown if typed[name] != shown[name]]
        applied = {name: typed[name] for name in edited + self._offer_unchanged(edited, since)}
        new_leagues = applied.pop("leagues", None)
        return RuleChange(self.system.key, applied, new_leagues, since)

    def _offer_unchanged(self, edited: list[str], since: datetime | None) -> list[str]:
        """List today's values that do not hold all the way from `since`, and return the ticked ones.

        With nothing edited, they are all that the user can have meant, so they come ticked.
        """
        versions = [] if self.changes_system else list(map(_values, self.rulebook.versions_from(since)))
        offered = [
            name
            for name, value in _values(self.shown).items()
            if name not in edited and any(version.get(name, value) != value for version in versions)
        ]
        if not edited and "has_also" not in self.data:
            self.data = {**self.data, "also": offered}
        words = values_in_words(self.system.key, self.shown)
        self.unchanged_values = [(name, ": ".join(words[name])) for name in offered]
        self.fields["also"].choices = self.unchanged_values  # type: ignore[attr-defined]
        return [name for name in offered if name in self.data["also"]]

    def add_refusals(self, by_field: Mapping[str, list[str]]) -> None:
        for key, messages in by_field.items():
            name = key.removeprefix("parameters.")
            self.add_error(name if name in self.fields else None, forms.ValidationError(messages))

    def _shown_parameters(self) -> dict[str, Any]:
        return {name: _as_typed(value) for name, value in self.shown.parameters.items()}

    def _offered_leagues(self) -> dict[str, str]:
        choices = {
            "top": gettext("Top league, for those who play often"),
            "amateur": gettext("Amateur league, for everyone else"),
            "novice": gettext("Novice league, until the rating has caught up"),
        }
        if self.arena.kind == Arena.Kind.GAME:
            del choices["top"]
        if not self.system.has_hidden_elo:
            del choices["novice"]
        return choices


def edits_in(posted: QueryDict) -> QueryDict:
    """The query for a preview of what the user changed, so that an old tab undoes nobody's work."""
    query, shown = posted.copy(), QueryDict(posted.get("shown", ""))
    untouched = [name for name in (*shown, "leagues") if shown and query.getlist(name) == shown.getlist(name)]
    if "leagues" in untouched:
        untouched.append("has_leagues")
    for name in "csrfmiddlewaretoken", "basis", "shown", *untouched:
        query.pop(name, None)
    query["preview"] = "1"
    return query


def _values(version: Version) -> dict[str, Any]:
    return version.parameters | {"leagues": set(version.leagues)}


def _as_typed(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _field_for(parameter: Parameter) -> forms.Field:
    label, help_text = gettext(parameter.label), gettext(parameter.help)
    if parameter.choices:
        choices = [(value, gettext(text)) for value, text in parameter.choices.items()]
        return forms.ChoiceField(label=label, help_text=help_text, choices=choices)
    figures = {name: f"{getattr(parameter, name):.10g}" for name in ("minimum", "maximum")}
    bounds = gettext("From %(minimum)s to %(maximum)s.") % figures
    kind: Any = forms.IntegerField if parameter.whole else forms.FloatField
    return kind(
        label=label, help_text=f"{help_text} {bounds}", min_value=parameter.minimum, max_value=parameter.maximum
    )
