"""The one importer: readings are planned without the lock, then stored in one write."""
