"""Files and variables in, one merged config out. Runs when the database is rebuilt, not on each call."""
