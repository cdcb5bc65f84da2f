//! The values of numbers and quoted text.

use crate::backend::{Error, Result};
use crate::dialect::{Dialect, Style};
use crate::token::Token;

/// Reads a number in any of its spellings. Those from 2^63 up wrap to negative values.
pub fn number(token: &Token, style: Style) -> Result<i64> {
    let (digits, radix) = digits_and_radix(token.text, style);
    in_radix(token, digits, radix)
}

pub fn in_radix(token: &Token, digits: &str, radix: u32) -> Result<i64> {
    let complaint = |cause: &str| Error::new(token.span, format!("'{}' {cause}", token.text));
    let mut value = None;
    for character in digits.chars().filter(|&character| character != '_') {
        let Some(digit) = character.to_digit(radix) else {
            let could_be_hex = token.text.bytes().all(|byte| byte.is_ascii_hexdigit());
            let advice = if could_be_hex { "; if bare numbers are hex here, use --dialect pe" } else { "" };
            return Err(complaint(&format!("is not a number in base {radix}{advice}")));
        };
        let next = value.unwrap_or(0u64).checked_mul(radix.into()).and_then(|v| v.checked_add(digit.into()));
        value = Some(next.ok_or_else(|| complaint("does not fit in 64 bits"))?);
    }
    value.map(|value| value as i64).ok_or_else(|| complaint("has no digits"))
}

fn digits_and_radix(text: &str, style: Style) -> (&str, u32) {
    let bytes = text.as_bytes();
    let body = &text[..text.len() - 1];
    let is_binary = |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| b"01_".contains(&byte));
    let second = bytes.get(1).map(u8::to_ascii_lowercase);
    match (bytes[0], second, bytes[bytes.len() - 1].to_ascii_lowercase()) {
        (b'$' | b'#', ..) => (&text[1..], 16),
        (b'@', ..) => (&text[1..], 8),
        (b'0', Some(b'x'), _) => (&text[2..], 16),
        (.., b'h') => (body, 16),
        (.., b't') => (body, 10),
        (.., b'q') if style.dialect == Dialect::Pe && is_binary(body) => (body, 2),
        (.., b'q' | b'o') => (body, 8),
        _ if style.radix == 16 => (text, 16),
        (b'0', Some(b'b'), _) if is_binary(&text[2..]) => (&text[2..], 2),
        (b'0', Some(b'h'), _) => (&text[2..], 16),
        (b'0', Some(b'o' | b'q'), _) => (&text[2..], 8),
        (.., b'b') => (body, 2),
        (.., b'd') => (body, 10),
        (b'0', ..) if style.zero_means_octal => (text, 8),
        _ => (text, style.radix),
    }
}

/// What stands between the quotes, as written.
pub fn unquoted<'a>(token: &Token<'a>) -> &'a str {
    let (quote, rest) = token.text.split_at(1);
    if quote == "'" && rest.chars().count() == 1 { rest } else { rest.strip_suffix(quote).unwrap_or(rest) }
}

/// The bytes of quoted text.
pub fn text(token: &Token, dialect: Dialect) -> Result<Vec<u8>> {
    let inside = unquoted(token);
    if !inside.is_ascii() {
        let message = "text beyond ASCII has no one encoding; give its bytes as numbers";
        return Err(Error::new(token.span, message));
    }
    let quote = token.text.as_bytes()[0];
    let escapes = quote == b'"' && dialect.has_backslash_escapes();
    let mut rest = inside.as_bytes();
    let mut bytes = Vec::with_capacity(rest.len());
    while let [first, tail @ ..] = rest {
        let (byte, used) = match first {
            b'\\' if escapes => {
                escape(tail).ok_or_else(|| Error::new(token.span, "unknown escape after \\"))?
            }
            _ => (*first, usize::from(*first == quote && tail.first() == Some(&quote))),
        };
        bytes.push(byte);
        rest = &tail[used..];
    }
    Ok(bytes)
}

/// The byte that the text after a backslash stands for, and the length of that text.
fn escape(text: &[u8]) -> Option<(u8, usize)> {
    let digits = |from: usize, most: usize, radix: u32| {
        let count =
            text[from..].iter().take(most).take_while(|&&byte| char::from(byte).is_digit(radix)).count();
        let value = u8::from_str_radix(str::from_utf8(&text[from..from + count]).ok()?, radix).ok()?;
        Some((value, from + count))
    };
    let byte = match text.first()?.to_ascii_lowercase() {
        b'x' => return digits(1, 2, 16),
        b'0'..=b'7' => return digits(0, 3, 8),
        b'a' => 7,
        b'b' => 8,
        b't' => 9,
        b'n' => 10,
        b'v' => 11,
        b'f' => 12,
        b'r' => 13,
        b'e' => 27,
        same @ (b'\\' | b'"' | b'\'' | b'?') => same,
        _ => return None,
    };
    Some((byte, 1))
}
