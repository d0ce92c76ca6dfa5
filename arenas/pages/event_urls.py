from django.urls import path
from django.views.generic import View

urlpatterns = [
    path("c/<slug:slug>/tournaments/", View.as_view(), name="tournaments"),
    path("c/<slug:slug>/tournaments/new/", View.as_view(), name="tournament-new"),
    path("c/<slug:slug>/t/<slug:tournament>/", View.as_view(), name="tournament"),
    path("c/<slug:slug>/tonight/", View.as_view(), name="tonight"),
]
