from django.urls import path
from django.views.generic import View

urlpatterns = [
    path("c/<slug:slug>/a/<slug:arena>/how/", View.as_view(), name="arena-help"),
    path("c/<slug:slug>/a/<slug:arena>/quality/", View.as_view(), name="arena-quality"),
]
