"""However a history was arrived at, what is stored equals a rebuild."""

import random
from dataclasses import replace
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from arenas.adjustments import add_adjustment, delete_adjustment
from arenas.configuring import change_rules, create_arena, remove_version, update_arena
from arenas.drafts import MatchDraft
from arenas.matches import delete_match, record_match, update_match
from arenas.models import Adjustment, Match, Result, RuleVersion
from arenas.rulebooks import RuleChange
from ratings.engine.careers import Entry
from ratings.lapses import record_lapses
from ratings.models import LeagueChange, LedgerEntry, Standing
from ratings.replays import MOVE_COLUMNS, STANDING_COLUMNS
from ratings.settling import is_settling, rebuild
from ratings.systems import SYSTEMS
from ratings.verification import first_difference
from tests.club import START, run_jobs

DAY = timedelta(days=1)
QUICK_LEAGUES = {"start_rating": 950, "long_matches": 3, "long_days": 8, "short_matches": 2, "short_days": 3}


class Meddler:
    """Times fall on whole days, so that ties and window edges are common."""

    def __init__(self, club, seed, clock):
        self.club, self.actor, self.random, self.clock = club, club.actor, random.Random(seed), clock
        change_rules(self.actor, club.arena(), RuleChange(parameters=QUICK_LEAGUES))
        dates = {"starts_at": START + 3 * DAY, "ends_at": START + 14 * DAY}
        self.cup = create_arena(self.actor, "tournament", name="Cup", **dates)
        rules = RuleChange(parameters=QUICK_LEAGUES)
        self.duels = create_arena(self.actor, "custom", rules, name="Duels", max_sides=2, **dates)

    def meddle(self):
        action = self.random.choice(
            [self.add] * 8
            + [self.edit, self.edit, self.delete, self.save_result, self.delete_result, self.adjust, self.unadjust]
            + [self.change_rules, self.remove_version, self.flip_game, self.rescope, self.change_system]
            + [self.wait, self.wait, record_lapses, run_jobs]
        )
        action()

    def past(self):
        return max(START, timezone.now() - self.random.choice([0, 0, 1, 2, 5, 12]) * DAY)

    def some(self, queryset):
        rows = list(queryset.order_by("id"))
        return self.random.sample(rows, min(1, len(rows)))

    def draft(self):
        sides = self.random.sample(["A", "B", "C", "D", None, ("E", "F")], self.random.choice([2, 2, 3]))
        at = self.past()
        return self.club.draft(
            *sides,
            scores=[self.random.randrange(4) for _ in sides],
            at=at,
            game=self.random.choice(["Azul", "Go"]),
            friendly=self.random.random() < 0.1,
            tournament_id=self.cup.tournament.pk if self.cup.spans(at) and self.random.random() < 0.5 else None,
        )

    def add(self):
        record_match(self.actor, self.draft())

    def edit(self):
        for match in self.some(Match.objects):
            moved = replace(MatchDraft.of(match), played_at=self.past(), tournament_id=None)
            has_results = match.results.count() > 1
            update_match(self.actor, match, self.random.choice([moved, self.draft()]) if has_results else self.draft())

    def delete(self):
        for match in self.some(Match.objects):
            delete_match(self.actor, match)

    def save_result(self):
        for result in self.some(Result.objects.filter(team="")):
            result.score = self.random.randrange(9)
            result.save()

    def delete_result(self):
        for result in self.some(Result.objects):
            result.delete()

    def adjust(self):
        player = self.club.player(self.random.choice("ABG"))
        add_adjustment(self.actor, self.club.arena(), player.pk, self.random.choice([-7, 30]), "Why not", self.past())

    def unadjust(self):
        for adjustment in self.some(Adjustment.objects):
            delete_adjustment(self.actor, adjustment)

    def change_rules(self):
        name, values = self.random.choice([("long_matches", [2, 5]), ("short_days", [1, 6]), ("goal_gap", [5, 45])])
        change = RuleChange(
            parameters={name: self.random.choice(values)},
            leagues=self.random.choice([None, None, None, ["top"], ["novice"], ["novice", "top"]]),
            effective_from=self.random.choice([None, self.past(), timezone.now() + 2 * DAY]),
        )
        change_rules(self.actor, self.random.choice([self.club.arena(), self.duels]), change)

    def remove_version(self):
        for version in self.some(RuleVersion.objects.exclude(effective_from=None)):
            remove_version(self.actor, version.arena, version.effective_from)

    def change_system(self):
        change_rules(self.actor, self.duels, RuleChange(system=self.random.choice(sorted(SYSTEMS))))

    def flip_game(self):
        game = self.club.game("Go")
        game.low_wins = not game.low_wins
        game.save()

    def rescope(self):
        games = self.random.choice([[], [self.club.game("Go").pk]])
        update_arena(self.actor, self.duels, games=games, ends_at=START + self.random.randrange(5, 30) * DAY)

    def wait(self):
        self.clock.shift(self.random.randrange(1, 5) * DAY)


def stored():
    return (
        list(LedgerEntry.objects.order_by("arena", "id").values_list(*Entry._fields)),
        set(Standing.objects.values_list(*STANDING_COLUMNS)),
        sorted(LeagueChange.objects.values_list(*MOVE_COLUMNS), key=repr),
    )


@pytest.mark.parametrize("seed", range(12))
def test_any_sequence_of_changes_equals_a_rebuild(club, seed, long_replays):
    with time_machine.travel(START, tick=False) as clock:
        meddler = Meddler(club, seed, clock)
        if seed % 4 == 3:
            long_replays()
        for _ in range(70):
            meddler.meddle()
            if not is_settling(club.community.pk):
                assert first_difference(club.community) is None
        run_jobs()
        record_lapses()
        incremental = stored()
        rebuild(club.community.pk)
        assert incremental == stored()
        assert incremental[0]
