"""Founding a community, changing its settings, and deleting it."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from communities import audit
from communities.models import Community, Membership, Role, User
from communities.names import clean_name, free_slug, tidy_name
from communities.permissions import Action, Actor
from communities.relations import delete_with_dependants
from communities.writing import writing

SETTINGS = ("name", "slug", "description", "timezone", "is_public")
MOST_OWNED = 100


def found_community(
    user: User | None,
    name: str,
    *,
    slug: str = "",
    description: str = "",
    timezone: str = "UTC",
    is_public: bool = False,
) -> Community:
    """`user` becomes its owner. The operator founds one with none, and sends someone an owner link."""
    if user and user.memberships.filter(role=Role.OWNER).count() >= MOST_OWNED:
        raise ValidationError(_("One account owns at most %(limit)d communities.") % {"limit": MOST_OWNED})
    slug = slug or free_slug(name, set(Community.objects.values_list("slug", flat=True)), "community")
    community = Community(name=name, slug=slug, description=description, timezone=timezone, is_public=is_public)
    with transaction.atomic():
        _save(community)
        if user:
            Membership.objects.create(community=community, user=user, role=Role.OWNER)
        audit.log(Actor.operator(community, user.pk if user else None), community, "created")
    return community


def update_community(actor: Actor, **settings: Any) -> Community:
    """Takes any of `SETTINGS`. A new time zone changes how times are shown and typed, never a stored one."""
    actor.require(Action.ADMINISTER)
    with writing(actor.community.pk):
        community = Community.objects.get(pk=actor.community.pk)
        before = {name: getattr(community, name) for name in SETTINGS}
        for name in SETTINGS:
            setattr(community, name, settings.get(name, before[name]))
        _save(community)
        if after := {name: getattr(community, name) for name in SETTINGS if getattr(community, name) != before[name]}:
            audit.log(actor, community, "changed", before={name: before[name] for name in after}, after=after)
    return community


def delete_community(actor: Actor) -> None:
    """With all that it owns. Accounts stay."""
    actor.require(Action.OWN)
    with writing(actor.community.pk):
        delete_with_dependants(Community.objects.filter(pk=actor.community.pk))


def _save(community: Community) -> None:
    community.name = clean_name(community.name)
    community.slug = community.slug.lower()
    community.description = tidy_name(community.description)
    if "\0" in community.description:
        raise ValidationError({"description": _("A description cannot contain control characters.")})
    community.clean_fields()
    try:
        community.save()
    except IntegrityError:
        # Only the constraint can tell when two ask for one address at once.
        raise ValidationError({"slug": _("Another community has this address.")}) from None
