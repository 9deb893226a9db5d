"""What a command would destroy: measuring it, keeping it, and bringing it back.

A finding becomes a threat (`measure/`): the files, index entries and refs that it puts at risk. A threat can
describe its loss, tell that there is none, and add itself to the scope of a snapshot (`snapshot/`), which
`undo/` restores.
"""

from dcg.errors import DcgError


class OutOfReach(DcgError):
    """A loss that cannot be measured or kept. The message completes "This cannot be undone: ..."."""
