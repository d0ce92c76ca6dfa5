from django.urls import path

from arenas.pages import exports, imports

urlpatterns = [
    path("c/<slug:slug>/import/", imports.start, name="import"),
    path("c/<slug:slug>/import/<int:pk>/", imports.detail, name="import-detail"),
    path("c/<slug:slug>/import/<int:pk>/progress/", imports.progress, name="import-progress"),
    path("c/<slug:slug>/import/<int:pk>/discard/", imports.discard, name="import-discard"),
    path("c/<slug:slug>/import/<int:pk>/undo/", imports.undo, name="import-undo"),
    path("c/<slug:slug>/export/", exports.choose, name="export"),
    path("c/<slug:slug>/export/<slug:what>/", exports.download, name="export-file"),
]
