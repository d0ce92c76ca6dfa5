from django.urls import URLPattern, URLResolver, include, path

from communities.pages import account, anonymising, games, joining, links, managing, members, own_player, players

manage = [
    path("", managing.hub, name="manage"),
    path("settings/", managing.settings, name="community-settings"),
    path("delete/", managing.delete, name="community-delete"),
    path("members/", members.member_list, name="members"),
    path("members/<int:pk>/", members.member, name="member"),
    path("members/<int:pk>/remove/", members.remove, name="member-remove"),
    path("members/<int:pk>/hand-over/", members.hand_over, name="hand-over"),
    path("claims/", members.claim_list, name="claims"),
    path("claims/<int:pk>/", members.decide_claim, name="claim-decide"),
    path("invitations/", links.invitation_list, name="invitations"),
    path("invitations/<int:pk>/", links.invitation, name="invitation"),
    path("invitations/<int:pk>/revoke/", links.revoke_invitation, name="invitation-revoke"),
    path("links/", links.share_link_list, name="share-links"),
    path("links/<int:pk>/", links.share_link, name="share-link"),
    path("links/<int:pk>/revoke/", links.revoke_share_link, name="share-link-revoke"),
    path("players/", players.roster, name="roster"),
]

community: list[URLPattern | URLResolver] = [
    path("manage/", include(manage)),
    path("claim/", joining.claim, name="claim"),
    path("claim/withdraw/", joining.withdraw_claim, name="claim-withdraw"),
    path("me/", own_player.rename, name="own-player"),
    path("me/not-me/", own_player.not_me, name="not-me"),
    path("leave/", members.leave, name="leave"),
    path("players/<int:pk>/edit/", players.edit, name="player-edit"),
    path("players/<int:pk>/forget-alias/", players.forget_alias, name="player-forget-alias"),
    path("players/<int:pk>/invite/", players.invite, name="player-invite"),
    path("players/<int:pk>/unlink/", players.unlink, name="player-unlink"),
    path("players/<int:pk>/merge/", players.merge, name="player-merge"),
    path("players/<int:pk>/anonymise/", anonymising.anonymise, name="player-anonymise"),
    path("games/<slug:game>/edit/", games.edit, name="game-edit"),
    path("games/<slug:game>/merge/", games.merge, name="game-merge"),
]

urlpatterns = [
    # These stand in front of django-allauth's, which take a mail server for granted and know no invitations.
    path("accounts/password/reset/", account.reset_password, name="account_reset_password"),
    path("accounts/email/", account.change_email, name="account_email"),
    path("accounts/signup/", joining.sign_up, name="account_signup"),
    path("accounts/", include("allauth.urls")),
    path("account/", account.account, name="account"),
    path("account/delete/", account.delete, name="account-delete"),
    path("found/", account.found, name="found"),
    path("join/<str:secret>/", joining.join, name="join"),
    path("c/<slug:slug>/", include(community)),
]
