//! Writes the rows, columns and offsets of tokens, which are most of the output.

/// Each number under 1000 as three digits, and a spare entry to read past the last. Copies of a
/// fixed size from here beat `itoa`, whose result must be copied at its own length.
static DIGITS: [[u8; 3]; 1001] = {
    let mut digits = [[0; 3]; 1001];
    let mut number = 0;
    while number < 1000 {
        digits[number] = [
            b'0' + (number / 100) as u8,
            b'0' + (number / 10 % 10) as u8,
            b'0' + (number % 10) as u8,
        ];
        number += 1;
    }
    digits
};

/// Writes `lead`, then the two numbers with a comma between them.
#[inline(always)]
pub(super) fn push_pair(lead: &[u8], first: usize, second: usize, out: &mut Vec<u8>) {
    out.extend_from_slice(lead);
    push_number(first, out);
    out.push(b',');
    push_number(second, out);
}

#[inline(always)]
pub(super) fn push_number(number: usize, out: &mut Vec<u8>) {
    let (mut leading, mut groups, mut count) = (number, [0; 6], 0);
    while leading >= 1000 {
        (groups[count], leading, count) = (leading % 1000, leading / 1000, count + 1);
    }
    let zeros = usize::from(leading < 100) + usize::from(leading < 10);
    out.extend_from_slice(&DIGITS.as_flattened()[3 * leading + zeros..][..3]);
    out.truncate(out.len() - zeros);
    for &group in groups[..count].iter().rev() {
        out.extend_from_slice(&DIGITS[group]);
    }
}

#[test]
fn numbers_are_written_as_rust_writes_them() {
    for number in (0..1100).chain([999_999, 1_000_000, 1_002_003, usize::MAX]) {
        let mut out = Vec::new();
        push_number(number, &mut out);
        assert_eq!(out, number.to_string().as_bytes());
    }
}
