use super::percent::{Code, Conversion, Count, Flags, Malformed, Piece, pieces, push_literal};
use super::spec::{Align, FormatSpec};

fn parse(format: &[u8]) -> Result<Vec<Piece<'_, u8>>, Malformed> {
    pieces(format).collect()
}

#[test]
fn a_percent_format_splits_into_text_and_conversions() {
    let conversion = Conversion {
        key: Some(&b"a(b)"[..]),
        flags: Flags { left: true, zero: true, ..Flags::default() },
        width: Some(Count::Fixed(8)),
        precision: Some(Count::Star),
        code: Code::Float(b'f'),
    };
    let text = |text: &'static str| Piece::Text(text.as_bytes());
    let expected = [text("100"), text("%"), text(" "), Piece::Conversion(conversion), text("!")];
    assert_eq!(parse(b"100%% %(a(b))0-8.*lf!").unwrap(), expected);
    assert_eq!(conversion.flags.to_string(), "-0");
}

#[test]
fn a_malformed_percent_format_ends_with_its_fault() {
    assert_eq!(parse(b"50%"), Err(Malformed::Incomplete));
    assert_eq!(parse(b"%(a"), Err(Malformed::IncompleteKey));
    assert_eq!(parse(b"%*5d"), Err(Malformed::UnknownCode('5'.into())));
    assert_eq!(pieces(b"%y and more").count(), 1);
}

#[test]
fn literal_text_survives_a_percent_format() {
    let mut format = Vec::new();
    push_literal(&mut format, b"%s");
    assert_eq!(parse(&format).unwrap(), [Piece::Text(&b"%"[..]), Piece::Text(b"s")]);
}

#[test]
fn a_format_spec_has_every_part() {
    let expected = FormatSpec {
        fill: Some('<'.into()),
        align: Some(Align::Center),
        sign: Some(b'+'),
        alternate: true,
        width: Some(12),
        groups_thousands: true,
        precision: Some(3),
        code: Some('f'.into()),
    };
    assert_eq!(FormatSpec::parse(b"<^+#012,.3f"), Some(expected));
    let zero_padded = FormatSpec::parse(b"05").unwrap();
    assert_eq!((zero_padded.fill, zero_padded.align), (Some('0'.into()), Some(Align::AfterSign)));
    for malformed in ["+-d", ".f", "0#5x", "5dd"] {
        assert_eq!(FormatSpec::parse(malformed.as_bytes()), None, "{malformed}");
    }
}

#[test]
fn only_the_width_of_a_format_spec_can_be_left_out() {
    assert_eq!(FormatSpec::parse_around_width(b"*>+", b".2f"), FormatSpec::parse(b"*>+.2f"));
    for (before, after) in [("1", ""), ("", "0"), (".", "f"), ("", "<5")] {
        assert_eq!(FormatSpec::parse_around_width(before.as_bytes(), after.as_bytes()), None);
    }
}
