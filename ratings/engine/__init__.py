"""The fold from a history to ratings and leagues, over plain values, with nothing from Django."""
