//! Plain text: slices, names, escapes, encodings and quotes.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use crate::bytes::{self, raw, respelled};
use crate::word::Word;

/// Where `part` starts in `whole`, if it is a slice of it.
pub fn offset_in(whole: &str, part: &str) -> Option<usize> {
    let offset = (part.as_ptr() as usize).checked_sub(whole.as_ptr() as usize)?;
    (offset + part.len() <= whole.len()).then_some(offset)
}

pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Splits `NAME=value`.
pub fn assignment(word: &str) -> Option<(&str, &str)> {
    let length = word.bytes().position(|byte| !is_name_byte(byte))?;
    (length > 0 && word.as_bytes()[length] == b'=').then(|| (&word[..length], &word[length + 1..]))
}

/// An offset and perhaps a length, as a range within `total` items. Negative numbers count from the end.
pub fn bounds(range: &str, separator: char, total: usize) -> Option<std::ops::Range<usize>> {
    let position = |number: isize| {
        if number < 0 { total.saturating_add_signed(number) } else { total.min(number as usize) }
    };
    let (offset, length) =
        range.split_once(separator).map_or((range, None), |(offset, length)| (offset, Some(length)));
    let start = position(offset.trim().parse().ok()?);
    let end = match length.map(|length| length.trim().parse::<isize>()).transpose().ok()? {
        None => total,
        Some(length) if length < 0 => position(length),
        Some(length) => total.min(start.saturating_add(length as usize)),
    };
    Some(start..end.max(start))
}

/// Decodes backslash escapes as `$'...'` and the format of `printf` do.
pub fn unescaped(text: &str) -> Cow<'_, str> {
    decode_escapes(text, false)
}

/// Decodes them as `echo -e` and `%b` do, where a `0` may come before three octal digits.
pub fn echoed(text: &str) -> Cow<'_, str> {
    decode_escapes(text, true)
}

fn decode_escapes(text: &str, skips_zero: bool) -> Cow<'_, str> {
    if !text.contains('\\') {
        return text.into();
    }
    let mut decoded = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        decoded.push_str(before);
        let (skip, radix, most) = match after.bytes().next() {
            Some(b'x') => (1, 16, 2),
            Some(b'u') => (1, 16, 4),
            Some(b'U') => (1, 16, 8),
            Some(b'0') if skips_zero => (0, 8, 4),
            _ => (0, 8, 3),
        };
        let digits = after[skip..].chars().take(most).take_while(|c| c.is_digit(radix)).count();
        let code = u32::from_str_radix(&after[skip..skip + digits], radix).ok();
        let named = after.chars().next().and_then(|letter| "abeEfnrtv\\'\"".find(letter));
        let length = match (code, named) {
            (Some(code), _) if after.starts_with(['u', 'U']) => {
                let c = char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
                decoded.extend(c.encode_utf8(&mut [0; 4]).bytes().map(raw));
                skip + digits
            }
            (Some(code), _) => {
                decoded.push(raw(code as u8));
                skip + digits
            }
            (_, Some(at)) => {
                decoded.push(b"\x07\x08\x1b\x1b\x0c\n\r\t\x0b\\'\""[at].into());
                1
            }
            _ => {
                decoded.push('\\');
                0
            }
        };
        rest = &after[length..];
    }
    respelled(&(decoded + rest)).into_owned().into()
}

pub const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// Text as PowerShell's `-EncodedCommand` takes it.
pub fn from_base64_utf16(encoded: &str) -> String {
    BASE64.decode(encoded).map_or(Word::UNKNOWN.to_string(), |bytes| from_utf16(&bytes))
}

pub fn from_utf16(little_endian: &[u8]) -> String {
    let units: Vec<_> = little_endian.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect();
    bytes::to_text(String::from_utf16_lossy(&units).as_bytes()).into()
}

/// The word as bash source that expands to it.
pub fn quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_are_decoded() {
        for (text, expected) in
            [(r"a\nb", "a\nb"), (r"\x72\155\303\xa9", "rmé"), (r"\u0041\q", r"A\q"), ("é\\", "é\\")]
        {
            assert_eq!(unescaped(text), expected);
        }
    }
}
