"""Finding the rows of a sheet that are other versions of stored matches, and so must not be added unasked."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from datetime import datetime, time, tzinfo
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from arenas.drafts import MatchDraft, Seat
from arenas.importing.stored import stored_drafts
from arenas.readers.records import SHEET, Problem, Reading
from communities.models import Community

SURE_ROWS = 8  # so many equal rows at one end are no coincidence
MASS = 10  # so many collisions, in more than half of a sheet, are no edits: it is read otherwise than before


class Placed(NamedTuple):
    """A row or a stored match."""

    draft: MatchDraft
    after: int | None  # the nearest match above it that the sheet has unchanged; 0 at the top, None if unknown
    is_stored: bool = False


Keys = Callable[[Placed], Iterable[Hashable]]


def is_mass(collisions: int, rows: int) -> bool:
    return collisions >= MASS and 2 * collisions > rows


def question_about(reading: Reading, edited: int, unknown: int, size: int, decision: str) -> Problem | None:
    """What stops the import. Of the sheet's `size` matches, `unknown` are not stored as they are, `edited` too."""
    figures = {"count": edited, "total": size}
    recognised = size - unknown + edited
    if reading.earlier_rows >= SURE_ROWS and 2 * recognised < min(reading.earlier_matches, size):
        message = _(
            "This sheet was imported before, but its rows now read as other matches, and would count twice."
            " Check the game, the date and the columns, or undo the earlier import."
        )
    elif decision or not edited:
        return None
    elif is_mass(edited, size):
        message = _(
            "%(count)d of its %(total)d matches collide with stored ones, so it is probably read otherwise than"
            " before. Check the columns and options."
        )
    else:
        message = ngettext(
            "%(count)d row looks like an edited version of a stored match.",
            "%(count)d rows look like edited versions of stored matches.",
            edited,
        )
    return Problem(message % figures, option="edited_rows")


def missing_matches(
    community: Community,
    rows: Iterable[Placed],
    gaps: Mapping[int, int],
    present: Collection[object],
    sources: Mapping[int | None, str],
    zone: tzinfo,
) -> dict[int, Placed]:
    """The matches that the sheet does not have as they are, but which one of its rows could stand for."""
    moments = {row.draft.played_at for row in rows}
    found = set(gaps) - set(present)
    matches = community.matches.filter(played_at__range=(min(moments), max(moments)))
    for match_id, at in matches.values_list("id", "played_at"):
        if at in moments and match_id not in present:
            source = sources.get(match_id, "")
            # A match recorded on the site comes back in an export, and only its time of day shows that.
            if source == SHEET or (not source and _is_timed(at, zone)):
                found.add(match_id)
    drafts = stored_drafts(community, found)
    return {match_id: Placed(draft, gaps.get(match_id), is_stored=True) for match_id, draft in drafts.items()}


def are_rematches(pairs: Mapping[int, int], rows: Sequence[Placed], imports: Iterable[list[int]], zone: tzinfo) -> bool:
    """Of a sheet that has no stored match as it is: whether it only shares a day and a few tables with another."""
    paired = set(pairs.values())
    if 2 * len(pairs) > len(rows) or any(2 * len(paired.intersection(ids)) > len(ids) for ids in imports):
        return False
    return not any(_is_timed(rows[index].draft.played_at, zone) for index in pairs)


def pair_edits(
    rows: Sequence[Placed], missing: Mapping[int, Placed], sure: Mapping[int, int], size: int, is_known: bool
) -> dict[int, int]:
    """Match ids by the row's index. The weaker the likeness, the more else must show that it is the same sheet."""
    pairs = dict(sure)
    for keys in _in_place(_same_table), _in_place(_same_but_one), _in_place(_same_occasion), _same_table:
        pairs |= _paired(rows, missing, keys, pairs)
    doubtful = pairs | _paired(rows, missing, _same_result, pairs)
    return doubtful if is_known or is_mass(len(doubtful), size) else pairs


def _paired(rows: Sequence[Placed], missing: Mapping[int, Placed], keys: Keys, done: dict[int, int]) -> dict[int, int]:
    taken, pairs = set(done.values()), {}
    waiting: dict[Hashable, deque[int]] = defaultdict(deque)
    for match_id, match in missing.items():
        for key in () if match_id in taken else keys(match):
            waiting[key].append(match_id)
    for index, row in enumerate(rows if waiting else ()):
        for key in () if index in done else keys(row):
            queue = waiting.get(key)
            while queue and queue[0] in taken:
                queue.popleft()
            if queue:
                pairs[index] = queue.popleft()
                taken.add(pairs[index])
                break
    return pairs


def _in_place(keys: Keys) -> Keys:
    return lambda each: () if each.after is None else ((each.after, key) for key in keys(each))


def _same_table(each: Placed) -> Iterable[Hashable]:
    """The result was edited or, in a numbered match, anything but the time, the game and one player."""
    draft = each.draft
    if draft.reference:
        yield from ((draft.played_at, draft.game_id, draft.reference, player) for player in _players(draft))
    yield draft.played_at, draft.game_id, frozenset(_players(draft))


def _same_but_one(each: Placed) -> Iterable[Hashable]:
    """The date or the game was edited."""
    draft = each.draft
    return (draft.game_id, _seats(draft)), (draft.played_at, _seats(draft))


def _same_occasion(each: Placed) -> Iterable[Hashable]:
    """Who played was edited."""
    return ((each.draft.played_at, each.draft.game_id, player) for player in _players(each.draft))


def _same_result(each: Placed) -> Iterable[Hashable]:
    """The game or the players come from another column, or in another encoding."""
    draft = each.draft
    result = draft.played_at, draft.game_id, *sorted(str(seat[2:]) for seat in _seats(draft))
    yield draft.played_at, _seats(draft)
    # A row's new players may be anyone. Those who are known must be in the match.
    yield from ((result, player) for player in _players(draft))
    if each.is_stored or all(player < 0 for player in _players(draft)):
        yield result


def _is_timed(moment: datetime, zone: tzinfo) -> bool:
    return moment.astimezone(zone).time() != time.min


def _players(draft: MatchDraft) -> list[int]:
    return [seat.player_id for seat in draft.seats if seat.player_id]


def _seats(draft: MatchDraft) -> frozenset[Seat]:
    return frozenset(seat._replace(team="") for seat in draft.seats)
