import pytest

from communities.digests import PartDigests
from communities.erasing import Eraser, map_texts, parts_of


@pytest.mark.parametrize("is_repeated", [False, True])
@pytest.mark.parametrize(
    ("name", "text", "erased"),
    [
        ("Ann", "ANN & Bo", "X & Bo"),
        ("Ann", "ann_vs_bo", "X_vs_bo"),
        ("Ann", "Ａｎｎ’s side", "X’s side"),
        ("Ann", "Quiet  night", "Quiet  night"),
        ("Ann", "TeamAnn", "X"),
        ("Ann", "Ann Lee and Ann", "Ann Lee and X"),
        ("Zebulon Quux", "Quux, Zebulon Quux and Zebulon2", "X, X and X2"),
        ("Иван Ли", "иван   ли опоздал или нет", "X опоздал или нет"),
        ("Зинаида", "Штраф Зинаиде", "Штраф X"),
        ("Зинаида", "zinaida-cup", "X-cup"),
        ("Straße", "STRASSE won", "X won"),
        ("Kırtaç", "KIRTAÇ won", "X won"),
        ("王伟", "王伟队", "X队"),
        ("R2D2", "r2d2 and r2d22", "X and r2d22"),
        ("007", "007 and 1007", "X and 1007"),
        ("🐙", "Go 🐙!", "Go X!"),
        ("Anon", "Anonymous 17 and Anon", "Anonymous 17 and X"),
    ],
)
def test_every_part_of_a_name_is_erased_in_any_spelling(club, name, text, erased, is_repeated):
    player, parts = club.player("Someone"), parts_of(name)
    if is_repeated:
        PartDigests(player).remember(parts)
    assert Eraser(() if is_repeated else parts, "X", ["Ann Lee"], PartDigests(player)).text(text) == erased


def test_json_is_changed_only_under_the_keys_asked_for():
    value = {"kind": "main", "seats": [[1, "Main", 2.5]]}
    assert map_texts(value, str.upper, {"seats"}) == {"kind": "main", "seats": [[1, "MAIN", 2.5]]}
