import pytest

from ratings.engine.events import Grant
from ratings.systems.classic_elo import ClassicElo
from ratings.systems.floor_elo import FloorElo
from ratings.systems.parameters import ParameterError
from ratings.systems.streak_elo import StreakElo
from tests.systems.folding import changes, contest, states_after

WIN, LOSS, DRAW = [1, 2], [2, 1], [1, 1]


def ratings(system, *contests, grants=(), **parameters):
    return {player: state.rating for player, state in states_after(contests, system, grants, **parameters).items()}


def test_classic_newcomers_and_their_rematch():
    assert ratings("classic_elo", contest("A", "B")) == {"A": 1420, "B": 1380}
    assert ratings("classic_elo", contest("A", "B"), contest("B", "A")) == {"A": 1398, "B": 1402}


def test_classic_rounds_halves_towards_plus_infinity():
    assert changes(ClassicElo(k=25), 1400, 1400) == [13, -12]


def test_a_change_that_is_half_on_paper_rounds_up():
    assert changes(ClassicElo(k=5.5), 1800, 1400) == [1, 0]  # 5.5 / 11 either way
    assert changes(ClassicElo(k=15), *[1400] * 6) == [8, 5, 2, -1, -4, -7]


def test_a_team_plays_at_its_mean_and_each_member_takes_the_change():
    grants = [Grant(0, 1, "A", 200), Grant(0, 2, "B", -200)]
    assert ratings("classic_elo", contest(("A", "B"), "C"), grants=grants) == {"A": 1620, "B": 1220, "C": 1380}


@pytest.mark.parametrize("system", ["classic_elo", "streak_elo"])
def test_an_adjustment_keeps_a_rating_whole(system):
    assert ratings(system, grants=[Grant(0, 1, "A", 2.5)], start_rating=100) == {"A": 103}


@pytest.mark.parametrize(("places", "expected"), [(WIN, [20, -21]), (LOSS, [-12, 11]), (DRAW, [4, -5])])
def test_floor_1900_against_2000(places, expected):
    assert changes(FloorElo(), 1900, 2000, places=places) == expected


def test_floor_equals_who_draw_do_not_move():
    assert changes(FloorElo(), 1500, 1500, places=DRAW) == [0, 0]


def test_floor_does_not_slip_where_the_change_is_whole_on_paper():
    assert changes(FloorElo(), 1500, 1500, 1500) == [16, 0, -16]
    assert changes(FloorElo(k=33), 1900, 1500) == [3, -3]
    assert all(changes(FloorElo(), 1500 + lead, 1500, 1500 - lead)[1] == 0 for lead in range(1, 500))


def test_floor_leaks_a_point_however_lopsided_the_duel():
    assert changes(FloorElo(), 201_500, 1500) == [0, -1]
    assert changes(FloorElo(), 1500, 201_500) == [31, -32]


def test_floor_places_at_the_first_outright_win_and_counts_the_unplaced_as_placed():
    history = [contest("A", "B", places=DRAW), contest("A", "B"), contest("A", "B")]
    assert ratings("floor_elo", *history[:1]) == {"A": 0, "B": 0}
    assert ratings("floor_elo", *history[:2]) == {"A": 1500, "B": 0}
    assert ratings("floor_elo", *history) == {"A": 1516, "B": 0}
    assert [str(FloorElo().note(state)) for state in states_after(history, "floor_elo").values()] == [
        "None",
        "unplaced",
    ]


def test_floor_places_a_rating_carried_over_and_keeps_a_penalty():
    grants = [Grant(0, 1, "A", 1500), Grant(0, 2, "B", -50)]
    assert ratings("floor_elo", contest("B", "A"), grants=grants) == {"A": 1484, "B": 1450}


def test_only_floor_makes_less_of_a_forfeit():
    assert changes(FloorElo(), 1500, 1500, forfeit=True) == [8, -8]
    assert changes(ClassicElo(), 1500, 1500, forfeit=True) == changes(StreakElo(), 9, 9, forfeit=True) == [20, -20]


def test_the_streak_table():
    leads = [-400, -320, -200, 0, 40, 200, 240, 300, 360, 399]
    gains, losses = zip(*(changes(StreakElo(), 1000 + lead, 1000) for lead in leads), strict=True)
    assert gains == (36, 36, 30, 20, 18, 10, 10, 10, 10, 10)
    assert losses == (-36, -36, -30, -20, -18, -10, -8, -5, -3, -3)


def test_streak_points_that_are_half_on_paper_round_up():
    assert changes(StreakElo(slope=0.07), 1050, 1000) == [17, -17]


def test_a_drawn_duel_moves_nothing_under_streak():
    assert changes(StreakElo(), 600, 1000, places=DRAW) == [0, 0]


def test_the_third_win_is_doubled_after_the_cap_and_the_loss_is_not():
    history = [contest("A", opponent) for opponent in "BCD"]
    grants = [Grant(0, number, opponent, 1000) for number, opponent in enumerate("BCD")]
    assert ratings("streak_elo", *history, grants=grants) == {"A": 1000 + 36 + 36 + 72} | dict.fromkeys("BCD", 1964)


@pytest.mark.parametrize(
    "ending", [contest("B", "A"), contest("A", "B", places=DRAW), contest(*"ABC", places=[1, 1, 3])]
)
def test_anything_but_an_outright_win_ends_a_streak(ending):
    state = states_after([contest("A", "B"), contest("A", "B"), ending, contest("A", "B")], "streak_elo")["A"]
    assert (state.streak, state.bonus) == (1, 0)


def test_the_mean_of_several_duels_is_rounded_before_the_multiplier():
    assert changes(StreakElo(streak_length=1), 1000, 1000, 1020)[0] == 42  # 20 and 21


@pytest.mark.parametrize("values", [{"min_gain": 37}, {"min_loss": 37}, {"streak_length": 2.5}, {"d": 0}])
def test_nonsense_is_refused_by_name(values):
    with pytest.raises(ParameterError) as refusal:
        StreakElo.build(values)
    assert refusal.value.problems.keys() == values.keys()
