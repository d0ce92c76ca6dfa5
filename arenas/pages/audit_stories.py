"""Audit entries told in words, with today's names, in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from arenas.drafts import MatchDraft
from arenas.models import Arena, Tournament
from arenas.pages.audit_wording import FALLBACK, FIELD_LABELS, SENTENCES
from arenas.pages.match_lines import draft_line, game_names, moment_text, player_names
from communities.models import AuditEntry, Community, Role, User
from config.templatetags.hall import score
from ratings.systems import SYSTEMS
from ratings.systems.rules import declared_parameters

UNKNOWN = "—"
MOST_NAMES = 20


@dataclass
class Story:
    entry: AuditEntry
    sentence: str
    author: str
    detail: str = ""
    changes: list[tuple[str, str, str]] = field(default_factory=list)  # label, before, after
    url: str = ""
    undo_url: str = ""

    @property
    def day(self) -> date:
        return timezone.localdate(self.entry.at)


class Narrator:
    def __init__(self, community: Community, entries: Sequence[AuditEntry]) -> None:
        ids: dict[str, set] = defaultdict(set)
        for entry in entries:
            for kind, each in _mentions(entry):
                ids[kind].add(each)
        self.players = player_names(community, ids["player"])
        self.games = game_names(community, ids["game"])
        self.arenas = community.arenas.in_bulk(ids["arena"] - {None})
        self.tournaments = community.tournaments.select_related("arena").in_bulk(ids["tournament"] - {None})
        self.accounts = dict(User.objects.filter(id__in=ids["user"]).values_list("id", "username"))
        self.claimed = dict(community.players.filter(user__in=ids["user"]).values_list("user", "name"))

    def tell(self, entry: AuditEntry) -> Story:
        sentence = SENTENCES.get((entry.subject, entry.verb), FALLBACK) % self._words(entry)
        author = entry.bot or self.claimed.get(entry.user_id or 0) or self.accounts.get(entry.user_id or 0, "")
        story = Story(entry, sentence, author)
        before, after, facts = _as_dict(entry.before), _as_dict(entry.after), _facts(entry)
        if entry.verb == "rules changed":
            before, after = _latest_rules(before), _latest_rules(after)
        if "seats" in before and "seats" in after:
            story.changes = [("", *self._before_and_after(before, after))]
        elif "seats" in facts:
            story.detail = self._line(facts)
        elif entry.verb in ("changed", "rules changed"):
            story.changes = [
                (str(FIELD_LABELS.get(name, name)), self._value(name, before.get(name)), self._value(name, value))
                for name, value in after.items()
                if before.get(name) != value
            ]
        else:
            story.detail = facts.get("reason") or facts.get("label") or ""
        return story

    def _words(self, entry: AuditEntry) -> dict[str, Any]:
        facts = _facts(entry)
        names = [self.players.get(each, UNKNOWN) for each in _player_ids(facts)]
        subjects: dict[str, Any] = {
            "player": self.players,
            "game": self.games,
            "arena": self.arenas,
            "tournament": self.tournaments,
        }
        words = {
            "subject": entry.subject,
            "verb": entry.verb,
            "name": subjects.get(entry.subject, {}).get(entry.subject_id) or facts.get("name"),
            "former": facts.get("name") or facts.get("external_id"),
            "person": self.accounts.get(facts.get("user_id") or 0),
            "players": ", ".join(names[:MOST_NAMES]) + ("…" if names[MOST_NAMES:] else ""),
            "arena": self.arenas.get(facts.get("arena_id")),
            "role": self._value("role", facts.get("role")),
            "amount": "amount" in facts and ("+" if facts["amount"] > 0 else "") + score(facts["amount"]),
        }
        return defaultdict(lambda: UNKNOWN, facts | {name: value or UNKNOWN for name, value in words.items()})

    def _line(self, stored: dict[str, Any], *, exact: bool = False) -> str:
        fields = {name: value for name, value in stored.items() if name in MatchDraft.__slots__}
        return draft_line(MatchDraft.from_json(fields), self.players, self.games, exact=exact)

    def _before_and_after(self, before: dict[str, Any], after: dict[str, Any]) -> tuple[str, str]:
        exact = self._line(before) == self._line(after)
        return self._line(before, exact=exact), self._line(after, exact=exact)

    def _value(self, name: str, value: Any) -> str:
        if isinstance(value, bool):
            return _("yes") if value else _("no")
        if value in (None, "", []):
            return UNKNOWN
        if name in ("games", "game_id"):
            return ", ".join(self.games.get(each, UNKNOWN) for each in (value if name == "games" else [value]))
        if isinstance(value, float):
            return score(value)
        if name.endswith("_at"):
            return moment_text(datetime.fromisoformat(value))
        choices: dict[str, Any] = {"role": Role, "repeat": Arena.Repeat, "format": Tournament.Format}
        return str(dict(choices[name].choices).get(value, value) if name in choices else value)


def _as_dict(stored: Any) -> dict[str, Any]:
    return stored if isinstance(stored, dict) else {}


def _facts(entry: AuditEntry) -> dict[str, Any]:
    return _as_dict(entry.before) | _as_dict(entry.after)


def _latest_rules(rulebook: dict[str, Any]) -> dict[str, Any]:
    """By the labels and choices that the settings page shows."""
    if not rulebook:
        return {}
    values = rulebook["versions"][-1]["parameters"]
    rules = {"system": _(SYSTEMS[rulebook["system"]].title)}
    for name, parameter in declared_parameters(rulebook["system"]).items():
        if name in values:
            rules[_(parameter.label)] = _(parameter.choices[values[name]]) if parameter.choices else values[name]
    return rules


def _player_ids(state: dict[str, Any]) -> list[int]:
    return [*state.get("players", ()), *filter(None, [state.get("player_id")])]


def _mentions(entry: AuditEntry) -> Iterator[tuple[str, int | None]]:
    yield entry.subject, entry.subject_id
    yield "user", entry.user_id
    for state in map(_as_dict, (entry.before, entry.after)):
        yield from ((kind, state.get(f"{kind}_id")) for kind in ("user", "game", "arena"))
        yield from (("game", each) for each in state.get("games", ()))
        yield from (("player", each) for each in (*_player_ids(state), *(seat[0] for seat in state.get("seats", ()))))
