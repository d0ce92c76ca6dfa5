"""The sliders of the help page's charts. Their bounds also limit the work that a request can ask for."""

from dataclasses import replace
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from config.templatetags.hall import percent, score
from ratings.engine import simulations
from ratings.systems.catch_up_elo import CatchUpElo
from ratings.systems.rules import Rules

MOST_PLAYERS = 6
MOST_MATCHES = 200


class ChartForm(forms.Form):
    """What the query leaves out is as in the arena."""

    def __init__(self, name: str, system: CatchUpElo, goal_gap: float, query: QueryDict | None) -> None:
        super().__init__({}, auto_id=f"{name}-%s")
        self.system, self.goal_gap, self.query = system, goal_gap, query or QueryDict()
        self.add_sliders()
        self.slider("d", _(system.declared()["d"].label), system.d, 50, 1000)
        self.slider("tau", _(system.declared()["tau"].label), system.tau, 5, 500)

    def add_sliders(self) -> None:
        raise NotImplementedError

    def numbers(self) -> dict[str, Any]:
        """For a valid form: uPlot's `data`, each line's look, and a sentence."""
        raise NotImplementedError

    def slider(
        self, name: str, label: str, usual: float, lowest: float, highest: float, *, whole: bool = False
    ) -> None:
        kind: Any = forms.IntegerField if whole else forms.FloatField
        widget = forms.NumberInput({"type": "range", "step": 1 if usual == int(usual) else "any"})
        self.fields[name] = kind(
            label=label, min_value=min(lowest, usual), max_value=max(highest, usual), widget=widget
        )
        self.data = {**self.data, name: self.query.get(name, usual)}

    def slid_system(self) -> CatchUpElo:
        return replace(self.system, d=self.cleaned_data["d"], tau=self.cleaned_data["tau"])


class StakesForm(ChartForm):
    def add_sliders(self) -> None:
        middle = round(self.system.start_elo)
        self.slider("elo", _("Your hidden Elo"), middle, middle - 800, middle + 800)
        self.slider("opponent", _("Your opponent’s hidden Elo"), middle, middle - 800, middle + 800)

    def numbers(self) -> dict[str, Any]:
        stakes = simulations.stakes(self.slid_system(), self.cleaned_data["elo"], self.cleaned_data["opponent"])
        return {
            "data": _rounded(stakes),
            "series": [
                {"label": _("Rating staked"), "colour": 2},
                {"label": _("Rating earned by a win"), "colour": 1},
                {"label": _("Rating earned by a loss"), "colour": 3},
                {"label": _("Elo staked"), "colour": 2, "dashed": True},
                {"label": _("Elo earned by a win"), "colour": 1, "dashed": True},
            ],
            "summary": _("At a rating of %(rating)s, a duel stakes %(staked)s and a win earns %(earned)s.")
            % {
                "rating": score(round(stakes.ratings[0])),
                "staked": score(round(abs(stakes.rating_staked[0]), 1)),
                "earned": score(round(stakes.rating_won[0], 1)),
            },
        }


class ConvergenceForm(ChartForm):
    def add_sliders(self) -> None:
        self.slider("players", _("Players"), 2, 2, MOST_PLAYERS, whole=True)
        self.slider("match_count", _("Matches"), MOST_MATCHES // 2, 10, MOST_MATCHES, whole=True)
        for number in range(1, MOST_PLAYERS + 1):
            label = _("Strength of player %(number)d") % {"number": number}
            self.slider(f"weight_{number}", label, 60 if number == 1 else 40, 1, 100, whole=True)
        self.slider("luck", _("Another roll of the dice"), 1, 1, 100, whole=True)

    def numbers(self) -> dict[str, Any]:
        values = self.cleaned_data
        weights = [values[f"weight_{number}"] for number in range(1, values["players"] + 1)]
        run = simulations.convergence(self.slid_system(), self.goal_gap, weights, values["match_count"], values["luck"])
        lines: list[Any] = [range(values["match_count"] + 1)]
        series: list[dict[str, Any]] = []
        for number, (weight, ratings, elos) in enumerate(zip(weights, run.ratings, run.elos, strict=True), 1):
            names = {"number": number, "chance": percent(weight / sum(weights))}
            lines += ratings, elos
            series.append({"label": _("Player %(number)d (wins %(chance)s)") % names, "colour": number})
            series.append({"label": _("Elo of player %(number)d") % names, "colour": number, "dashed": True})
        return {"data": _rounded(lines), "series": series, "summary": self._summary(run.settled_after)}

    def _summary(self, settled_after: int | None) -> str:
        count = self.cleaned_data["match_count"] if settled_after is None else settled_after
        if settled_after is None:
            text = ngettext(
                "In %(count)d match, the ratings were never all within %(gap)s of their Elo.",
                "In %(count)d matches, the ratings were never all within %(gap)s of their Elo.",
                count,
            )
        elif settled_after:
            text = ngettext(
                "After %(count)d match, every rating was within %(gap)s of its Elo.",
                "After %(count)d matches, every rating was within %(gap)s of its Elo.",
                count,
            )
        else:
            text = _("Every rating is within %(gap)s of its Elo from the start.")
        return text % {"count": count, "gap": score(self.goal_gap)}


def chart_forms(rules: Rules, query: QueryDict | None = None) -> dict[str, ChartForm]:
    if not isinstance(rules.system, CatchUpElo):
        return {}
    kinds = {"stakes": StakesForm, "convergence": ConvergenceForm}
    return {name: kind(name, rules.system, rules.thresholds.goal_gap, query) for name, kind in kinds.items()}


def _rounded(lines: Any) -> list[list[float]]:
    return [[round(value, 2) for value in line] for line in lines]
