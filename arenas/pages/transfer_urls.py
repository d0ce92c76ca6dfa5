from django.urls import path
from django.views.generic import View

urlpatterns = [
    path("c/<slug:slug>/import/", View.as_view(), name="import"),
    path("c/<slug:slug>/export/", View.as_view(), name="export"),
]
