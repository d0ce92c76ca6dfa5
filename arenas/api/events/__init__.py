"""The API routes of tournaments and of tonight’s tables."""
