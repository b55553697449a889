//! Floats as Python writes and reads them. Every conversion is correctly rounded.

/// The flags of `rfloat.formatd`.
pub const SIGN: u64 = 1;
pub const ADD_DOT_0: u64 = 2;
pub const ALTERNATE: u64 = 4;
pub const CUT_EXPONENT_ZERO: u64 = 8;

/// No double has more places than this, so all that follow are zeros.
const EXACT_PLACES: usize = 1100;
const MOST_PLACES: i64 = 1 << 20;

/// `code` is one of `efgEFG`, or `r` for the shortest text that reads back as the same value.
pub fn format(value: f64, code: u8, precision: i64, flags: u64) -> String {
    let sign = match value.is_sign_negative() && !value.is_nan() {
        true => "-",
        false if flags & SIGN != 0 => "+",
        false => "",
    };
    let body = if value.is_nan() {
        "nan".into()
    } else if value.is_infinite() {
        "inf".into()
    } else {
        let precision = precision.clamp(0, MOST_PLACES) as usize;
        magnitude(value.abs(), code.to_ascii_lowercase(), precision, flags)
    };
    let text = format!("{sign}{body}");
    if code.is_ascii_uppercase() { text.to_ascii_uppercase() } else { text }
}

fn magnitude(value: f64, code: u8, precision: usize, flags: u64) -> String {
    let (mut text, exponent) = match code {
        b'f' => (fixed(value, precision), None),
        b'e' => {
            let (digits, exponent) = significant_digits(value, Some(precision));
            (place_point(&digits, 0), Some(exponent))
        }
        _ => general(value, (code == b'g').then_some(precision.max(1)), flags),
    };
    if !text.contains('.') {
        if flags & ADD_DOT_0 != 0 && exponent.is_none() {
            text += ".0";
        } else if flags & ALTERNATE != 0 {
            text.push('.');
        }
    }
    match exponent {
        Some(exponent) if flags & CUT_EXPONENT_ZERO != 0 => format!("{text}e{exponent:+}"),
        Some(exponent) => format!("{text}e{exponent:+03}"),
        None => text,
    }
}

fn fixed(value: f64, places: usize) -> String {
    let exact = places.min(EXACT_PLACES);
    format!("{value:.exact$}") + &"0".repeat(places - exact)
}

/// `%g` with this many digits, or `repr`: the text, and the exponent if it needs one.
fn general(value: f64, count: Option<usize>, flags: u64) -> (String, Option<i32>) {
    let (mut digits, exponent) = significant_digits(value, count.map(|count| count - 1));
    if flags & ALTERNATE == 0 {
        digits.truncate(digits.trim_end_matches('0').len().max(1));
    }
    let limit = count.map_or(16, |count| count as i32 - i32::from(flags & ADD_DOT_0 != 0));
    if (-4..limit).contains(&exponent) {
        (place_point(&digits, exponent), None)
    } else {
        (place_point(&digits, 0), Some(exponent))
    }
}

/// The first digit and `more` others, or as few as identify the value; and the first one's power.
fn significant_digits(value: f64, more: Option<usize>) -> (String, i32) {
    let exact = more.map(|more| more.min(EXACT_PLACES));
    let text = exact.map_or_else(|| shortest(value), |exact| format!("{value:.exact$e}"));
    let (mantissa, exponent) = text.split_once('e').expect("a finite value has an exponent");
    let zeros = "0".repeat(more.unwrap_or(0).saturating_sub(EXACT_PLACES));
    (mantissa.replace('.', "") + &zeros, exponent.parse().expect("the exponent is an integer"))
}

/// The fewest digits that give the value back. Where two such texts are as near, Rust takes the
/// greater and Python the even one, as rounding does.
fn shortest(value: f64) -> String {
    let text = format!("{value:e}");
    // Fewer digits are too far apart for two to give one value.
    let places = text.find('e').map_or(0, |end| end.saturating_sub(2));
    let rounded = (places >= 15).then(|| format!("{value:.places$e}"));
    rounded.filter(|rounded| rounded.parse() == Ok(value)).unwrap_or(text)
}

fn place_point(digits: &str, exponent: i32) -> String {
    let Ok(whole) = usize::try_from(exponent).map(|exponent| exponent + 1) else {
        return format!("0.{}{digits}", "0".repeat((-exponent - 1) as usize));
    };
    match digits.split_at_checked(whole) {
        Some((_, "")) => digits.into(),
        Some((whole, fraction)) => format!("{whole}.{fraction}"),
        None => digits.to_owned() + &"0".repeat(whole - digits.len()),
    }
}

pub fn parse(text: &[u8]) -> Option<f64> {
    let is_space = |c: char| c.is_ascii_whitespace() || c == '\x0b';
    std::str::from_utf8(text).ok()?.trim_matches(is_space).parse().ok()
}

/// Rounds the exact decimal value. A tie goes away from zero, or to an even digit.
pub fn round(value: f64, places: i64, half_even: bool) -> f64 {
    if !value.is_finite() || places > EXACT_PLACES as i64 {
        return value;
    }
    // A double's expansion ends with its lowest bit.
    let exact_places = (53 - libm::frexp(value).1).max(0) as usize;
    let digits = fixed(value.abs(), exact_places).replace('.', "").into_bytes();
    let dropped = (exact_places as i64).saturating_sub(places);
    if dropped <= 0 {
        return value;
    }
    let Ok(kept) = usize::try_from(digits.len() as i64 - dropped) else {
        return 0f64.copysign(value);
    };
    let (head, tail) = digits.split_at(kept);
    let is_tie = tail[0] == b'5' && tail[1..].iter().all(|&digit| digit == b'0');
    let is_even = head.last().is_none_or(|digit| digit % 2 == 0);
    let mut rounded = [b"0", head].concat();
    if tail[0] >= b'5' && !(is_tie && half_even && is_even) {
        let last = rounded.iter().rposition(|&digit| digit != b'9').expect("it starts with 0");
        rounded[last] += 1;
        rounded[last + 1..].fill(b'0');
    }
    rounded.extend(format!("e{}", -places).bytes());
    parse(&rounded).expect("digits and an exponent").copysign(value)
}
