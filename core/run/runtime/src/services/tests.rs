use super::float_text::{self, ADD_DOT_0, ALTERNATE, CUT_EXPONENT_ZERO, SIGN};
use super::math;

#[test]
fn floats_are_written_as_python_writes_them() {
    let cases = [
        (0.5, b'f', 0, 0, "0"),
        (1.5, b'f', 0, 0, "2"),
        (-0.0, b'f', 2, 0, "-0.00"),
        (3.0, b'f', 0, ALTERNATE, "3."),
        (123456789.125, b'e', 3, 0, "1.235e+08"),
        (1e-7, b'e', 0, CUT_EXPONENT_ZERO, "1e-7"),
        (2.0, b'g', 4, SIGN, "+2"),
        (2.0, b'g', 4, ALTERNATE, "2.000"),
        (1e100, b'G', 3, 0, "1E+100"),
        (0.0001234, b'g', 2, 0, "0.00012"),
        (999999.5, b'g', 6, 0, "1e+06"),
        (1200.0, b'g', 6, 0, "1200"),
        (0.0, b'g', 6, 0, "0"),
        (1e15, b'r', 0, ADD_DOT_0, "1000000000000000.0"),
        (1e16, b'r', 0, ADD_DOT_0, "1e+16"),
        (0.1 + 0.2, b'r', 0, 0, "0.30000000000000004"),
        (f64::NEG_INFINITY, b'f', 6, 0, "-inf"),
        (-f64::NAN, b'F', 6, 0, "NAN"),
    ];
    for (value, code, precision, flags, expected) in cases {
        assert_eq!(float_text::format(value, code, precision, flags), expected);
    }
    assert_eq!(float_text::format(0.5, b'f', 100_000, 0).len(), 100_002);
}

#[test]
fn the_shortest_text_reads_back() {
    let mut random = fastrand::Rng::with_seed(1);
    for value in (0..2000).map(|_| f64::from_bits(random.u64(..))).filter(|value| !value.is_nan()) {
        let text = float_text::format(value, b'r', 0, ADD_DOT_0);
        assert_eq!(float_text::parse(text.as_bytes()).map(f64::to_bits), Some(value.to_bits()));
    }
}

#[test]
fn only_decimal_numbers_are_read() {
    for (text, expected) in [(" 7.\n", 7.0), ("-.5e1", -5.0), ("+Infinity", f64::INFINITY)] {
        assert_eq!(float_text::parse(text.as_bytes()), Some(expected));
    }
    for text in ["", ".", "1e", "e5", "0x1p3", "1 2", "1_0", "--1"] {
        assert_eq!(float_text::parse(text.as_bytes()), None, "{text}");
    }
}

#[test]
fn rounding_sees_the_exact_value() {
    let cases = [
        (2.675, 2, false, 2.67),
        (-2.5, 0, false, -3.0),
        (2.5, 0, true, 2.0),
        (0.125, 2, false, 0.13),
        (99.96, 1, false, 100.0),
        (1250.0, -2, true, 1200.0),
        (5.0, -1, false, 10.0),
        (5.0, i64::MIN, false, 0.0),
        (1e300, 2, false, 1e300),
    ];
    for (value, places, half_even, expected) in cases {
        assert_eq!(float_text::round(value, places, half_even), expected);
    }
}

#[test]
fn the_library_numbers_the_math_functions_alike() {
    let source = include_str!("../../../../lib/kindling/libm.py");
    let listed = source.split("'''").nth(1).expect("FUNCTIONS is in triple quotes");
    assert!(listed.split_whitespace().eq(math::names()));
}
