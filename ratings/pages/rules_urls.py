from django.urls import path
from django.views.generic import View

urlpatterns = [
    path("c/<slug:slug>/arenas/new/", View.as_view(), name="arena-new"),
    path("c/<slug:slug>/a/<slug:arena>/settings/", View.as_view(), name="arena-settings"),
    path("c/<slug:slug>/a/<slug:arena>/adjustments/", View.as_view(), name="adjustments"),
]
