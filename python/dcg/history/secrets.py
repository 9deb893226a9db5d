"""Where the secrets in a text are. When in doubt, something is one.

The core finds a command's words and knows where each program takes a password. What is left for this
module is free text: telling names, URLs, SQL, code and the shapes of tokens.

It looks inside wrappers, quoted commands and comments too.
"""

from __future__ import annotations

from dcg.patterns import compiled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from dcg import _core

    Span = tuple[int, int]

_QUOTED = r"""(?:\\"[^"]*+"|"(?:[^"\\]|\\.)*+"|'[^']*+')"""
_BARE = r"""(?:[^\s;&|'"\\]|\\.)++"""
# The comma or bracket after a string in JSON is no part of it.
_JSON_STRING = r"""(?<=": )"(?:[^"\\]|\\.)*+"(?=,\s|[}\]])"""
# A quote straight after bare text is more likely to close an outer string than to open one.
_VALUE = rf"""({_JSON_STRING}|(?:\$?{_QUOTED}|{_BARE})(?:{_BARE}|(?=['"][^\s;&|)]){_QUOTED})*+|['"]\S+)"""
_STEMS = ("pass", "pw", "secret", "token", "key", "cred", "auth", "cookie", "sig", "_pat")
_WORD = (
    r"(?:(?<!by)pass(?:word|wd|phrase)?|pwd|[_-]pw|secret|token|key|cred(?:ential)?|auth|cookie|signature"
    r"|\bsig|_pat)s?"
)
_NAME = rf"(?<!core\.){_WORD}(?:\d{{1,3}}|[_.-][\w.-]{{1,40}})?"
_TELLING_LABEL = rf"(?i){_NAME}\+?=$|{_WORD}(?:-string|-value|(?<!key)-id)?$"
# `NAME= word` gives a shell's variable no value.
_GIVES = r"""(?:(?<=[ \t"'])=|=>|:(?!//)|=(?![ \t]+[^\s"'\\]))"""

# Each pattern's group is the secret. It is tried only on a text that holds one of the strings before it,
# which spares most denials the time to compile it.
_PATTERNS = [
    (_STEMS, rf"""(?i){_NAME}\\?["']?[ \t]{{0,9}}{_GIVES}[ \t]{{0,9}}{_VALUE}"""),
    (("pass",), rf"(?i)(?:\bpassword(?![ \t]+for\s)|requirepass)[ \t]+(?!-){_VALUE}"),
    (("password",), rf"(?i)\bpassword\s+for\s+[^\s=]{{1,200}}\s*=\s*(?:password\()?{_VALUE}"),
    (("identified",), rf"(?i)\bidentified\s+(?:with\s+\w+\s+)?by\s+{_VALUE}"),
    (("auth", "cookie"), r"""(?i)(?:authorization|cookie)["']?[ \t]*:[ \t]*["']?([^\n'"]+)"""),
    (("bearer",), r"(?i)\bbearer\s+([\w.~+/=-]+)"),
    # `:4873/@scope` is a port and a path, unless another `@` follows.
    (("://",), r"""://[^\s:/@'"]{0,200}:(?!\d{1,5}/(?:[\w./-]{0,200}/)?@[^\s'"@]*+(?!@))([^\s'"]{1,500})@"""),
    # The user is an email address.
    (("://",), r"""://(?!git@)[^\s:/@'"]{1,200}@[\w.-]{1,200}:(?!\d{1,5}[/?])([^\s'"]{1,500})@"""),
    (("://",), r"://([\w.%-]{16,500})@"),
    (("redis", "valkey"), r"""(?i)(?:redis|valkey)[\w+]{0,20}://([^\s:?'"]{1,500})@"""),
    (("http",), rf"""(?<!\S)(?:-[a-zA-Z]{{0,5}}u|--user)[ =]?["']?[\w.@-]{{0,99}}:(?!//){_VALUE}"""),
    (("hooks",), r"(?i)hooks\.slack\.com/\w+/([\w/]+)|/api/webhooks/([\w/-]+)"),
    (("@tcp(",), r"""\w:([^\s'"]{1,200})@tcp\("""),
    ((".auth(", ".login("), r"\.(?:auth|login)\(([^)\n]{1,500})"),
    (("private key",), r"(?s)-----BEGIN[A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,9}-----(.*?)(?:-----END|\Z)"),
    (("akia", "asia", "eyj"), r"(?<![\w-])((?:AKIA|ASIA)[A-Z\d]{16}|eyJ[\w-]{8,}+\.[\w.-]+)"),
]
_TOKEN_PREFIXES = (
    *(
        "ghp_",
        "gho_",
        "ghu_",
        "ghs_",
        "ghr_",
        "github_pat_",
        "glpat-",
        "xox",
        "xapp-",
        "npm_",
        "pypi-",
        "hf_",
    ),
    *("sk-", "sk_live_", "sk_test_", "rk_live_", "rk_test_", "AIza", "hvs."),
)
_PATTERNS += [
    ((prefix.lower(),), rf"(?<![\w-])({prefix.replace('.', '[.]')}(?=[\w-]{{0,99}}[A-Z\d])[\w-]{{12,}})")
    for prefix in _TOKEN_PREFIXES
]
# What a Redis client is told to log in with, on its input.
_REDIS_SIGNS = ("redis", "valkey", "keydb", "6379")
_REDIS_WORD = rf"""(?:{_QUOTED}|[^\s'"\\;&|<>]++)"""
_REDIS_LOGINS = {
    rf"(?i)(?:\\n|(?<![\w-]))(?:master)?auth2?[ \t]+({_REDIS_WORD}(?:[ \t]+{_REDIS_WORD})?)",
    rf"""(?i)auth[ \t]+(?:\w+ )?%s[^'"]{{0,500}}['"][ \t]+({_REDIS_WORD}(?:[ \t]+{_REDIS_WORD})?)""",
}
# A command with one of these may hand a program its password from elsewhere.
_INDIRECT = ("[@]", "[*]", "=(", '="-', "='-", "=-", *(f"${a}{b}" for a in ("", "{") for b in "123456789@*"))
_RANDOM = r"(?<![\w/+.-])[A-Za-z\d/+]{40}(?![\w/+.-])|[A-Za-z\d]{20,}"
_ONLY_ALPHANUMERIC = bytes(byte if chr(byte).isalnum() and byte < 128 else 32 for byte in range(256))
_ONLY_BASE64 = bytes(byte if byte in b"/+" else _ONLY_ALPHANUMERIC[byte] for byte in range(256))
# `$TOKEN` gives nothing away, but `'$ecret'` is no variable.
_HARMLESS = r"""(?!'\$)["']?(\$\w+|\$\{\w+\}|\$env:\w+|%\w+%|%s|\*\*\*|\\)?["']?"""
_MOST_REPEATED = 50
_SHORTEST_REPEATED = 7


def find_secrets(text: str, database: _core.Database) -> list[Span]:
    """Spans in order, none overlapping another."""
    spans = _written_secrets(text, database)
    if "$" in text and any(sign in text for sign in _INDIRECT):
        spans += _passed_secrets(text, database)
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def _passed_secrets(text: str, database: _core.Database) -> Iterator[Span]:
    """Those that reach their program through a variable or a function's arguments, a character at a time."""
    from dcg.history.expansion import expansions

    for places in expansions(text):
        for start, end in _written_secrets("".join(text[at] for at in places), database):
            yield from ((at, at + 1) for at in places[start:end])


def _written_secrets(text: str, database: _core.Database) -> list[Span]:
    encoded, lowered = text.encode(errors="replace"), text.lower()
    values = database.secret_values(encoded.decode())
    patterns = {pattern for signs, pattern in _PATTERNS for sign in signs if sign in lowered}
    if "auth" in lowered and any(sign in lowered for sign in _REDIS_SIGNS):
        patterns |= _REDIS_LOGINS
    if not patterns and all(label for label, _ in values) and not _has_long_run(encoded):
        return []
    return list(_secrets(text, values, patterns))


def _secrets(text: str, values: list[tuple[str | None, Span]], patterns: set[str]) -> Iterator[Span]:
    may_tell = any(stem in text.lower() for stem in _STEMS)
    spans = [
        span for label, span in values if not label or (may_tell and compiled(_TELLING_LABEL).search(label))
    ]
    spans += [
        match.span(match.lastindex or 0) for each in patterns for match in compiled(each).finditer(text)
    ]
    # A variable that is used as a secret holds one, whatever it is called.
    used = {
        name for start, end in spans for name in compiled(r"\$\{?(?:env:)?(\w+)").findall(text[start:end])
    }
    spans += [span for label, span in values if label and label.strip("@$ =").removeprefix("env:") in used]
    spans = [span for span in spans if not compiled(_HARMLESS).fullmatch(text[slice(*span)])]
    spans += [match.span() for match in compiled(_RANDOM).finditer(text) if _looks_random(match[0])]
    yield from spans
    # A value that is labelled once may stand again without its label.
    for value in list({text[start:end].strip("'\"") for start, end in spans})[:_MOST_REPEATED]:
        if len(value) >= _SHORTEST_REPEATED:
            at = text.find(value)
            while at >= 0:
                yield at, at + len(value)
                at = text.find(value, at + len(value))


def _has_long_run(text: bytes) -> bool:
    """Whether `_RANDOM` may match."""
    words, base64_words = text.translate(_ONLY_ALPHANUMERIC).split(), text.translate(_ONLY_BASE64).split()
    return any(len(word) >= 20 for word in words) or 40 in map(len, base64_words)


def _looks_random(run: str) -> bool:
    if compiled(r"[\da-f]+").fullmatch(run):
        return len(run) >= 32 and len(run) != 40  # 40 digits name a commit
    changes = len(compiled(r"[A-Z]?[a-z]+|[A-Z]+|\d+").findall(run))
    return any(map(str.isdigit, run)) and changes * 4 >= len(run)
