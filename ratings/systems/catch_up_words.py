"""How catch-up Elo is put to players. It needs more words than would fit beside its maths."""

from ratings.systems.base import Rule
from ratings.systems.parameters import gettext_noop

NOTICEABLE_PULL = 0.5

TWO_NUMBERS = Rule(
    gettext_noop(
        "You have two numbers. A hidden Elo, which starts at %(start_elo)s, estimates your strength. "
        "The rating on the board starts at %(start_rating)s and moves towards it as you play."
    )
)
STAKE = Rule(
    gettext_noop(
        "Every match has a pot of %(k)s Elo points. Each of the N sides stakes the share E that it is expected "
        "to take against the other sides j, so the favourite stakes the most. A team is as strong as the mean Elo "
        "of its players, and each of them takes the team's stake and earnings in full."
    ),
    ("P = N × (N − 1) / 2", "E(x) = Σ 1 / (1 + 10^{(Eloⱼ − x) / %(d)s}) / P", "ΔElo = %(k)s × (S − E(Elo))"),
)
SHARE = {
    "scores": Rule(
        gettext_noop(
            "Each side earns a share S of the pot, by how far its score s is above the lowest. If a score is "
            "missing, or a tie-break overrules the scores, the share goes by the sides beaten (b) and tied with (c)."
        ),
        ("S = (s − min s)^{%(score_power)s} / Σ (sⱼ − min s)^{%(score_power)s}", "S = (b + c / 2) / P"),
    ),
    "places": Rule(
        gettext_noop(
            "Each side earns a share S of the pot, by the sides beaten (b) and tied with (c). "
            "The margin does not matter."
        ),
        ("S = (b + c / 2) / P",),
    ),
}
CATCH_UP = (
    Rule(
        gettext_noop(
            "Your rating R has a stake and earnings of its own, which depend on how far it is from your Elo. "
            "Opponents always count with their hidden Elo."
        ),
        ("t = 1 − e^{−|Elo − R| / %(tau)s}", "B = %(k)s + (%(earned_max)s − %(k)s) × t"),
    ),
    Rule(
        gettext_noop(
            "While your rating is below your Elo, you stake less. From far below, the whole pot earns "
            "%(earned_max)s and even last place earns %(earned_min)s."
        ),
        ("ΔR = %(earned_min)s × t + S × (B − %(earned_min)s × t) − %(k)s × E(R)",),
    ),
    Rule(
        gettext_noop("If your rating has passed your Elo, you stake more until it is back."),
        ("ΔR = %(k)s × S − B × E(R)",),
    ),
)


def reason(change: float, pull: float, place: int) -> str:
    """`pull` is how much more the rating gained than the Elo did."""
    if place == 1 and change < 0:  # a win or a draw
        if change - pull >= 0:
            return gettext_noop(
                "Unbeaten, yet down: the rating had run ahead of the results, "
                "so it staked %(staked)s and earned only %(earned)s."
            )
        return gettext_noop(
            "Unbeaten, yet down: a clear win was expected, so it staked %(staked)s and earned only %(earned)s."
        )
    if place > 1 and change > 0:
        if pull >= NOTICEABLE_PULL or change <= pull:
            return gettext_noop(
                "Beaten, yet up: the rating is still catching up, so it staked only %(staked)s and earned %(earned)s."
            )
        return gettext_noop(
            "Beaten, yet up: the result was better than expected, so it staked %(staked)s and earned %(earned)s."
        )
    if pull >= NOTICEABLE_PULL:
        return gettext_noop("Staked %(staked)s and earned %(earned)s, with a boost while the rating catches up.")
    if pull <= -NOTICEABLE_PULL:
        return gettext_noop("Staked %(staked)s and earned %(earned)s, held back while the rating settles.")
    return gettext_noop("Staked %(staked)s on the expected result and earned %(earned)s for the real one.")
