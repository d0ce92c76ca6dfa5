"""Parameters are declared once; forms, the API schema and help pages are made from the declaration."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

Value = float | int | str


def gettext_noop(text: str) -> str:
    """Marks text for translation, which happens where it is shown."""
    return text


@dataclass(frozen=True)
class Phrase:
    """Untranslated text with `%(name)s` placeholders, and their values."""

    text: str
    values: Mapping[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.text % self.values


class ParameterError(ValueError):
    def __init__(self, problems: Mapping[str, Phrase]) -> None:
        super().__init__("; ".join(f"{name}: {problem}" for name, problem in problems.items()))
        self.problems = problems


@dataclass(frozen=True)
class Parameter:
    label: str
    help: str
    default: Value
    minimum: float | None = None
    maximum: float | None = None
    whole: bool = False
    choices: Mapping[str, str] | None = None  # value: label

    def problem(self, value: object) -> Phrase | None:
        if self.choices:
            if isinstance(value, str) and value in self.choices:
                return None
            return Phrase(gettext_noop("Choose one of: %(choices)s."), {"choices": ", ".join(self.choices)})
        if isinstance(value, bool) or not isinstance(value, int | float):
            return Phrase(gettext_noop("Enter a number."))
        assert self.minimum is not None and self.maximum is not None
        if not self.minimum <= value <= self.maximum:
            bounds = {"minimum": f"{self.minimum:.10g}", "maximum": f"{self.maximum:.10g}"}
            return Phrase(gettext_noop("Enter a number from %(minimum)s to %(maximum)s."), bounds)
        if self.whole and value != math.floor(value):
            return Phrase(gettext_noop("Enter a whole number."))
        return None


def number(default: float, minimum: float, maximum: float, label: str, help: str, *, whole: bool = False) -> Any:
    return field(default=default, metadata={"is": Parameter(label, help, default, minimum, maximum, whole)})


def choice(default: str, choices: Mapping[str, str], label: str, help: str) -> Any:
    return field(default=default, metadata={"is": Parameter(label, help, default, choices=choices)})


@dataclass(frozen=True)
class Parameters:
    """A frozen dataclass whose fields come from `number` and `choice`."""

    @classmethod
    def declared(cls) -> dict[str, Parameter]:
        return {each.name: each.metadata["is"] for each in fields(cls)}

    @classmethod
    def build(cls, values: Mapping[str, Any]) -> Self:
        """An instance from those of `values` that it declares, or a `ParameterError` naming the bad ones."""
        declared = cls.declared()
        own = {name: values[name] for name in declared if name in values}
        problems = {name: problem for name, value in own.items() if (problem := declared[name].problem(value))}
        if problems:
            raise ParameterError(problems)
        built = cls(**{name: int(value) if declared[name].whole else value for name, value in own.items()})
        if conflicts := built.conflicts():
            raise ParameterError(conflicts)
        return built

    def values(self) -> dict[str, Value]:
        return {name: getattr(self, name) for name in self.declared()}

    def conflicts(self) -> dict[str, Phrase]:
        """Values that are in bounds but make no sense together."""
        return {}

    def out_of_order(self, low: str, high: str) -> dict[str, Phrase]:
        if getattr(self, low) <= getattr(self, high):
            return {}
        labels = {"low": Phrase(self.declared()[low].label), "high": Phrase(self.declared()[high].label)}
        return {low: Phrase(gettext_noop("“%(low)s” cannot be above “%(high)s”."), labels)}
