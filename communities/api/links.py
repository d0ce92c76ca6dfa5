"""Invitations and read-only links. Their answers hold secrets, so none is stored for a retry."""

from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from communities import invitations
from communities.api.communities import CommunitySerializer, describe_community
from communities.api.fields import Body, Id, Moment, RoleName, role_name, timestamp
from communities.api.members import player_of
from communities.api.paging import PageQuery, page_of, paged
from communities.api.schema import operation
from communities.api.views import CommunityView, SiteView
from communities.members import GRANTABLE_ROLES
from communities.models.invitations import Invitation, ShareLink
from communities.models.tokens import Token
from communities.names import NAME_LENGTH
from communities.pages.links import full_url
from communities.permissions import Action


class InvitationSerializer(Body):
    id = Id(read_only=True)
    url = serializers.URLField(read_only=True, help_text="What to send to the person.")
    secret = serializers.CharField(read_only=True, help_text="The end of the link, for `join/`.")
    role = RoleName(GRANTABLE_ROLES, required=False)
    player = Id(required=False, allow_null=True, help_text="Whoever accepts becomes this player.")
    days = serializers.IntegerField(required=False, write_only=True, min_value=1, max_value=invitations.MOST_DAYS)
    expires_at = Moment(read_only=True)
    max_uses = serializers.IntegerField(required=False, allow_null=True, min_value=1, max_value=invitations.MOST_USES)
    uses = serializers.IntegerField(read_only=True)
    skips_approval = serializers.BooleanField(required=False, help_text="Those who accept pick their player unchecked.")


class ShareLinkSerializer(Body):
    id = Id(read_only=True)
    label: Any = serializers.CharField(max_length=NAME_LENGTH)
    url = serializers.URLField(read_only=True)
    created_at = Moment(read_only=True)


class JoinSerializer(Body):
    secret = serializers.CharField(help_text="The last part of an invitation's link.")


class Invitations(CommunityView):
    needs = {"GET": Action.ADMINISTER}

    @operation("list_invitations", page_of(InvitationSerializer), query=PageQuery)
    def get(self, request: Request) -> Response:
        """Those that still work, newest first."""
        rows = invitations.open_invitations(self.community)
        return Response(paged(request, rows, ["-id"], lambda page: list(map(self._describe, page))))

    @operation("create_invitation", InvitationSerializer, body=InvitationSerializer, status=201)
    def post(self, request: Request) -> Response:
        """By default for members, and for a week. One that carries a player, or makes an admin, works once."""
        values = self.body(InvitationSerializer)
        if values.get("player"):
            values["player"] = player_of(self.community, values["player"])
        return Response(self._describe(invitations.create_invitation(self.actor, **values)), 201)

    def _describe(self, invitation: Invitation) -> dict[str, Any]:
        return {
            "id": invitation.pk,
            "url": full_url(invitation.get_absolute_url(), self.request),
            "secret": invitation.secret,
            "role": role_name(invitation.role),
            "player": invitation.player_id,
            "expires_at": timestamp(invitation.expires_at),
            "max_uses": invitation.max_uses,
            "uses": invitation.uses,
            "skips_approval": invitation.skips_approval,
        }


class OneInvitation(CommunityView):
    @operation("revoke_invitation")
    def delete(self, request: Request, id: int) -> Response:
        invitations.revoke_invitation(self.actor, self.community.invitations.get(pk=id))
        return Response(status=204)


class Join(SiteView):
    @operation("accept_invitation", CommunitySerializer, body=JoinSerializer)
    def post(self, request: Request) -> Response:
        """It takes a personal token for all your communities."""
        user = self.person()
        invitation = Invitation.objects.with_secret(self.body(JoinSerializer)["secret"])
        if invitation is None or invitation.community is None:
            raise ValidationError({"secret": _("This invitation no longer works. Ask for a new one.")})
        if Token.objects.filter(pk=self.bearer.token_id or 0, barred_from=invitation.community).exists():
            raise PermissionDenied(_("This token is from before you left that community. Make a new one."))
        invitations.accept_invitation(user, invitation)
        actor = self.bearer.at(invitation.community, user.memberships.get(community=invitation.community).role)
        return Response(describe_community(actor.community, actor.role))


class ShareLinks(CommunityView):
    needs = {"GET": Action.ADMINISTER}

    @operation("list_share_links", page_of(ShareLinkSerializer), query=PageQuery)
    def get(self, request: Request) -> Response:
        rows = self.community.share_links.all()
        return Response(paged(request, rows, ["-id"], lambda page: list(map(self._describe, page))))

    @operation("create_share_link", ShareLinkSerializer, body=ShareLinkSerializer, status=201)
    def post(self, request: Request) -> Response:
        """Whoever has the link reads the community's pages with no account."""
        link = invitations.create_share_link(self.actor, self.body(ShareLinkSerializer)["label"])
        return Response(self._describe(link), 201)

    def _describe(self, link: ShareLink) -> dict[str, Any]:
        url = full_url(link.get_absolute_url(), self.request)
        return {"id": link.pk, "label": link.label, "url": url, "created_at": timestamp(link.created_at)}


class OneShareLink(CommunityView):
    @operation("revoke_share_link")
    def delete(self, request: Request, id: int) -> Response:
        invitations.revoke_share_link(self.actor, self.community.share_links.get(pk=id))
        return Response(status=204)
