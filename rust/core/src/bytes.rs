//! Names and commands are bytes, and the core works on text.
//!
//! A byte that is no UTF-8 is kept as a private-use character. So are the bytes of a character that the core
//! has a use of its own for, so that no real name can pass for a wildcard, an unknown part or another name.

use std::borrow::Cow;

use crate::search;
use crate::word::is_marker;

/// A byte is kept as this character plus its value.
const RAW: u32 = 0x10_FF00;

pub fn raw(byte: u8) -> char {
    char::from_u32(if byte.is_ascii() { 0 } else { RAW } + u32::from(byte)).unwrap_or_default()
}

fn byte_of(c: char) -> Option<u8> {
    u32::from(c).checked_sub(RAW + 0x80).map(|above_ascii| 0x80 + above_ascii as u8)
}

/// Every kept byte starts with 0xF4, and little else does.
pub fn has_raw(text: &str) -> bool {
    text.as_bytes().contains(&0xF4)
}

/// Text from outside, in which nothing is a marker.
pub fn to_text(bytes: &[u8]) -> Cow<'_, str> {
    match std::str::from_utf8(bytes) {
        Ok(text) if search::position(bytes, [0xEF, 0xF4]).is_none() => text.into(),
        _ => keeping(bytes, |c| is_marker(c) || byte_of(c).is_some()).into(),
    }
}

/// Text from dcg's own Python, whose markers are meant.
pub fn marked(bytes: &[u8]) -> String {
    keeping(bytes, |c| byte_of(c).is_some())
}

fn keeping(bytes: &[u8], is_reserved: impl Fn(char) -> bool) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        let mut copied = 0;
        for (at, reserved) in chunk.valid().match_indices(&is_reserved) {
            text.push_str(&chunk.valid()[copied..at]);
            text.extend(reserved.bytes().map(raw));
            copied = at + reserved.len();
        }
        text.push_str(&chunk.valid()[copied..]);
        text.extend(chunk.invalid().iter().copied().map(raw));
    }
    text
}

/// The bytes that the text was made from.
pub fn from_text(text: &str) -> Cow<'_, [u8]> {
    if !has_raw(text) {
        return text.as_bytes().into();
    }
    let mut bytes = Vec::with_capacity(text.len());
    for c in text.chars() {
        match byte_of(c) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(c.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes.into()
}

/// The text, with kept bytes that have come to stand together read as the characters that they spell.
pub fn respelled(text: &str) -> Cow<'_, str> {
    if !has_raw(text) {
        return text.into();
    }
    let (mut whole, mut run) = (String::with_capacity(text.len()), Vec::new());
    for c in text.chars() {
        match byte_of(c) {
            Some(byte) => run.push(byte),
            None => {
                whole.push_str(&to_text(&std::mem::take(&mut run)));
                whole.push(c);
            }
        }
    }
    (whole + &to_text(&run)).into()
}

/// The bytes of UTF-16 units. Python writes a byte that is no UTF-8 as a lone surrogate, U+DC80 to U+DCFF.
pub fn from_units(units: impl IntoIterator<Item = u16>, bytes: &mut Vec<u8>) {
    for unit in char::decode_utf16(units) {
        match unit.map_err(|error| error.unpaired_surrogate()) {
            Err(lone @ 0xDC80..=0xDCFF) => bytes.push(lone as u8),
            c => bytes.extend(c.unwrap_or(char::REPLACEMENT_CHARACTER).encode_utf8(&mut [0; 4]).bytes()),
        }
    }
}

/// JSON with each `\u` escape beyond ASCII replaced by the bytes that it stands for.
pub fn unescaped_json(json: &[u8]) -> Cow<'_, [u8]> {
    if std::str::from_utf8(json).is_ok_and(|text| !search::contains(text, r"\u")) {
        return json.into();
    }
    let unit_at = |text: &[u8]| {
        let digits = std::str::from_utf8(text.strip_prefix(br"\u")?.get(..4)?).ok()?;
        u16::from_str_radix(digits, 16).ok().filter(|&unit| unit >= 0x80 && !digits.starts_with('+'))
    };
    let (mut bytes, mut rest) = (Vec::with_capacity(json.len()), json);
    while let Some(at) = search::position(rest, [b'\\']) {
        let units: Vec<_> = rest[at..].chunks(6).map_while(unit_at).collect();
        let copied = if units.is_empty() { rest.len().min(at + 2) } else { at };
        bytes.extend(&rest[..copied]);
        rest = &rest[copied + 6 * units.len()..];
        from_units(units, &mut bytes);
    }
    bytes.extend(rest);
    bytes.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bytes_come_back_and_none_is_a_marker() {
        for bytes in [&b"caf\xe9"[..], "é\u{FDD0}\u{FDD2}".as_bytes(), "\u{10FFE9}".as_bytes(), b"\xef\xb7"]
        {
            let text = to_text(bytes);
            assert!(!text.contains(is_marker));
            assert_eq!((&*from_text(&text), respelled(&text)), (bytes, text.clone()));
            assert_eq!(&*from_text(&marked(bytes)), bytes);
        }
    }

    #[test]
    fn lone_surrogates_are_bytes() {
        let expected = [br"\\udce9\u0022", &b"\xe9"[..], "😀\u{FFFD}".as_bytes()].concat();
        assert_eq!(unescaped_json(br"\\udce9\u0022\udce9\ud83d\ude00\ud800"), expected);
    }
}
