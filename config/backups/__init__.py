"""A backup is a gzipped SQLite database, whichever database the site runs on."""
