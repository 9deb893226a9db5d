"""One file in the cache folder with the code of the modules that earlier runs imported.

Finding and opening a module's own file in `__pycache__` takes longer than running most modules, and a denial
imports up to a hundred. As there, code is used only while its source is unchanged. Any doubt leads
to the usual import.
"""

# `importlib.machinery` has the same classes, and costs a dozen of the imports that this saves.
import marshal
import os
import sys
from _frozen_importlib import ModuleSpec
from _frozen_importlib_external import SourceFileLoader

from dcg import _core

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType

SUFFIX = ".code"
_Entry = tuple[str, int, bool, int]
"""A module's source, the stamp of that, whether it is a package, and where its code is."""
_FIELD = 8


class _Loader(SourceFileLoader):
    code: bytes

    def get_code(self, fullname: str) -> "CodeType | None":
        code: CodeType = marshal.loads(self.code)
        return code


class Bundle:
    """The file is a row of blocks, each after its length and checksum. The first is the index."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._missed: list[str] = []
        self._index: dict[str, _Entry] = {}
        self._file = _core.Mapped.open(path)
        if index := self._block(0):
            self._start = 2 * _FIELD + len(index)
            self._index = marshal.loads(index)

    def _block(self, at: int) -> bytes | None:
        if self._file is None:
            return None
        head = self._file.part(at, 2 * _FIELD)
        block = self._file.part(at + 2 * _FIELD, int.from_bytes(head[:_FIELD]))
        return block if int.from_bytes(head[_FIELD:]) == _checksum(block) else None

    def _code(self, name: str) -> bytes | None:
        source, stamp, _, at = self._index[name]
        return self._block(self._start + at) if _core.stamp(source) == stamp else None

    def find_spec(self, name: str, _path: object = None, _target: object = None) -> ModuleSpec | None:
        if name not in self._index or not (code := self._code(name)):
            self._missed.append(name)
            return None
        source, _, is_package, _ = self._index[name]
        loader = _Loader(name, source)
        spec = ModuleSpec(name, loader, origin=source)
        loader.code, spec.has_location, spec.cached = code, True, self._path
        spec.submodule_search_locations = [os.path.dirname(source)] if is_package else None
        return spec

    def __enter__(self) -> None:
        sys.meta_path.insert(0, self)

    def __exit__(self, *_: object) -> None:
        """Adds what had to be imported in the usual way. Of several processes at once, the last one wins."""
        sys.meta_path.remove(self)
        loaders = {name: getattr(sys.modules.get(name), "__loader__", None) for name in self._missed}
        new = {
            name: one for name, one in loaders.items() if type(one) is SourceFileLoader and one.name == name
        }
        if not new or not os.access(os.path.dirname(self._path), os.W_OK):
            return
        modules = {name: (*self._index[name][:3], self._code(name)) for name in self._index}
        self._file = None  # Windows would not replace it.
        from dcg.files import Draft, IfPossible

        with IfPossible():
            for name, loader in new.items():
                stamp, is_package = _core.stamp(loader.path), loader.is_package(name)
                modules[name] = loader.path, stamp, is_package, marshal.dumps(loader.get_code(name))
            index, blocks = {}, bytearray()
            for name, (source, stamp, is_package, code) in modules.items():
                if code:
                    index[name] = source, stamp, is_package, len(blocks)
                    blocks += _framed(code)
            with Draft(self._path) as draft:
                draft.write(_framed(marshal.dumps(index)) + blocks)


def _checksum(block: bytes) -> int:
    """Another Python's code does not pass."""
    return _core.checksum(block) ^ sys.hexversion


def _framed(block: bytes) -> bytes:
    return len(block).to_bytes(_FIELD) + _checksum(block).to_bytes(_FIELD) + block
