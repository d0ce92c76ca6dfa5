"""The pages that only show: boards, matches, players and games."""
