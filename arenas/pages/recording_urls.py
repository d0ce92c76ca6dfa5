from django.urls import path

from arenas.pages import audit_log, recording, recording_scripts

urlpatterns = [
    path("c/<slug:slug>/record/", recording.record, name="record"),
    path("c/<slug:slug>/record/search/", recording_scripts.search, name="record-search"),
    path("c/<slug:slug>/record/preview/", recording_scripts.preview, name="record-preview"),
    path("c/<slug:slug>/matches/<int:pk>/edit/", recording.edit, name="match-edit"),
    path("c/<slug:slug>/matches/<int:pk>/delete/", recording.delete, name="match-delete"),
    path("c/<slug:slug>/log/", audit_log.log, name="audit"),
    path("c/<slug:slug>/log/<int:pk>/undo/", audit_log.undo_entry, name="audit-undo"),
    path("outbox/session/", recording_scripts.session, name="outbox-session"),
    path("outbox-worker.js", recording_scripts.worker, name="outbox-worker"),
]
