from django.urls import path
from django.views.generic import View

urlpatterns = [
    path("c/<slug:slug>/record/", View.as_view(), name="record"),
    path("c/<slug:slug>/matches/<int:pk>/edit/", View.as_view(), name="match-edit"),
    path("c/<slug:slug>/matches/<int:pk>/delete/", View.as_view(), name="match-delete"),
    path("c/<slug:slug>/log/", View.as_view(), name="audit"),
]
