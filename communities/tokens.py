"""Making and revoking API tokens, and finding out who is behind one."""

import hashlib
import secrets
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db import DEFAULT_DB_ALIAS
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from communities import audit
from communities.database import fetch
from communities.models import Community, Role
from communities.models.tokens import Token
from communities.names import clean_name
from communities.permissions import NO_ROLE, Action, Actor
from communities.writing import writing

PREFIX = "lh_"
BOT_ROLES = (Role.MEMBER, Role.SCORER, Role.ADMIN)
# What nearly every request reads, in the model's order. Any other field loads when it is first used.
COMMUNITY_FIELDS = [
    field.attname
    for field in Community._meta.fields
    if field.name in ("id", "slug", "name", "is_public", "timezone", "revision")
]
COMMUNITY_COLUMNS = ", ".join(f"c.{name}" for name in COMMUNITY_FIELDS)


@dataclass(frozen=True)
class Bearer:
    """Whoever sent a request: a token's holder, or with no `token_id` a stranger."""

    token_id: int | None = None
    name: str = ""
    is_bot: bool = False
    ceiling: int = NO_ROLE
    owner_id: int | None = None
    community_id: int | None = None  # the only one that the token works in

    def at(self, community: Community, owners_role: int | None) -> Actor:
        if self.token_id is None or self.community_id not in (None, community.pk):
            return Actor(community)
        role = min(self.ceiling, owners_role or NO_ROLE) if self.owner_id else self.ceiling
        if self.is_bot:
            return Actor(community, role, token_id=self.token_id, bot=self.name)
        return Actor(community, role, self.owner_id, self.token_id)


def identify(secret: str | None, slug: str) -> tuple[Bearer | None, Actor | None]:
    """Who holds `secret` (None if it is no token), and who they are at the community `slug`, if it exists.

    One statement, since every API request begins with it.
    """
    rows = fetch(
        f"""SELECT t.id, t.name, t.is_bot, t.role, t.owner_id, t.community_id, u.is_active, m.role, {COMMUNITY_COLUMNS}
        FROM (SELECT 1) request
        LEFT JOIN communities_token t ON t.digest = %s
        LEFT JOIN communities_user u ON u.id = t.owner_id
        LEFT JOIN communities_community c ON c.slug = %s
        LEFT JOIN communities_membership m ON m.community_id = c.id AND m.user_id = t.owner_id AND NOT EXISTS (
            SELECT 1 FROM communities_token_barred_from b WHERE b.token_id = t.id AND b.community_id = c.id
        )""",
        [_digest(secret) if secret else "", slug],
    )
    token, (is_active, owners_role, *columns) = rows[0][:6], rows[0][6:]
    bearer = Bearer(*token) if token[0] else Bearer()
    if secret is not None and (bearer.token_id is None or (bearer.owner_id and not is_active)):
        return None, None
    if columns[0] is None:
        return bearer, None
    return bearer, bearer.at(Community.from_db(DEFAULT_DB_ALIAS, COMMUNITY_FIELDS, columns), owners_role)


def create_bot_token(actor: Actor, name: str, role: int) -> tuple[Token, str]:
    """The token and its secret, which cannot be read again. A person who makes it is its owner."""
    actor.require(Action.ADMINISTER)
    if role not in BOT_ROLES:
        raise ValidationError({"role": _("A bot is a member, a scorer or an admin.")})
    with writing(actor.community.pk):
        token, secret = _issue(name, role, community=actor.community, owner_id=actor.user_id, is_bot=True)
        audit.log(actor, token, "created", after={"name": token.name, "role": token.role})
    return token, secret


def create_personal_token(user_id: int, name: str, role: int, community: Community | None = None) -> tuple[Token, str]:
    """A token that acts as this person, in one community or in all of theirs."""
    return _issue(name, role, community=community, owner_id=user_id)


def revoke_token(token: Token, user_id: int) -> None:
    """For its owner and, if it is a bot's, for the community's admins."""
    if token.is_bot and token.community:
        actor = Actor.person(token.community, user_id)
        if token.owner_id != user_id:
            actor.require(Action.ADMINISTER)
        with writing(actor.community.pk):
            _revoke_bot_token(actor, token)
    else:
        Token.objects.get(pk=token.pk, owner=user_id).delete()


def end_tokens(actor: Actor, user_id: int) -> None:
    """No token that someone has when they leave a community works there again, even if they come back."""
    community = actor.community
    for token in bots_of(community, user_id):
        _revoke_bot_token(actor, token)
    community.tokens.filter(owner=user_id).delete()
    for token in Token.objects.filter(owner=user_id, community=None):
        token.barred_from.add(community)


def bots_of(community: Community, user_id: int | None) -> QuerySet[Token]:
    return community.tokens.filter(owner=user_id or 0, is_bot=True).order_by("id")


def _revoke_bot_token(actor: Actor, token: Token) -> None:
    audit.log(actor, token, "revoked", before={"name": token.name, "role": token.role})
    token.delete()


def _issue(name: str, role: int, **fields: object) -> tuple[Token, str]:
    secret = PREFIX + secrets.token_hex(20)
    token = Token.objects.create(digest=_digest(secret), hint=secret[:8], name=clean_name(name), role=role, **fields)
    return token, secret


def _digest(secret: str) -> str:
    # A secret of 160 random bits needs neither salt nor a slow hash.
    return hashlib.sha256(secret.encode()).hexdigest()
