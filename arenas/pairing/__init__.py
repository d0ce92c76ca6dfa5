"""Who plays whom, and how they stand. Pure code over plain values: a player is an id."""
