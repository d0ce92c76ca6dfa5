"""An import's summary for a terminal."""

from collections.abc import Iterator
from datetime import datetime, tzinfo
from typing import Any

from arenas.importing.summaries import Summary, printable
from communities.models import Community

WAYS_OUT = {
    "game": "Name it with --game NAME.",
    "date": "Give one with --date DATE, or name its column with --map 'HEADER=date'.",
    "date_order": "Say which with --day-first or --month-first (or --year-first).",
    "decimal": "Say which mark is the decimal one with --decimal point or --decimal comma.",
    "encoding": "Name the encoding with --encoding NAME.",
    "roles": "Give columns their roles with --map 'HEADER=ROLE'. Roles: match, date, time, game, player, score, place,"
    " team, winner, loser, player1, score1, player2, score2 …, own_score (the header is a player), ignore.",
    "tabs": "Choose with --tab NAME.",
    "low_wins": "Say which way the numbers run with --low-wins or --high-wins.",
    "split_teams": "--no-split keeps such names whole.",
    "skip_bad_rows": "Correct the file, or leave these matches out with --skip-bad-rows.",
    "keep_lookalikes": "Such matches are skipped, unless you add --keep-lookalikes.",
    "edited_rows": "Correct the stored matches with --edited-rows correct, keep them with --edited-rows skip,"
    " or add the rows as further matches with --edited-rows add.",
    "level_scores": "Say which with --level-scores draw or --level-scores winner.",
    "absent": "If so, name it with --absent VALUE. If it is a score, add --absent none.",
    "keep_contradictions": "Leave the wrong column out with --map 'HEADER=ignore'. With --keep-contradictions,"
    " winners outrank places, and places scores.",
    "forget_choices": "--forget-choices reads the sheet afresh.",
}
TOPICS = {
    "skipped": "Skipped",
    "left_out": "Left out",
    "lookalikes": "Look-alike",
    "unrated": "Unrated",
    "notes": "Note",
}
MOST_LISTED = 20


def errors_text(summary: Summary, zone: tzinfo) -> str:
    errors = summary["errors"]
    # A remembered choice may be the cause.
    recalled = [remark for remark in summary["remarks"] if remark["option"] == "forget_choices"]
    ways_out = dict.fromkeys(WAYS_OUT[each["option"]] for each in [*errors, *recalled] if each["option"])
    messages = [*(f"{each['where']}: {each['message']}" for each in errors), *(each["message"] for each in recalled)]
    return "\n".join(["Nothing was imported.", *messages, *_edits(summary, zone), *ways_out])


def report_text(summary: Summary, community: Community, *, is_dry_run: bool) -> str:
    counts = summary["counts"]
    verb = "Would import" if is_dry_run else "Imported"
    added = f"{_count(counts['added'], 'match', 'matches')} into {community.slug}"
    lines = [
        *_files(summary),
        f"{verb} {added}: {counts['rated']} rated, {counts['unrated']} unrated.",
    ]
    for name, label in ("updated", "Updated"), ("known", "Imported before"), ("lookalikes", "Look already recorded"):
        if counts[name]:
            lines.append(f"{label}: {_count(counts[name], 'match', 'matches')}.")
    lines += _edits(summary, community.zone)
    if restores := summary["restores"]:
        lines.append(f"From the archive: {', '.join(f'{name} {n}'.replace('_', ' ') for name, n in restores.items())}.")
    lines += map(printable, summary["settings"])
    games = [game for game in summary["games"] if game["is_new"]]
    for kind, named in ("player", summary["new_players"]), ("game", games):
        if total := counts[f"new_{kind}s"]:
            names = [each["name"] + " (low score wins)" * each.get("low_wins", False) for each in named]
            lines.append(f"{_count(total, f'new {kind}', f'new {kind}s')}: {_listed(names, total)}.")
        if alike := [f"{each['name']} and {each['like']}" for each in named if each["like"]]:
            lines.append(f"Possibly one {kind} (see --same-{kind}): {_listed(alike, len(alike))}.")
    for remark in summary["remarks"]:
        way_out = WAYS_OUT.get(remark["option"], "") if remark["topic"] != "skipped" else ""
        lines.append(f"{TOPICS[remark['topic']]} ({remark['count']}): {remark['message']} {way_out}".rstrip())
        lines += (f"  {place}" for place in remark["places"])
        lines += ["  …"] * (remark["count"] > len(remark["places"]))
    return "\n".join(lines + ["This was a dry run: nothing was stored."] * is_dry_run)


def _files(summary: Summary) -> Iterator[str]:
    for file in summary["files"]:
        title = f"{file['name']} [{file['tab']}]" if file["tab"] else file["name"]
        if not file["is_used"]:
            yield f"{title}: this tab is not read; --tab NAME chooses tabs."
            continue
        columns = [f"{column['header']}={column['role']}" for column in file["columns"]]
        encoding = f" ({file['encoding']})" if file["encoding"] else ""
        yield f"{title}{encoding}: {_listed(columns, len(columns)) or file['kind']}"


def _edits(summary: Summary, zone: tzinfo) -> Iterator[str]:
    for edit in summary["edits"][:MOST_LISTED]:
        yield f"{edit['where']}: {_match(edit['file'], zone)}"
        yield f"  stored as: {_match(edit['stored'], zone)}"
    if summary["counts"]["edited"] > MOST_LISTED:
        yield "…"


def _match(match: dict[str, Any], zone: tzinfo) -> str:
    sides = [
        f"{side['place'] or '-'}. {' + '.join(name or '?' for name in side['players'])}"
        + ("" if side["score"] is None else f" ({side['score']:.15g})")
        for side in match["sides"]
    ]
    return f"{datetime.fromisoformat(match['played_at']).astimezone(zone):%Y-%m-%d} {match['game']}: {', '.join(sides)}"


def _count(number: int, one: str, many: str) -> str:
    return f"{number} {one if number == 1 else many}"


def _listed(names: list[str], total: int) -> str:
    return "; ".join(names[:MOST_LISTED]) + (f" and {total - MOST_LISTED} more" if total > MOST_LISTED else "")
