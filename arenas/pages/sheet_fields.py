"""Between a `Sheet` and the record form: its fields, its prefilled links, and what its template shows."""

from collections.abc import Mapping
from itertools import zip_longest
from typing import Any

from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext as _

from arenas.drafts import MOST_SEATS
from arenas.sheets import ANONYMOUS, NEW, Line, Mode, Sheet, as_id, surviving_game_ids
from arenas.suggestions import Suggestions, tournaments_at
from communities.permissions import Action, Actor
from communities.players import surviving_player_ids

COLUMNS = "player", "name", "team", "score", "place"
SWITCHES = "low_wins", "tie_break", "teams", "cooperative", "friendly", "forfeit"
TEXTS = "game", "game_name", "tournament", "played_at", "exact_time"


def read_sheet(data: QueryDict) -> Sheet:
    """A seat's fields are parallel lists, and `won` lists the winners' positions. Blank lines are dropped."""
    winners = set(data.getlist("won"))
    # One line over the limit is enough for the refusal.
    rows = zip_longest(*(data.getlist(column)[: MOST_SEATS + 1] for column in COLUMNS), fillvalue="")
    lines = [Line(**dict(zip(COLUMNS, row, strict=True)), won=str(n) in winners) for n, row in enumerate(rows)]
    values: dict[str, Any] = {name: data.get(name, "") for name in TEXTS} | {name: name in data for name in SWITCHES}
    return Sheet(
        lines=[line for line in lines if line != Line()],
        mode=next((mode for mode in Mode if mode == data.get("mode")), Mode.SCORES),
        **values,
    )


def opening_sheet(actor: Actor, query: QueryDict, suggestions: Suggestions) -> Sheet:
    """From `?rematch=`, or from `?game=&player=&team=&tournament=`. Whatever is unknown here is left out."""
    community = actor.community
    rematch_id = as_id(query.get("rematch", ""))
    if rematch_id and (match := community.matches.filter(id=rematch_id).first()):
        sheet = Sheet.of(match, community.zone).for_rematch()
    else:
        sheet = _linked_sheet(actor, query)
    running = {str(each.pk): each for each in tournaments_at(community, timezone.now())} if sheet.tournament else {}
    if sheet.tournament not in running:
        sheet.tournament = ""
    elif not sheet.game:
        sheet.game = str(running[sheet.tournament].game_id or "")
    if not sheet.game and len(suggestions.games) == 1:
        sheet.game = str(suggestions.games[0].pk)
    if not rematch_id:
        sheet.mode = suggestions.modes.get(as_id(sheet.game) or 0, Mode.SCORES)
    if not sheet.lines and actor.player_id and not actor.can(Action.SCORE):
        sheet.lines = [Line(str(actor.player_id))]
    return sheet


def shown_lines(actor: Actor, sheet: Sheet, errors: Mapping[str, list[str]]) -> list[dict[str, Any]]:
    ids = filter(None, (as_id(line.player) for line in sheet.lines))
    names = {str(pk): name for pk, name in actor.community.players.filter(id__in=ids).values_list("id", "name")}
    names[ANONYMOUS] = _("Anonymous")
    return [
        vars(line)
        | {
            "name": names.get(line.player, line.name),
            "is_new": line.player == NEW,
            "errors": {column: errors[key] for column in COLUMNS if (key := f"results.{number}.{column}") in errors},
        }
        for number, line in enumerate(sheet.lines)
    ]


def _linked_sheet(actor: Actor, query: QueryDict) -> Sheet:
    community = actor.community
    asked = read_sheet(query)
    sheet = Sheet(tournament=asked.tournament)
    if game_id := as_id(asked.game):
        game_id = surviving_game_ids(community, [game_id]).get(game_id, game_id)
        sheet.game = str(game_id) if community.games.filter(id=game_id).exists() else ""
    teams = {player_id: line.team for line in asked.lines if (player_id := as_id(line.player))}
    if teams:
        merged = surviving_player_ids(community, teams)
        teams = {merged.get(player_id, player_id): team for player_id, team in teams.items()}
        known = set(community.players.filter(id__in=teams).values_list("id", flat=True))
        sheet.lines = [Line(str(player_id), team=team) for player_id, team in teams.items() if player_id in known]
        sheet.teams = any(teams.values())
    return sheet
