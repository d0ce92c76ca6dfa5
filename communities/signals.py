"""For models that hold a player, a game or a name in a way that no foreign key shows. Both are sent inside the write."""

from django.dispatch import Signal

# From Player or Game, with `source` and `target`, before anything moves. Raise a ValidationError to refuse.
merging = Signal()

# With `player` and `eraser`, a `communities.erasing.Eraser` for the names that the player had.
player_anonymised = Signal()
