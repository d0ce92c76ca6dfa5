"""Tournaments: their settings, entrants and rounds."""
