//! What is done with SQL before its reader sees it. A plain query needs none, so `SELECT deleted_at` starts no Python.

use crate::parse::sql::INNER_VERBS;
use crate::pattern::matches;
use crate::text::is_name_byte;

const PLAIN_VERBS: &str = "select|with|insert|values|show|explain|describe|desc|pragma|begin|commit";
const BEFORE_CLAUSE: &str = "for|do|key|on";

/// psql and sqlite3 drop a line from its NUL on, and join the next line to it. Other clients may read on.
pub fn without_nuls(code: &str) -> [String; 2] {
    let joined = code.split_inclusive('\n').flat_map(|line| line.split('\0').next());
    [joined.collect(), code.replace('\0', " ")]
}

/// Whether every statement starts with a plain verb that is not `judged`, and holds no other statement.
///
/// It is false for all that two dialects may read differently.
pub fn is_plain(code: &str, judged: impl Fn(&str) -> bool) -> bool {
    let bytes = code.as_bytes();
    let (mut at, mut before, mut starts_statement, mut starts_line) = (0, "", true, true);
    while let Some(&byte) = bytes.get(at) {
        let rest = &bytes[at + 1..];
        let mut word = "";
        match (byte, rest.first()) {
            (b' ' | b'\t' | b'\r' | b'\n', _) => {
                (at, starts_line) = (at + 1, starts_line || byte == b'\n');
                continue;
            }
            (b'-', Some(b'-')) if rest.get(1).is_some_and(u8::is_ascii_whitespace) => {
                at += crate::search::position(rest, *b"\n\r").unwrap_or(rest.len());
                if bytes[at + 1..].starts_with(b"\r") && !bytes[at + 1..].starts_with(b"\r\n") {
                    return false;
                }
                at += 1;
                continue;
            }
            _ if is_name_byte(byte) => {
                word = &code[at..=at + rest.iter().take_while(|&&byte| is_name_byte(byte)).count()];
                let is_clause = || matches("update|delete", word) && matches(BEFORE_CLAUSE, before);
                if starts_statement && (!matches(PLAIN_VERBS, word) || judged(word))
                    || matches(INNER_VERBS, word) && !is_clause()
                    || word.eq_ignore_ascii_case("go")
                {
                    return false;
                }
                at += word.len() - 1;
            }
            (b';' | b'(', _) => {}
            _ if starts_statement => return false,
            (b'\'' | b'"' | b'`', _) => match crate::search::position(rest, [byte]) {
                Some(length) if bytes[at + length] != b'\\' => at += length + 1,
                _ => return false,
            },
            (b'[', _) => {
                let mut inside = rest.iter().take_while(|byte| !b"[]".contains(byte));
                let is_array = before.eq_ignore_ascii_case("array");
                if !is_array && inside.any(|byte| b"'\"`;-".contains(byte)) {
                    return false;
                }
            }
            (b'$', Some(b'0'..=b'9')) => {}
            (b'\\' | b'#' | b'$', _) | (b'/', Some(b'*')) | (b'-', Some(b'-')) => return false,
            (b'/', _) if starts_line => return false,
            _ => {}
        }
        starts_statement = byte == b';' || byte == b'(' && starts_statement;
        (at, before, starts_line) = (at + 1, word, false);
    }
    true
}
