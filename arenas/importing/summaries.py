"""A plan in words and figures: the preview before an import, and the report after it. Plain JSON."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from django.utils.translation import gettext as _

from arenas.archives.reading import Archive
from arenas.drafts import MatchDraft
from arenas.importing.planning import Edit, Plan
from arenas.importing.similar import likely_duplicates
from arenas.readers import limits
from arenas.readers.records import Problem, Reading
from ratings.systems.outcomes import Outcome, judge

FIRST_MATCHES = 8
MOST_PLACES = 50  # given for one remark
MOST_NAMES = 500
VALUE_LENGTH = 80

Summary = dict[str, Any]


def summarise(plan: Plan) -> Summary:
    used = [reading for reading in plan.readings if reading.is_used]
    remarks = {
        "skipped": [(reading, each) for reading in used for each in reading.problems if plan.options.skip_bad_rows],
        "left_out": [(reading, each) for reading in used for each in reading.left_out],
        "lookalikes": plan.remarks["lookalikes"],
        "unrated": plan.remarks["unrated"],
        "notes": [(reading, each) for reading in used for each in reading.notes],
    }
    players, games = list(plan.new_players().values()), _games(plan)
    counts = {
        "added": len(plan.additions),
        "rated": len(plan.additions) - len(remarks["unrated"]),
        "updated": len(plan.updates),
        "known": plan.known,
        "edited": len(plan.edits),
        "new_players": len(players),
        "new_games": sum(game["is_new"] for game in games),
    } | {topic: len(problems) for topic, problems in remarks.items() if topic != "notes"}
    existing = (name for each, name in plan.players.names.items() if each > 0 and each not in plan.players.anonymised)
    likely = likely_duplicates(players, existing, _meetings(plan))
    first = heapq.nsmallest(FIRST_MATCHES, plan.drafts, key=lambda draft: draft.played_at)
    return {
        "counts": counts,
        "errors": [_error(reading, problem) for reading, problem in plan.errors[: limits.MAX_PROBLEMS]],
        "files": list(map(_file, plan.readings)),
        "games": games,
        "new_players": [
            {"name": name, "like": likely.get(name, "")}
            for name in sorted(players, key=lambda name: name not in likely)[:MOST_NAMES]
        ],
        "restores": {},
        "settings": [],
        "first_matches": [_match(draft, plan) for draft in first],
        "edits": [_edit(edit, plan) for edit in plan.edits[:MOST_PLACES]],
        "remarks": [remark for topic, problems in remarks.items() for remark in _grouped(topic, problems)],
    }


def summarise_archive(archive: Archive, plan: Plan) -> Summary:
    """What replaces the figures of an empty plan when an archive is restored whole."""
    rows, seats = archive.rows, archive.seats()
    played = Counter(match["game"] for match in rows["matches"])
    rated = sum(isinstance(judge(seats[each["id"]], friendly=each["friendly"]), Outcome) for each in rows["matches"])
    players = [player["name"] for player in rows["players"] if not plan.players.find(player["name"])]
    counts = {"added": played.total(), "rated": rated, "unrated": played.total() - rated}
    counts |= {"new_players": len(players), "new_games": len(rows["games"])}
    return {
        "counts": summarise(plan)["counts"] | counts,
        "games": [
            {
                "name": game["name"],
                "low_wins": game["low_wins"],
                "is_new": True,
                "matches": played[game["id"]],
                "like": "",
            }
            for game in rows["games"]
        ],
        "new_players": [{"name": name, "like": ""} for name in players[:MOST_NAMES]],
        "restores": {name: len(rows[name]) for name in ("arenas", "rule_versions", "adjustments", "tournaments")},
    }


def _meetings(plan: Plan) -> Callable[[str, str], bool]:
    """Whether two names sit in one match of the files, and so are two people."""

    @cache
    def matches_by_name() -> dict[str, set[int]]:
        matches = defaultdict(set)
        for number, draft in enumerate(plan.drafts):
            for seat in draft.seats:
                matches[plan.players.names.get(seat.player_id or 0, "")].add(number)
        return matches

    return lambda one, other: not matches_by_name()[one].isdisjoint(matches_by_name()[other])


def _error(reading: Reading, problem: Problem) -> dict[str, Any]:
    is_row = problem is not reading.refusal
    return {
        "file": printable(reading.title),
        "line": problem.line,
        "column": _short(problem.column),
        "value": _short(problem.value),
        "where": _where(reading, problem),
        "message": printable(problem.message),
        "option": problem.option or ("skip_bad_rows" if is_row else ""),
    }


def _where(reading: Reading, problem: Problem) -> str:
    parts = [printable(reading.title)]
    if problem.line:
        parts.append(
            (_("play %(number)d") if reading.counts_plays else _("line %(number)d")) % {"number": problem.line}
        )
    if problem.column:
        parts.append(_("column “%(header)s”") % {"header": _short(problem.column)})
    if problem.value:
        parts.append(f"“{_short(problem.value)}”")
    return ", ".join(parts)


def _grouped(topic: str, problems: Iterable[tuple[Reading, Problem]]) -> list[dict[str, Any]]:
    groups = defaultdict(list)
    for reading, problem in problems:
        groups[problem.message, problem.option].append((reading, problem))
    return [
        {
            "topic": topic,
            "message": printable(message),
            "option": option,
            "count": len(cases),
            "places": [_where(*case) for case in cases[:MOST_PLACES]],
        }
        for (message, option), cases in groups.items()
    ]


def _file(reading: Reading) -> dict[str, Any]:
    return {
        "name": printable(reading.file),
        "tab": printable(reading.tab),
        "kind": reading.kind,
        "encoding": reading.encoding,
        "encodings": {name: printable(word) for name, word in reading.encodings.items()},
        "layout": reading.layout,
        "is_used": reading.is_used,
        "columns": [
            {
                "number": column.number,
                "header": printable(column.header[:200]),
                "role": column.role,
                "samples": list(map(_short, column.samples)),
            }
            for column in reading.columns
        ],
    }


def _games(plan: Plan) -> list[dict[str, Any]]:
    played = Counter(draft.game_id for draft in plan.drafts)
    games = [plan.games.by_id[game_id] for game_id in played]
    existing = (game.name for game in plan.games.by_id.values() if game.id > 0)
    likely = likely_duplicates([game.name for game in games if game.id < 0], existing)
    return [
        {
            "name": game.name,
            "low_wins": game.low_wins,
            "is_new": game.id < 0,
            "matches": played[game.id],
            "like": likely.get(game.name, ""),
        }
        for game in sorted(games, key=lambda game: -played[game.id])
    ]


def _edit(edit: Edit, plan: Plan) -> dict[str, Any]:
    where = _where(edit.reading, Problem("", edit.row.line))
    return {"where": where, "stored": _match(edit.stored, plan), "file": _match(edit.row.draft, plan)}


def _match(draft: MatchDraft, plan: Plan) -> dict[str, Any]:
    game, names = plan.games.by_id[draft.game_id], plan.players.names
    numbered = [seat._replace(player_id=number) for number, seat in enumerate(draft.seats)]
    outcome = judge(numbered, game.low_wins)
    sides: dict[Any, dict[str, Any]] = {}
    for number, seat in enumerate(draft.seats):
        side = sides.setdefault(seat.team or number, {"players": [], "score": seat.score, "place": None})
        side["players"].append(names[seat.player_id] if seat.player_id else "")
    if isinstance(outcome, Outcome):
        for side, rank in zip(sides.values(), outcome.ranks, strict=True):
            side["place"] = rank
    ordered = sorted(sides.values(), key=lambda side: side["place"] or 0)
    return {"played_at": draft.played_at.isoformat(), "game": game.name, "sides": ordered}


def _short(text: str) -> str:
    return printable(text[:VALUE_LENGTH]) + ("…" if len(text) > VALUE_LENGTH else "")


def printable(text: str) -> str:
    """A file's text goes to terminals, and into JSON columns that take no NUL."""
    return "".join(each if each.isprintable() else " " if each.isspace() else "\ufffd" for each in text)
