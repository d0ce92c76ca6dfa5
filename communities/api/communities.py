from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import OuterRef, Q, Subquery
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from communities.api.fields import Body, Id, Moment, RoleName, role_name, timestamp
from communities.api.paging import PageQuery, page_of, paged
from communities.api.schema import operation
from communities.api.views import CommunityView, SiteView
from communities.founding import delete_community, found_community, update_community
from communities.models import Community, Membership, Role
from communities.models.tokens import Token
from communities.names import NAME_LENGTH, SLUG_LENGTH
from communities.permissions import Action


class CommunitySerializer(Body):
    id = Id(read_only=True)
    slug = serializers.SlugField(required=False, max_length=SLUG_LENGTH, help_text="By default, made from the name.")
    name = serializers.CharField(max_length=NAME_LENGTH)
    description = serializers.CharField(required=False, allow_blank=True)
    timezone = serializers.CharField(required=False, help_text="Such as Europe/Berlin.")
    is_public = serializers.BooleanField(required=False)
    created_at = Moment(read_only=True)
    role = RoleName(read_only=True, allow_null=True, help_text="What your token may do here.")


class CallerSerializer(serializers.Serializer):
    name = serializers.CharField(help_text="The token's.")
    bot = serializers.BooleanField()
    username = serializers.CharField(allow_null=True, help_text="Whom a personal token acts as.")
    community = serializers.SlugField(allow_null=True, help_text="The only one that it works in.")
    highest_role = RoleName()


class CommunityQuery(PageQuery):
    mine = serializers.BooleanField(default=False, help_text="Only those in which your token has a role.")


class Caller(SiteView):
    needs_token = ("GET",)

    @operation("get_caller", CallerSerializer)
    def get(self, request: Request) -> Response:
        """What your token is."""
        token = Token.objects.select_related("owner", "community").get(pk=self.bearer.token_id or 0)
        return Response(
            {
                "name": token.name,
                "bot": token.is_bot,
                "username": token.owner.username if token.owner and not token.is_bot else None,
                "community": token.community and token.community.slug,
                "highest_role": role_name(token.role),
            }
        )


class Communities(SiteView):
    @operation("list_communities", page_of(CommunitySerializer), query=CommunityQuery)
    def get(self, request: Request) -> Response:
        """The public ones and your own, by slug."""
        bearer = self.bearer
        memberships = Membership.objects.filter(community=OuterRef("pk"), user=bearer.owner_id or 0)
        barred = Token.barred_from.through.objects.filter(token=bearer.token_id or 0)
        memberships = memberships.exclude(community__in=barred.values("community"))
        communities = Community.objects.annotate(owners_role=Subquery(memberships.values("role")))
        mine = Q(owners_role__isnull=False) if bearer.owner_id else Q(pk=bearer.community_id or 0)
        if bearer.community_id:
            mine &= Q(pk=bearer.community_id)
        shown = communities.filter(mine if self.query(CommunityQuery)["mine"] else mine | Q(is_public=True))

        def describe(page: list[Any]) -> list[dict[str, Any]]:
            return [describe_community(each, bearer.at(each, each.owners_role).role) for each in page]

        return Response(paged(request, shown, ["slug"], describe))

    @operation("create_community", CommunitySerializer, body=CommunitySerializer, status=201)
    def post(self, request: Request) -> Response:
        """You become its owner, which takes a personal token for all your communities that may act as one."""
        user = self.person()
        if self.bearer.ceiling < Role.OWNER:
            raise PermissionDenied(_("This token may not act as an owner."))
        return Response(describe_community(found_community(user, **self.body(CommunitySerializer)), Role.OWNER), 201)


class OneCommunity(CommunityView):
    needs = {"DELETE": Action.OWN}

    @operation("get_community", CommunitySerializer)
    def get(self, request: Request) -> Response:
        self.community.refresh_from_db(fields=self.community.get_deferred_fields())
        return Response(describe_community(self.community, self.actor.role))

    @operation("update_community", CommunitySerializer, body=CommunitySerializer)
    def patch(self, request: Request) -> Response:
        """A new slug changes every address, these routes' included."""
        community = update_community(self.actor, **self.body(CommunitySerializer))
        return Response(describe_community(community, self.actor.role))

    @operation("delete_community")
    def delete(self, request: Request) -> Response:
        """For good, with all that it owns."""
        delete_community(self.actor)
        return Response(status=204)


def describe_community(community: Community, role: int) -> dict[str, Any]:
    return {
        "id": community.pk,
        "slug": community.slug,
        "name": community.name,
        "description": community.description,
        "timezone": community.timezone,
        "is_public": community.is_public,
        "created_at": timestamp(community.created_at),
        "role": role_name(role),
    }
