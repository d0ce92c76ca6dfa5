"""Who may do what in a community. Pages, API and write functions all ask here."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from communities.models import Community, Membership, Player, Role
from communities.models.invitations import Claim

NO_ROLE = 0


class Action(Enum):
    READ = auto()
    RECORD = auto()  # matches one played in, and new players and games for them
    SCORE = auto()  # any match, and a tournament's rounds
    SEE_HIDDEN = auto()  # hidden Elo, the ledger, the archive
    ADMINISTER = auto()  # settings, people, arenas, imports
    OWN = auto()  # hand over, delete


LOWEST_ROLE = {
    Action.RECORD: Role.MEMBER,
    Action.SCORE: Role.SCORER,
    Action.SEE_HIDDEN: Role.ADMIN,
    Action.ADMINISTER: Role.ADMIN,
    Action.OWN: Role.OWNER,
}


@dataclass(frozen=True)
class Actor:
    """Someone at one community: a person, a bot, the operator or a stranger."""

    community: Community
    role: int = NO_ROLE
    user_id: int | None = None
    token_id: int | None = None
    bot: str = ""
    has_share_link: bool = False

    @classmethod
    def person(cls, community: Community, user_id: int | None, *, has_share_link: bool = False) -> "Actor":
        roles = Membership.objects.filter(community=community).values_list("role", flat=True)
        role = roles.filter(user=user_id).first() if user_id else None
        return cls(community, role or NO_ROLE, user_id, has_share_link=has_share_link)

    @classmethod
    def operator(cls, community: Community, user_id: int | None = None) -> "Actor":
        """Commands, tasks and the Django admin."""
        return cls(community, Role.OWNER, user_id)

    def can(self, action: Action) -> bool:
        if action is Action.READ:
            return self.community.is_public or self.has_share_link or self.role > NO_ROLE
        if self.role == Role.MEMBER and self.user_id is None:
            # A member's rights are over their own matches, and a bot plays none.
            return False
        return self.role >= LOWEST_ROLE[action]

    def require(self, action: Action) -> None:
        if not self.can(action):
            raise PermissionDenied(_("Your role in this community does not allow that."))

    @cached_property
    def may(self) -> dict[str, bool]:
        """For templates: `{% if actor.may.record %}`."""
        return {action.name.lower(): self.can(action) for action in Action}

    @cached_property
    def player_id(self) -> int | None:
        """The player record that this person has claimed."""
        if self.user_id is None:
            return None
        players = Player.objects.filter(community=self.community, user=self.user_id)
        return players.values_list("id", flat=True).first()

    @cached_property
    def claim(self) -> Claim | None:
        """This member's, while it waits or once it is turned down."""
        if self.role == NO_ROLE or self.user_id is None or self.player_id:
            return None
        return self.community.claims.filter(user=self.user_id).select_related("player").first()

    @cached_property
    def claims_to_decide(self) -> int:
        return self.community.claims.filter(is_rejected=False).count() if self.can(Action.ADMINISTER) else 0
