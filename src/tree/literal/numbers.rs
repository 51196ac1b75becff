//! Reads and prints numbers.

use num_bigint::BigUint;

use super::Value;

/// CPython's limit on a decimal integer, whose conversion takes quadratic time.
const MAX_DIGITS: usize = 4300;

/// The number of its digits, if they are too many.
#[inline]
pub(crate) fn excess_digits(text: &[u8]) -> Option<usize> {
    let is_long = text.len() > MAX_DIGITS
        && text[0] != b'0'
        && text.iter().all(|&byte| byte.is_ascii_digit() || byte == b'_');
    is_long
        .then(|| text.iter().filter(|it| it.is_ascii_digit()).count())
        .filter(|&it| it > MAX_DIGITS)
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

/// The shortest digits that read back as the value, set out as Python does.
pub(super) fn float_repr(value: f64, after_whole: &str) -> String {
    let shortest = format!("{value:e}");
    // Between two that are as near, Rust's shortest form rounds up, and its exact form to even.
    let nearest = format!("{value:.*e}", shortest.find('e').unwrap_or_default().saturating_sub(2));
    let chosen = if nearest.parse() == Ok(value) { nearest } else { shortest };
    let Some((mantissa, Ok(exponent))) =
        chosen.split_once('e').map(|it| (it.0, it.1.parse::<isize>()))
    else {
        return "inf".into();
    };
    let (digits, whole) = (mantissa.replace('.', ""), exponent.unsigned_abs() + 1);
    match exponent {
        -4..0 => format!("0.{}{digits}", "0".repeat(whole - 2)),
        0..16 if digits.len() <= whole => format!("{digits:0<whole$}{after_whole}"),
        0..16 => format!("{}.{}", &digits[..whole], &digits[whole..]),
        _ => format!("{mantissa}e{exponent:+03}"),
    }
}
