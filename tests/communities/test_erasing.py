import pytest

from communities.erasing import Eraser


@pytest.mark.parametrize(
    ("name", "text", "erased"),
    [
        ("Ann", "ANN & Bo", "X & Bo"),
        ("Ann", "ann_vs_bo", "X_vs_bo"),
        ("Ann", "Ａｎｎ’s side", "X’s side"),
        ("Ann", "Planning  night", "Planning  night"),
        ("Ann", "Ann Lee and Ann", "Ann Lee and X"),
        ("Иван Ли", "иван   ли опоздал", "X опоздал"),
        ("Straße", "Straße won", "X won"),
        ("王伟", "王伟队", "X队"),
        ("a.*", "a.* and abc", "X and abc"),
    ],
)
def test_a_name_is_erased_as_a_word_in_any_spelling(name, text, erased):
    assert Eraser([name], "X", other_keys=["ann lee"]).text(text) == erased


def test_text_about_the_person_goes_whole_if_the_name_hides_in_a_word():
    eraser = Eraser(["Иван"], "X")
    assert eraser.text("Штраф Ивану", is_about_them=True) == "X"
    assert eraser.text("Штраф", is_about_them=True) == "Штраф"


def test_json_is_erased_only_under_the_keys_asked_for():
    value = {"kind": "main", "seats": [[1, "Main", 2.5]]}
    assert Eraser(["main"], "X").json(value, {"seats"}) == {"kind": "main", "seats": [[1, "X", 2.5]]}
