from django.urls import path

from communities.pages import tokens

urlpatterns = [
    path("c/<slug:slug>/tokens/", tokens.community_tokens, name="tokens"),
    path("c/<slug:slug>/tokens/<int:pk>/revoke/", tokens.revoke_community_token, name="token-revoke"),
    path("account/tokens/", tokens.account_tokens, name="account-tokens"),
    path("account/tokens/<int:pk>/revoke/", tokens.revoke_account_token, name="account-token-revoke"),
]
