"""Finding the earlier imports that a sheet repeats row for row, though no row reads as it did.

That is what another date, encoding or code for absence makes of a sheet, or a name replaced throughout.
"""

from collections.abc import Iterable, Sequence

from arenas.drafts import MatchDraft, Seat
from arenas.importing.stored import stored_drafts
from communities.models import Community

SURE_CLUES = 8  # fewer agreements, between a few friends, can be chance


def pair_repeats(community: Community, rows: Sequence[MatchDraft], imports: Iterable[list[int]]) -> dict[int, int]:
    """Match ids by the row's index. Each of `imports`, oldest first, is the ids of its matches that the sheet lacks."""
    imports = [ids for ids in imports if len(ids) <= len(rows)]
    firsts = stored_drafts(community, (ids[0] for ids in imports))
    repeated: dict[int, MatchDraft] = {}
    for ids in imports:
        start = len(repeated)
        if ids[0] in firsts and start + len(ids) <= len(rows) and _clues([rows[start]], [firsts[ids[0]]]):
            matches = stored_drafts(community, ids)
            if _clues(rows[start : start + len(matches)], list(matches.values())):
                repeated |= matches
    return dict(enumerate(repeated)) if _clues(rows, list(repeated.values())) >= SURE_CLUES else {}


def _clues(rows: Sequence[MatchDraft], matches: Sequence[MatchDraft]) -> int:
    """In how many different things they agree, with a time worth two. 0 unless every match is like its row."""
    times, results, scores = set(), set(), set[float]()
    renamed: dict[int | None, int | None] = {}
    for row, match in zip(rows, matches, strict=False):
        names_known = len(renamed)
        is_same_occasion = (row.played_at, row.game_id) == (match.played_at, match.game_id)
        seats = [_as_stored(seat, other, renamed) for seat, other in zip(row.seats, match.seats, strict=False)]
        if set(row.seats) == set(match.seats) or (is_same_occasion and set(row.seats) < set(match.seats)):
            seats = list(row.seats)
        elif not (is_same_occasion and len(row.seats) == len(seats) and seats == list(match.seats)):
            return 0
        if is_same_occasion:
            times.add(row.played_at)
        if len(renamed) == names_known:
            results.add(frozenset(seats))
        scores.update(seat.score for seat in seats if seat.score is not None)
    return 2 * len(times) + len(results) + len(scores)


def _as_stored(seat: Seat, stored: Seat, renamed: dict[int | None, int | None]) -> Seat:
    """A new name stands for whoever had the first seat that it takes."""
    if (seat.player_id or 0) >= 0:
        return seat
    return seat._replace(player_id=renamed.setdefault(seat.player_id, stored.player_id))
