//! Finding bytes and text.
//!
//! Before its first search, `memchr` asks the processor what it can do. In a virtual machine each question traps,
//! which adds a tenth to the gate's time. So only long input is given to it.

#![expect(clippy::disallowed_methods, reason = "this is their one place")]

use memchr::arch::all::memchr::Three;

const LONG: usize = 64 << 10;

/// Where the first of one, two or three `wanted` bytes is.
pub fn position<const N: usize>(bytes: &[u8], wanted: [u8; N]) -> Option<usize> {
    const { assert!(N <= 3) };
    let (a, b, c) = (wanted[0], wanted[N / 2], wanted[N - 1]);
    if bytes.len() < LONG { Three::new(a, b, c).find(bytes) } else { memchr::memchr3(a, b, c, bytes) }
}

pub fn positions(bytes: &[u8], wanted: u8) -> impl Iterator<Item = usize> {
    let from = move |start: usize| Some(start + position(&bytes[start..], [wanted])?);
    std::iter::successors(from(0), move |at| from(at + 1))
}

pub fn contains(text: &str, wanted: &str) -> bool {
    match text.len() < LONG {
        true => text.contains(wanted),
        false => memchr::memmem::find(text.as_bytes(), wanted.as_bytes()).is_some(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_and_long_input_give_the_same() {
        for padding in [0, 9, LONG] {
            let text = format!("{}a\nb\n", " ".repeat(padding));
            assert_eq!(position(text.as_bytes(), *b"xb"), Some(padding + 2));
            assert_eq!(position(text.as_bytes(), *b"xyz"), None);
            assert_eq!(positions(text.as_bytes(), b'\n').collect::<Vec<_>>(), [padding + 1, padding + 3]);
            assert!(contains(&text, "a\nb") && !contains(&text, "ab"));
        }
    }
}
