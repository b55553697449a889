//! The text of one instruction. The tables are in the order of the opcodes.

use std::fmt::Write;

use super::Listing;
use super::reader::Reader;

pub const END: u8 = 0x0b;
pub const ELSE: u8 = 0x05;

/// From 0x28.
const ACCESSES: &str = "i32.load i64.load f32.load f64.load i32.load8_s i32.load8_u i32.load16_s \
    i32.load16_u i64.load8_s i64.load8_u i64.load16_s i64.load16_u i64.load32_s i64.load32_u \
    i32.store i64.store f32.store f64.store i32.store8 i32.store16 i64.store8 i64.store16 i64.store32";

const INT_TESTS: &str = "eqz eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u";
const FLOAT_TESTS: &str = "eq ne lt gt le ge";
const INT_OPS: &str =
    "clz ctz popcnt add sub mul div_s div_u rem_s rem_u and or xor shl shr_s shr_u rotl rotr";
const FLOAT_OPS: &str = "abs neg ceil floor trunc nearest sqrt add sub mul div min max copysign";
const TRUNCATIONS: &str = "trunc_f32_s trunc_f32_u trunc_f64_s trunc_f64_u";
const CONVERSIONS: &str = "convert_i32_s convert_i32_u convert_i64_s convert_i64_u";
const SATURATIONS: &str = "trunc_sat_f32_s trunc_sat_f32_u trunc_sat_f64_s trunc_sat_f64_u";

/// From 0x45: runs of names with one type.
const NUMERIC: &[(&str, &str)] = &[
    ("i32", INT_TESTS),
    ("i64", INT_TESTS),
    ("f32", FLOAT_TESTS),
    ("f64", FLOAT_TESTS),
    ("i32", INT_OPS),
    ("i64", INT_OPS),
    ("f32", FLOAT_OPS),
    ("f64", FLOAT_OPS),
    ("i32", "wrap_i64"),
    ("i32", TRUNCATIONS),
    ("i64", "extend_i32_s extend_i32_u"),
    ("i64", TRUNCATIONS),
    ("f32", CONVERSIONS),
    ("f32", "demote_f64"),
    ("f64", CONVERSIONS),
    ("f64", "promote_f32"),
    ("i32", "reinterpret_f32"),
    ("i64", "reinterpret_f64"),
    ("f32", "reinterpret_i32"),
    ("f64", "reinterpret_i64"),
    ("i32", "extend8_s extend16_s"),
    ("i64", "extend8_s extend16_s extend32_s"),
];

fn nth_of(runs: &[(&str, &str)], index: usize) -> Option<String> {
    let mut all = runs.iter().flat_map(|&(ty, names)| names.split(' ').map(move |it| (ty, it)));
    all.nth(index).map(|(ty, name)| format!("{ty}.{name}"))
}

fn nth(names: &'static str, index: u8) -> Option<&'static str> {
    names.split(' ').nth(index.into())
}

/// `depth` blocks are open. One that is opened here gets the next label.
pub fn text(listing: &Listing, opcode: u8, code: &mut Reader, depth: usize) -> Option<String> {
    let label = |code: &mut Reader| {
        let relative = code.number()?;
        Some(match depth.checked_sub(relative)? {
            0 => format!(" {relative}"),
            absolute => format!(" {relative} (;@{absolute};)"),
        })
    };
    Some(match opcode {
        0x00 => "unreachable".into(),
        0x02..=0x04 => {
            let mut text = nth("block loop if", opcode - 0x02)?.to_owned();
            if code.clone().byte()? == 0x40 {
                code.byte()?;
            } else {
                write!(text, " (result {})", code.value_type()?).ok()?;
            }
            format!("{text} ;; label = @{}", depth + 1)
        }
        ELSE => "else".into(),
        END => "end".into(),
        0x0c | 0x0d => nth("br br_if", opcode - 0x0c)?.to_owned() + &label(code)?,
        0x0e => (0..=code.number()?)
            .try_fold("br_table".to_owned(), |it, _| Some(it + &label(code)?))?,
        0x0f => "return".into(),
        0x10..=0x13 => {
            let name = nth("call call_indirect return_call return_call_indirect", opcode - 0x10)?;
            let index = code.number()?;
            match opcode & 1 {
                0 => format!("{name} {}", listing.function(index)),
                _ => code.expect(&[0]).map(|()| format!("{name} (type {index})"))?,
            }
        }
        0x1a => "drop".into(),
        0x1b => "select".into(),
        0x20..=0x22 => format!("local.{} {}", nth("get set tee", opcode - 0x20)?, code.number()?),
        // The alignment is always the natural one.
        0x28..=0x3e => match (nth(ACCESSES, opcode - 0x28)?, code.number()?, code.number()?) {
            (name, _, 0) => name.into(),
            (name, _, offset) => format!("{name} offset={offset}"),
        },
        0x3f => code.expect(&[0]).map(|()| "memory.size".into())?,
        0x40 => code.expect(&[0]).map(|()| "memory.grow".into())?,
        0x41 => format!("i32.const {}", code.signed()?),
        0x42 => format!("i64.const {}", code.signed()?),
        0x44 => format!("f64.const {}", float(f64::from_le_bytes(code.take(8)?.try_into().ok()?))),
        0xfc => match code.number()? {
            10 => code.expect(&[0, 0]).map(|()| "memory.copy".into())?,
            11 => code.expect(&[0]).map(|()| "memory.fill".into())?,
            index => nth_of(&[("i32", SATURATIONS), ("i64", SATURATIONS)], index)?,
        },
        _ => nth_of(NUMERIC, opcode.checked_sub(0x45)?.into())?,
    })
}

/// Exactly, in hexadecimal, and then in a comment for people.
fn float(value: f64) -> String {
    const FRACTION: u64 = (1 << 52) - 1;
    let exact = if value.is_nan() {
        match value.to_bits() & FRACTION {
            payload if payload == 1 << 51 => "nan".to_owned(),
            payload => format!("nan:{payload:#x}"),
        }
    } else if value.is_infinite() {
        "inf".to_owned()
    } else if value == 0.0 {
        "0x0p+0".to_owned()
    } else {
        let (mantissa, exponent) = libm::frexp(value);
        let digits = format!(".{:013x}", mantissa.to_bits() & FRACTION);
        format!("0x1{}p{:+}", digits.trim_end_matches('0').trim_end_matches('.'), exponent - 1)
    };
    format!("{}{exact} (;={value};)", if value.is_sign_negative() { "-" } else { "" })
}
