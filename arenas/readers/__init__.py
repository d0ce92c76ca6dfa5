"""Readers turn a file into plain match records. They know nothing of the community, and run no query."""
