import re

from tests.events.cup import Cup


def test_the_arenas_page_and_the_board_name_the_tournaments_own_winner(client, club, member_with):
    client.force_login(member_with())
    cup = Cup(club, "AB", planned_rounds=1)
    cup.pair()
    for guest in "CDE":
        cup.play("B", guest)

    def named():
        card = client.get("/c/club/arenas/").text.split(">Cup</a>")[1].split("</article>")[0]
        return re.findall(r'/players/\d+/">(\w+)<', card), re.findall(
            r"(\w+) wins the", client.get("/c/club/a/cup/").text
        )

    assert named() == ([], [])
    cup.play("A", "B")
    assert next(iter(club.board("cup"))) == "B"
    assert named() == (["A"], ["A"])
