import random
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError

from arenas.adjustments import add_adjustment
from arenas.configuring import create_arena
from arenas.games import game_named, update_game
from arenas.merging import matches_between, merge_games, merge_players
from arenas.models import Entrant, Game
from arenas.readers.records import Options
from communities.claims import claim_player, link_player
from communities.invitations import create_invitation
from communities.models import Community, Player
from communities.permissions import Actor
from communities.players import create_player, find_or_create_player, surviving_player_ids, update_player
from communities.relations import keys_to
from ratings.imports import Importer
from ratings.systems.outcomes import Unrated
from ratings.verification import first_difference
from tests.club import START, Club, outcome_of, run_jobs


def merge(club, source="Rob", target="Robert"):
    return merge_players(club.actor, club.player(source), club.player(target))


@pytest.mark.parametrize("is_long", [False, True])
def test_a_merge_is_as_if_robert_had_played_them_all(club, long_replays, is_long):
    twin, dice = Club(Community.objects.create(slug="twin", name="Twin")), random.Random(4)
    for _ in range(25):
        names, game = dice.sample(["Rob", "Robert", "A", "B", "C"], 3), dice.choice(["Azul", "Go"])
        club.play(*names, game=game)
        twin.play(*["Robert" if name == "Rob" else name for name in names], game=game)
    for each, name in (club, "Rob"), (twin, "Robert"):
        add_adjustment(each.actor, each.arena(), each.player(name).pk, 40, "Carried over", START - timedelta(days=9))
    if is_long:
        long_replays()
    merge(club)
    run_jobs()
    assert all(club.elos(slug) == twin.elos(slug) for slug in ("main", "azul", "go"))
    assert first_difference(club.community) is None


def test_matches_between_the_two_become_self_play(club):
    match = club.play("Rob", "Robert")
    assert matches_between(club.player("Rob"), club.player("Robert")) == 1
    merge(club)
    assert outcome_of(match) is Unrated.SELF_PLAY
    assert club.board() == {}


def test_team_mates_who_turn_out_to_be_one_sit_once(club):
    match = club.play(("Rob", "Robert"), "A")
    assert matches_between(club.player("Rob"), club.player("Robert")) == 0
    merge(club)
    assert match.results.count() == 2
    assert club.elos() == {"Robert": 1016, "A": 984}


def test_every_handle_of_the_merged_player_leads_to_the_survivor(club):
    bob = update_player(club.actor, create_player(club.actor, "Bobby", "steam:1"), name="Bob")
    rob = create_player(club.actor, "Rob", "steam:2")
    merge(club, "Bob", "Rob")
    robert = merge(club)
    for handle in {"name": "rob"}, {"name": "Bobby"}, {"external_id": "steam:1"}, {"external_id": "steam:2"}:
        assert find_or_create_player(club.actor, **handle) == (robert, False)
    assert surviving_player_ids(club.community, [bob.pk, rob.pk]) == {bob.pk: robert.pk, rob.pk: robert.pk}


def test_rob_in_a_later_import_is_robert(club):
    merge(club)
    rows = b"match,date,game,player,place\nm1,2025-01-01,Azul,Rob,1\nm1,2025-01-01,Azul,A,2\n"
    Importer(club.actor, [("results.csv", rows)], Options()).commit()
    assert club.elos() == {"Robert": 1016, "A": 984}


def test_claims_invitations_and_entries_follow(club, member_with):
    rob, robert = club.player("Rob"), club.player("Robert")
    claim_player(Actor.person(club.community, member_with().pk), rob)
    create_invitation(club.actor, player=rob)
    cup = create_arena(club.actor, "tournament", name="Cup", starts_at=START, ends_at=START).tournament
    for seed, player in enumerate([rob, robert], 1):
        Entrant.objects.create(tournament=cup, player=player, seed=seed)
    merge(club)
    assert robert.claims.count() == robert.invitations.count() == robert.entries.count() == 1


def test_the_account_follows_but_two_accounts_do_not_merge(club, member_with):
    rob, other = member_with(username="rob"), member_with(username="other")
    link_player(club.actor, club.player("Rob"), rob.pk)
    link_player(club.actor, club.player("Other"), other.pk)
    assert merge(club).user == rob
    with pytest.raises(ValidationError, match="two different accounts"):
        merge(club, "Other")


def test_a_player_merges_neither_into_itself_nor_into_another_community(club):
    stranger = Club(Community.objects.create(slug="other", name="Other")).player("Robert")
    for target in club.player("Rob"), stranger:
        with pytest.raises(ValidationError, match="Choose another"):
            merge_players(club.actor, club.player("Rob"), target)


def test_every_relation_to_a_player_or_a_game_has_been_thought_about():
    """A merge repoints them all. Before adding one here, see that this is right where both have such a row."""
    assert {key.model.__name__ for key in keys_to(Player)} == {
        "Adjustment", "Chair", "Claim", "Entrant", "Invitation", "PlayerAlias", "Result",
    }  # fmt: skip
    assert {key.model.__name__ for key in keys_to(Game)} == {
        "Arena", "Arena_games", "GameAlias", "GameRedirect", "Match", "Tournament",
    }  # fmt: skip


@pytest.mark.parametrize("is_long", [False, True])
def test_a_merged_game_hands_over_its_matches_adjustments_and_custom_arenas(club, long_replays, is_long):
    club.play("A", "B", game="Asul")
    club.play("A", "C", game="Azul")
    club.play("C", "A", game="Go")
    source, target = club.game("Asul"), club.game("Azul")
    for name, games in ("Source", [source]), ("Target", [target]), ("Both", [source, target]):
        create_arena(club.actor, "custom", name=name, games=[game.pk for game in games])
    add_adjustment(club.actor, club.arena("asul"), club.player("B").pk, 100, "Carried over")
    if is_long:
        long_replays()
    merge_games(club.actor, source, target)
    run_jobs()
    for slug in "source", "target", "both":
        assert club.elos(slug) == {"A": 1031.26, "B": 984, "C": 984.74}
    assert club.elos("azul")["B"] == 1084
    assert game_named(club.community, "asul") == target
    assert target.aliases.get().merged_id == source.pk
    assert first_difference(club.community) is None


def test_merging_games_never_turns_scores_round(club):
    golf = club.game("Golf", low_wins=True)
    club.play("A", "B", scores=[70, 80], game="Golf")
    with pytest.raises(ValidationError, match="turn results round"):
        merge_games(club.actor, golf, club.game("Azul"))
    club.play("A", "C", game="Azul")
    before = club.elos()
    merge_games(club.actor, club.game("Azul"), golf)
    assert club.elos() == before


def test_a_game_renamed_after_one_that_it_absorbed_can_be_merged_again(club):
    first, second, third = club.game("One"), club.game("Two"), club.game("Three")
    merge_games(club.actor, first, second)
    merge_games(club.actor, update_game(club.actor, second, name="One"), third)
    assert {first.pk, second.pk} <= set(third.aliases.values_list("merged_id", flat=True))
    assert game_named(club.community, "One") == game_named(club.community, "Two") == third


@pytest.mark.parametrize("is_retired", [False, True])
def test_the_player_who_stays_is_retired_exactly_if_they_were(club, is_retired):
    source = update_player(club.actor, club.player("Rob"), retired=not is_retired)
    target = update_player(club.actor, club.player("Robert"), retired=is_retired)
    assert merge_players(club.actor, source, target).retired == is_retired


def test_a_merged_games_address_leads_to_the_game_that_stays(club, client, member_with):
    merge_games(club.actor, club.game("Asul"), club.game("Azul"))
    client.force_login(member_with())
    assert client.get("/c/club/games/asul/").url == "/c/club/games/azul/"
