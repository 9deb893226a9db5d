"""A pack's file: its content, and the line on which each part of it is written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import yaml

from dcg.errors import DcgError
from dcg.files import read_text
from dcg.packs import dialect

KeyPath: TypeAlias = Sequence[str | int]

_PASTED = {
    r"^ *\t": "indented with a tab; use spaces",
    r":\xa0|^ *\xa0": "a no-break space stands for a plain one",
    r"^```": "a Markdown fence; remove it",
}


class PackError(DcgError):
    """A fault in a pack's file."""

    def __init__(self, file: str, line: int, cause: str) -> None:
        super().__init__(f"{file}:{line}: {cause}")
        self.file, self.line, self.cause = file, line, cause


@dataclass(frozen=True)
class YamlFile:
    file: str
    text: str
    content: dict[str, Any]

    @classmethod
    def read(cls, file: str) -> Self:
        try:
            text = read_text(file)
            content = dialect.parse(text)
        except OSError as error:
            raise PackError(file, 1, f"cannot be read: {error.strerror}") from error
        except DcgError as error:
            raise PackError(file, 1, str(error).removeprefix(f"{file}: ")) from error
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise PackError(file, line, f"invalid YAML: {_cause(error, text, line)}") from error
        except (yaml.YAMLError, ValueError) as error:
            raise PackError(file, 1, f"invalid YAML: {str(error).splitlines()[0]}") from error
        if not isinstance(content, dict):
            raise PackError(file, 1, "not a pack: expected keys such as `id`, `name` and `rules`")
        return cls(file, text, content)

    def fault(self, keys: KeyPath, cause: str) -> PackError:
        return PackError(self.file, dialect.line_of(yaml.compose(self.text, dialect.Loader), keys), cause)


def _cause(error: yaml.MarkedYAMLError, text: str, line: int) -> str:
    """The parser's words, unless the lines at the fault hold something that is hard to see."""
    nearby = "\n".join(text.split("\n")[max(line - 2, 0) : line])
    plainer = [hint for mark, hint in _PASTED.items() if re.search(mark, nearby, re.MULTILINE)]
    return plainer[0] if plainer else ", ".join(filter(None, [error.context, error.problem]))
