from django.urls import path
from django.views.generic import View

urlpatterns = [
    path("c/<slug:slug>/tokens/", View.as_view(), name="tokens"),
]
