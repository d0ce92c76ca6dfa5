from datetime import UTC, datetime, timedelta

import pytest

from arenas.configuring import change_rules, create_arena, rule_changes, update_arena
from arenas.models import Adjustment
from arenas.rulebooks import RuleChange, rulebook_of
from communities.models import Role
from ratings.systems import SYSTEMS
from tests.club import START, run_jobs
from tests.tabs import Tab

ARENA = "/c/club/a/main"
OCTOBER = datetime(2025, 10, 1, tzinfo=UTC)


@pytest.fixture(autouse=True)
def _signed_in_as_admin(client, member_with, club):
    client.force_login(member_with(Role.ADMIN))
    club.play("A", "B")


def save(client, query):
    url = f"{ARENA}/settings/?preview=1&{query}"
    return client.post(url, {"basis": client.get(url).context["basis"]})


def values(club, name):
    return [version.parameters[name] for version in rulebook_of(club.arena()).versions]


def test_a_preview_shows_both_boards_and_saves_nothing(client, club):
    context = client.get(f"{ARENA}/settings/?preview=1&start_rating=1000").context
    assert [row.shown_rating for row in context["today"]] == [64, 2]
    assert [row.after.shown_rating for row in context["result"]] == [1016, 984]
    assert len(context["league_changers"]) == 2
    assert club.board()["A"].shown_rating == 64


def test_saving_from_a_date_makes_a_version_with_its_author(client, club):
    save(client, "k=10&effective_from=2025-02-01")
    version = club.arena().versions.last()
    assert (version.effective_from, version.parameters["k"]) == (datetime(2025, 2, 1, tzinfo=UTC), 10)
    assert version.author.username == "admin"
    assert "Points at stake" in client.get(f"{ARENA}/versions/").text
    save(client, f"remove={version.pk}")
    assert club.arena().versions.count() == 1


def test_only_the_changed_values_reach_earlier_versions(client, club):
    change_rules(club.actor, club.arena(), RuleChange(parameters={"k": 10}, effective_from=START))
    save(client, "k=10&d=200&has_leagues=1&leagues=top&leagues=amateur&leagues=novice")
    versions = rulebook_of(club.arena()).versions
    assert [(each.parameters["k"], each.parameters["d"]) for each in versions] == [(32, 200), (10, 200)]


@pytest.mark.parametrize("system", sorted(SYSTEMS.keys() - {"catch_up_elo"}))
def test_another_system_can_be_chosen_and_reverted(client, club, system):
    save(client, f"system={system}")
    assert (club.arena().system, club.board()["A"].league) == (system, "amateur")
    save(client, f"revert={rule_changes(club.arena())[0].pk}")
    assert (club.board()["A"].shown_rating, club.board()["A"].league) == (64, "novice")


def test_leagues_can_be_switched_off(client, club):
    save(client, "has_leagues=1")
    assert club.board()["A"].league is None


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ("d=0", "d"),
        ("tau=nan", "tau"),
        ("earned_min=99", "earned_min"),
        ("k=", "k"),
        ("k=9&effective_from=0001-01-01", "effective_from"),
    ],
)
def test_nonsense_is_refused_beside_its_field(client, query, field):
    context = client.get(f"{ARENA}/settings/?preview=1&{query}").context
    assert list(context["form"].errors) == [field]
    assert "basis" not in context


def test_rules_changed_since_the_preview_are_not_overwritten(client, club):
    url = f"{ARENA}/settings/?preview=1&k=10"
    basis = client.get(url).context["basis"]
    change_rules(club.actor, club.arena(), RuleChange(parameters={"k": 50}))
    assert "meanwhile" in client.post(url, {"basis": basis}, follow=True).text
    assert club.elos()["A"] == 1025


def test_a_value_typed_below_a_preview_is_previewed_before_anything_is_saved(client, club):
    tab = Tab(client, f"{ARENA}/settings/?preview=1&k=10")
    form = next(each for each in tab.forms if "k" in each)
    again = client.post(tab.url, form | {"k": "20", "basis": tab.answer.context["basis"]}, follow=True)
    assert values(club, "k") == [32]
    assert "Not saved yet" in again.text
    assert [each.after for each in again.context["differences"]] == ["20"]
    client.post(tab.url, form | {"k": "20", "basis": again.context["basis"]})
    assert values(club, "k") == [20]


def save_from(client, tab, **typed):
    previewed = client.get(tab.save(**typed).answer.url)
    form = next(each for each in Tab(client, tab.url, previewed).forms if "system" in each)
    client.post(tab.url, form | {"basis": previewed.context["basis"]})


def test_an_old_rules_tab_changes_only_what_was_typed_in_it(client, club):
    tab = Tab(client, f"{ARENA}/settings/")
    change_rules(club.actor, club.arena(), RuleChange(parameters={"k": 20}, leagues=[]))
    save_from(client, tab, d="200")
    assert (values(club, "k"), values(club, "d"), club.board()["A"].league) == ([20], [200], None)


def test_an_old_rules_tab_does_not_bring_its_system_back(client, club):
    tab = Tab(client, f"{ARENA}/settings/")
    change_rules(club.actor, club.arena(), RuleChange("classic_elo"))
    save_from(client, tab, leagues=None)
    assert (club.arena().system, club.board()["A"].league) == ("classic_elo", None)


@pytest.mark.parametrize(("date", "expected"), [("2025-06-01", [32, 48, 48]), ("", [48, 48])])
def test_todays_value_can_be_applied_from_an_earlier_date(client, club, date, expected):
    change_rules(club.actor, club.arena(), RuleChange(parameters={"k": 48}, effective_from=OCTOBER))
    save(client, f"k=48&effective_from={date}")
    assert values(club, "k") == expected


@pytest.mark.parametrize(("ticks", "expected"), [("", [32, 48]), ("&has_also=1&also=k", [48, 48])])
def test_beside_an_edit_todays_other_values_are_offered(client, club, ticks, expected):
    change_rules(club.actor, club.arena(), RuleChange(parameters={"k": 48}, effective_from=OCTOBER))
    assert "Points at stake: 48" in client.get(f"{ARENA}/settings/?preview=1&d=200").text
    save(client, f"d=200{ticks}")
    assert (values(club, "k"), values(club, "d")) == (expected, [200, 200])


def test_todays_leagues_can_be_applied_to_the_whole_history(client, club):
    change_rules(club.actor, club.arena(), RuleChange(leagues=[], effective_from=OCTOBER))
    save(client, "has_leagues=1")
    assert [version.leagues for version in rulebook_of(club.arena()).versions] == [[], []]


def test_unticking_only_the_amateur_league_is_explained(client):
    page = client.get(f"{ARENA}/settings/?preview=1&has_leagues=1&leagues=top&leagues=novice").text
    assert "Keep it, or untick every league." in page and "already in force" not in page


def test_reverting_a_version_takes_its_values_out_of_later_ones(client, club):
    change_rules(club.actor, club.arena(), RuleChange(parameters={"k": 48}, effective_from=OCTOBER))
    december = OCTOBER.replace(month=12)
    change_rules(club.actor, club.arena(), RuleChange(parameters={"long_matches": 5}, effective_from=december))
    save(client, f"remove={club.arena().versions.get(effective_from=OCTOBER).pk}")
    assert (values(club, "k"), values(club, "long_matches")) == ([32, 32], [20, 5])


def test_a_refusal_names_fields_as_the_form_does(client):
    form = client.get(f"{ARENA}/settings/?preview=1&earned_min=99").context["form"]
    low, high = form["earned_min"].label, form["earned_max"].label
    assert form.errors["earned_min"] == [f"“{low}” cannot be above “{high}”."]


def test_a_long_replay_shows_its_progress(client, long_replays):
    long_replays()
    save(client, "k=10")
    assert "<progress" in client.get(f"{ARENA}/versions/").text
    run_jobs()
    assert "The new board is ready" in client.get(f"{ARENA}/progress/").text


def test_a_season_is_opened_changed_and_deleted(client, club):
    dates = {"starts_at": "2025-01-01", "ends_at": "2025-01-06"}
    client.post("/c/club/arenas/new/?kind=season", {"name": "Winter", "system": "classic_elo", **dates})
    assert club.board("winter")["A"].rating == 1420
    refused = client.post("/c/club/a/winter/details/", {"name": "Winter", **dates, "ends_at": "2024-01-01"})
    assert list(refused.context["form"].errors) == ["ends_at"]
    client.post("/c/club/a/winter/details/", {"name": "Winter", **dates, "ends_at": "2025-01-05"})
    assert club.board("winter") == {}
    client.post("/c/club/a/winter/delete/")
    assert not club.community.arenas.filter(kind="season").exists()
    assert client.post(f"{ARENA}/delete/").status_code == 404


def test_an_old_details_tab_saves_only_what_was_typed_in_it(client, club):
    arena = create_arena(club.actor, "custom", name="Duels")
    tab = Tab(client, "/c/club/a/duels/details/")
    update_arena(club.actor, arena, name="Pairs", games=[club.game().pk], ends_at=START)
    tab.save(min_matches="3")
    arena.refresh_from_db()
    assert (arena.name, arena.games.count(), arena.ends_at, arena.min_matches) == ("Pairs", 1, START, 3)


def test_an_old_details_tab_asks_before_replacing_what_someone_else_set(client, club):
    arena = create_arena(club.actor, "custom", name="Duels")
    tab = Tab(client, "/c/club/a/duels/details/")
    update_arena(club.actor, arena, name="Pairs")
    asked = tab.save(name="Twos")
    assert club.arena("duels").name == "Pairs"
    assert "Someone changed this to “Pairs”" in asked.answer.text
    asked.save()
    assert club.arena("duels").name == "Twos"


def test_renaming_an_arena_keeps_its_times_and_games(client, club):
    game = club.game().pk
    create_arena(club.actor, "custom", name="Late", starts_at=START + timedelta(hours=2), games=[game])
    client.post("/c/club/a/late/details/", {"name": "Later", "starts_at": "2025-01-06", "games": game})
    arena = club.arena("late")
    assert (arena.name, arena.starts_at, arena.games.count()) == ("Later", START + timedelta(hours=2), 1)


def test_an_adjustment_is_made_with_reason_and_author_and_removed(client, club):
    refused = client.post(f"{ARENA}/adjustments/", {"player": "a", "amount": 0, "reason": "Late"})
    assert list(refused.context["form"].errors) == ["amount"]
    client.post(f"{ARENA}/adjustments/", {"player": "a", "amount": -10, "reason": "Late"})
    made = Adjustment.objects.get()
    assert (made.reason, made.author.username, club.elos()["A"]) == ("Late", "admin", 1006)
    client.post(f"{ARENA}/adjustments/{made.pk}/delete/")
    assert club.elos()["A"] == 1016
