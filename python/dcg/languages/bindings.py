"""tree-sitter's extension modules, without the packages around them.

Those packages import `typing` and `importlib`, which take longer than parsing most scripts. So do `re` and
`enum`, which the main extension imports for queries and logging. dcg uses neither, and lends it stand-ins.
"""

import sys
from _frozen_importlib import module_from_spec
from _frozen_importlib_external import PathFinder

from dcg import installation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_STAND_INS = {"re": "compile", "enum": "IntEnum"}


def binding(package: str) -> "Any":
    is_barred = sys.modules.get(package, sys) is None
    outer = None if is_barred else PathFinder.find_spec(package)
    spec = outer and PathFinder.find_spec(f"{package}._binding", outer.submodule_search_locations)
    if spec is None or spec.loader is None:
        raise ModuleNotFoundError(name=package)
    # The extension keeps them for good, which would spoil it for a program that imports dcg.
    lent = [name for name in _STAND_INS if name not in sys.modules and installation.known_gate()]
    for name in lent:
        sys.modules[name] = type(sys)(name)
        setattr(sys.modules[name], _STAND_INS[name], lambda *_, **__: None)
    try:
        spec.loader.exec_module(module := module_from_spec(spec))
    finally:
        for name in lent:
            del sys.modules[name]
    return module
