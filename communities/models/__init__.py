from communities.models import invitations, tokens
from communities.models.audit import AuditEntry
from communities.models.community import Community, Membership, Role
from communities.models.players import Player, PlayerAlias
from communities.models.receipts import Receipt
from communities.models.users import User

__all__ = [
    "AuditEntry",
    "Community",
    "Membership",
    "Player",
    "PlayerAlias",
    "Receipt",
    "Role",
    "User",
    "invitations",
    "tokens",
]
