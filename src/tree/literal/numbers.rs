//! Reads and prints numbers.

use num_bigint::BigUint;

use super::Value;

/// CPython's limit on a decimal integer, whose conversion takes quadratic time.
const MAX_DIGITS: usize = 4300;

#[inline]
pub(crate) fn has_too_many_digits(text: &[u8]) -> bool {
    text.len() > MAX_DIGITS
        && text[0] != b'0'
        && text.iter().all(|&byte| byte.is_ascii_digit() || byte == b'_')
        && text.iter().filter(|byte| byte.is_ascii_digit()).count() > MAX_DIGITS
}

/// The value of a NUMBER token.
pub(crate) fn number(text: &str) -> Value<'static> {
    const WELL_FORMED: &str = "the lexer has checked the number";
    if let (Ok(small), false) = (text.parse(), text.starts_with('0')) {
        return Value::Int(small);
    }
    let text = text.replace('_', "").to_ascii_lowercase();
    let (digits, radix) = match text.as_bytes() {
        [b'0', b'x', ..] => (&text[2..], 16),
        [b'0', b'o', ..] => (&text[2..], 8),
        [b'0', b'b', ..] => (&text[2..], 2),
        [.., b'j'] => return Value::Imaginary(text[..text.len() - 1].parse().expect(WELL_FORMED)),
        _ if text.contains(['.', 'e']) => return Value::Float(text.parse().expect(WELL_FORMED)),
        // Only `1 if 012else 2` gets past the lexer, and Python reads a float there.
        [b'0', ..] if text.contains(|it| it != '0') => {
            return Value::Float(text.parse().expect(WELL_FORMED));
        }
        _ => (&text[..], 10),
    };
    match u64::from_str_radix(digits, radix) {
        Ok(small) => Value::Int(small),
        Err(_) => Value::BigInt(BigUint::parse_bytes(digits.as_bytes(), radix).expect(WELL_FORMED)),
    }
}

pub(super) fn big_repr(value: &BigUint) -> String {
    // A digit holds less than four bits.
    let decimal = (value.bits() <= 4 * MAX_DIGITS as u64).then(|| value.to_string());
    decimal.filter(|digits| digits.len() <= MAX_DIGITS).unwrap_or_else(|| format!("{value:#x}"))
}

/// Rust finds the same shortest digits as Python, and differs in where it uses an exponent.
pub(super) fn float_repr(value: f64, after_whole: &str) -> String {
    let scientific = format!("{value:e}");
    let Some((digits, Ok(exponent))) = scientific.split_once('e').map(|it| (it.0, it.1.parse()))
    else {
        return "inf".into();
    };
    match exponent {
        -4..16_i32 if value.fract() == 0.0 => format!("{value}{after_whole}"),
        -4..16 => value.to_string(),
        _ => format!("{digits}e{exponent:+03}"),
    }
}
