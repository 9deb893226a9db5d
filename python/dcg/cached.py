"""What the hook needs of `functools`, which takes longer to import than a git process does to run."""

__all__ = ["cached_property", "remembered"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from functools import cached_property
    from functools import lru_cache as remembered
else:

    class cached_property:
        def __init__(self, compute):
            self._compute = compute

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            value = instance.__dict__[self._compute.__name__] = self._compute(instance)
            return value

    def remembered(most):
        def decorate(compute):
            known = {}

            def recall(*args, **options):
                key = (args, *options.items())
                if (found := known.get(key)) is None:
                    if len(known) >= most:
                        known.clear()
                    found = known[key] = (compute(*args, **options),)
                return found[0]

            return recall

        return decorate
