"""What pages and the API tell about matches, players and games, beyond a board."""
