from django.views.generic import View

log = undo_entry = View.as_view()
