from django.urls import path

from communities.api import communities, links, members, players

urlpatterns = [
    path("", communities.OneCommunity.as_view()),
    path("players/", players.Players.as_view()),
    path("members/", members.Members.as_view()),
    path("members/me/", members.OwnMembership.as_view()),
    path("members/me/player/", members.OwnPlayer.as_view()),
    path("members/<int:id>/", members.OneMember.as_view()),
    path("members/<int:id>/hand-over/", members.HandOver.as_view()),
    path("claims/", members.Claims.as_view()),
    path("claims/<int:id>/", members.OneClaim.as_view()),
    path("claims/<int:id>/approve/", members.ApproveClaim.as_view()),
    path("invitations/", links.Invitations.as_view()),
    path("invitations/<int:id>/", links.OneInvitation.as_view()),
    path("share-links/", links.ShareLinks.as_view()),
    path("share-links/<int:id>/", links.OneShareLink.as_view()),
]
