"""Numbering the sides of a sheet whose headers do not: by the order of the columns."""

import re

from arenas.readers.headers import SIDE_ROLE, header_word, is_opponent

PARTNERS = {"partner", "teammate", "напарник", "партнер"}


def with_numbered_sides(headers: tuple[str, ...], roles: list[str], ranks: list[int]) -> list[str]:
    """`ranks` are the strengths of the headers' claims, and negative where the user chose the role."""
    roles = list(roles)

    def strongest(role: str) -> list[int]:
        guessed = [index for index, each in enumerate(roles) if each == role and ranks[index] >= 0]
        return [index for index in guessed if ranks[index] == min(ranks[each] for each in guessed)]

    def reassign(indexes: list[int], new: list[str]) -> None:
        for index, role in zip(indexes, new, strict=True):
            roles[index] = role

    _face_opponents(headers, roles, ranks)
    # "Player, Score, Player, Score", "Player, Opponent" and "Winner, Score, Loser, Score".
    players = strongest("player")
    if len(players) > 1 or ("player2" in roles and "player1" not in roles):
        reassign(players, [f"player{number + 1}" for number in range(len(players))])
    sides = list(dict.fromkeys(role for role in roles if re.fullmatch(r"player\d+", role)))
    duel = list(dict.fromkeys(role for role in roles if role in ("winner", "loser")))
    for kind in "score", "place":
        repeated = strongest(kind)
        if len(repeated) == len(sides) > 1:
            reassign(repeated, [side.replace("player", kind) for side in sides])
        elif f"{kind}2" in roles and f"{kind}1" not in roles and len(repeated) == 1:
            reassign(repeated, [f"{kind}1"])
        elif kind == "score" and len(repeated) == len(duel) == 2:
            reassign(repeated, [f"{side}_score" for side in duel])
    for index, before in enumerate(roles[:-1], 1):
        if ranks[index] >= 0 and header_word(headers[index]) in PARTNERS and before in [*sides, *duel]:
            roles[index] = before
    return roles


def _face_opponents(headers: tuple[str, ...], roles: list[str], ranks: list[int]) -> None:
    """Opponents 1 and 2 are a team facing a pair, or further sides facing one player."""
    guessed = [index for index, role in enumerate(roles) if ranks[index] >= 0]
    opposed = {i: side for i in guessed if is_opponent(headers[i]) and (side := SIDE_ROLE.fullmatch(roles[i]))}
    own = [index for index in guessed if roles[index].startswith("player") and index not in opposed]
    if not own or not any(side[0] == "player1" for side in opposed.values()):
        return
    is_pair = len(own) > 1 or any(header_word(header) in PARTNERS for header in headers)
    for index, side in opposed.items():
        roles[index] = f"{side[1]}{2 if is_pair else int(side[2]) + 1}"
    for index in own:
        roles[index] = "player1"
