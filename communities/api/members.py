"""A community's members, and which player each of them is."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from communities import claims, members
from communities.api.fields import Body, Id, Moment, RoleName, role_name, timestamp
from communities.api.paging import PageQuery, page_of, paged
from communities.api.players import PlayerSerializer, describe_player
from communities.api.schema import operation
from communities.api.views import CommunityView
from communities.models import Community, Player
from communities.models.invitations import Claim
from communities.names import NAME_LENGTH
from communities.permissions import Action
from communities.players import update_player
from communities.writing import writing


class MemberSerializer(Body):
    id = Id(read_only=True)
    username = serializers.CharField(read_only=True)
    role = RoleName(help_text="There is one owner, who alone can hand the community over.")
    player = Id(allow_null=True, help_text="Whom they play as.")
    joined_at = Moment(read_only=True)


class ClaimSerializer(Body):
    id = Id(read_only=True)
    username = serializers.CharField(read_only=True)
    player = Id()
    rejected = serializers.BooleanField(read_only=True)
    created_at = Moment(read_only=True)


class ClaimQuery(PageQuery):
    rejected = serializers.BooleanField(
        default=False, help_text="Those that were turned down, in place of the waiting."
    )


class OwnNameSerializer(Body):
    name = serializers.CharField(max_length=NAME_LENGTH)


class Members(CommunityView):
    needs = {"GET": Action.ADMINISTER}

    @operation("list_members", page_of(MemberSerializer), query=PageQuery)
    def get(self, request: Request) -> Response:
        """In the order in which they joined."""
        return Response(paged(request, _members(self.community), ["id"], lambda page: list(map(_describe, page))))


class OwnMembership(CommunityView):
    needs = {"GET": Action.RECORD}

    @operation("get_own_membership", MemberSerializer)
    def get(self, request: Request) -> Response:
        """For a personal token."""
        return Response(_describe(_members(self.community).get(user=self.actor.user_id or 0)))


class OwnPlayer(CommunityView):
    needs = {"PATCH": Action.RECORD, "DELETE": Action.RECORD}

    @operation("rename_own_player", PlayerSerializer, body=OwnNameSerializer)
    def patch(self, request: Request) -> Response:
        """For a personal token."""
        player = update_player(self.actor, self._player(), **self.body(OwnNameSerializer))
        return Response(describe_player(self.actor, player))

    @operation("unlink_own_player")
    def delete(self, request: Request) -> Response:
        """Say that the player is not you. The player and their matches stay."""
        claims.unlink_player(self.actor, self._player())
        return Response(status=204)

    def _player(self) -> Player:
        if self.actor.player_id is None:
            raise ValidationError({"player": _("You have no player in this community.")})
        return Player(pk=self.actor.player_id)


class OneMember(CommunityView):
    needs = {"DELETE": Action.RECORD}

    @operation("update_member", MemberSerializer, body=MemberSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Change the role, or the player that the account is linked to; null unlinks."""
        values = self.body(MemberSerializer)
        with writing(self.community.pk):
            member = _members(self.community).get(pk=id)
            if values.get("player", member.plays_as) != member.plays_as:
                if member.plays_as:
                    claims.unlink_player(self.actor, Player(pk=member.plays_as))
                if values["player"]:
                    claims.link_player(self.actor, player_of(self.community, values["player"]), member.user_id)
            if values.get("role", member.role) != member.role:
                members.set_role(self.actor, member, values["role"])
            return Response(_describe(_members(self.community).get(pk=id)))

    @operation("remove_member")
    def delete(self, request: Request, id: int) -> Response:
        """An admin removes anyone but the owner, and anyone else may leave. Their player and matches stay."""
        members.remove_member(self.actor, self.community.memberships.get(pk=id))
        return Response(status=204)


class HandOver(CommunityView):
    needs = {"POST": Action.OWN}

    @operation("hand_over_community", MemberSerializer)
    def post(self, request: Request, id: int) -> Response:
        """This member becomes the owner, and you an admin."""
        members.hand_over(self.actor, self.community.memberships.get(pk=id))
        return Response(_describe(_members(self.community).get(pk=id)))


class Claims(CommunityView):
    needs = {"GET": Action.RECORD, "POST": Action.RECORD}

    @operation("list_claims", page_of(ClaimSerializer), query=ClaimQuery)
    def get(self, request: Request) -> Response:
        """Those that wait for an admin. Anyone else sees only their own."""
        waiting = self.community.claims.filter(is_rejected=self.query(ClaimQuery)["rejected"]).select_related("user")
        if not self.actor.can(Action.ADMINISTER):
            waiting = waiting.filter(user=self.actor.user_id or 0)
        return Response(paged(request, waiting, ["id"], lambda page: list(map(_describe_claim, page))))

    @operation("claim_player", ClaimSerializer, body=ClaimSerializer, status=201, others={204: None})
    def post(self, request: Request) -> Response:
        """Say that a player is you. The answer is 204 if that needed no approval."""
        claim = claims.claim_player(self.actor, player_of(self.community, self.body(ClaimSerializer)["player"]))
        return Response(_describe_claim(claim), 201) if claim else Response(status=204)


class OneClaim(CommunityView):
    needs = {"DELETE": Action.RECORD}

    @operation("reject_claim")
    def delete(self, request: Request, id: int) -> Response:
        """An admin turns it down, or its maker withdraws it."""
        claims.reject_claim(self.actor, self.community.claims.get(pk=id))
        return Response(status=204)


class ApproveClaim(CommunityView):
    @operation("approve_claim", MemberSerializer)
    def post(self, request: Request, id: int) -> Response:
        player = claims.approve_claim(self.actor, self.community.claims.get(pk=id))
        return Response(_describe(_members(self.community).get(user=player.user_id)))


def player_of(community: Community, player_id: int) -> Player:
    if player := community.players.filter(pk=player_id).first():
        return player
    raise ValidationError({"player": _("There is no such player in this community.")})


def _members(community: Community) -> QuerySet[Any]:
    own_player = community.players.filter(user=OuterRef("user")).values("id")
    return community.memberships.select_related("user").annotate(plays_as=Subquery(own_player))


def _describe(member: Any) -> dict[str, Any]:
    return {
        "id": member.pk,
        "username": member.user.username,
        "role": role_name(member.role),
        "player": member.plays_as,
        "joined_at": timestamp(member.joined_at),
    }


def _describe_claim(claim: Claim) -> dict[str, Any]:
    created_at = timestamp(claim.created_at)
    return {
        "id": claim.pk,
        "username": claim.user.username,
        "player": claim.player_id,
        "rejected": claim.is_rejected,
        "created_at": created_at,
    }
