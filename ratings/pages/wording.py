"""A system's declaration as pages show it, in the reader's language."""

import re
from collections.abc import Mapping

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext

from arenas.phrases import translated
from config.templatetags.hall import score
from ratings.systems.base import System
from ratings.systems.parameters import Parameters, Phrase, Value


def written(values: Mapping[str, Value]) -> dict[str, str]:
    return {name: value if isinstance(value, str) else score(value) for name, value in values.items()}


def paragraphs_on(system: System) -> list[tuple[str, list[SafeString]]]:
    """Each with its formulas."""
    values = written(system.values())
    return [
        (translated(Phrase(rule.text, values)), [_typeset(formula % values) for formula in rule.formulas])
        for rule in system.describe()
    ]


def listed_parameters(kind: type[Parameters], values: Mapping[str, Value]) -> list[dict[str, str]]:
    texts = written(values)
    return [
        {
            "label": gettext(declared.label),
            "help": gettext(declared.help),
            "value": gettext(declared.choices[texts[name]]) if declared.choices else texts[name],
        }
        for name, declared in kind.declared().items()
        if name in texts
    ]


def _typeset(formula: str) -> SafeString:
    return mark_safe(re.sub(r"\^\{(.*?)\}", r"<sup>\1</sup>", escape(formula)).replace("ⱼ", "<sub>j</sub>"))
