"""T-SQL, where a routine's body needs no `BEGIN` and runs on to the next `GO`."""

from dcg.languages import sql


class Reader(sql.Reader):
    has_batches = True
