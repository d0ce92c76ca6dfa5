"""For models that hold a name in a way that no foreign key shows."""

from django.dispatch import Signal

# Sent inside the write, with `player`, and again whenever the step is repeated.
player_anonymised = Signal()
