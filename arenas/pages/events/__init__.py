"""The pages of tournaments and of tonight’s tables."""
