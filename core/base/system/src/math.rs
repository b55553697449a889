//! C's mathematical functions. They are correctly rounded, so all hosts agree to the last bit.
//!
//! The two tables, one after the other, are in the order of `FUNCTIONS` in `kindling/libm.py`.

use pxfm::*;

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

macro_rules! named {
    ($($name:ident $function:expr),*) => { &[$((stringify!($name), $function)),*] };
}

pub const UNARY: &[(&str, Unary)] = named! {
    sin f_sin, cos f_cos, tan f_tan, asin f_asin, acos f_acos, atan f_atan,
    sinh f_sinh, cosh f_cosh, tanh f_tanh, asinh f_asinh, acosh f_acosh, atanh f_atanh,
    exp f_exp, expm1 f_expm1, log f_log, log2 f_log2, log10 f_log10, log1p f_log1p,
    erf f_erf, erfc f_erfc, tgamma f_tgamma, lgamma f_lgamma
};

/// Built files hold these numbers, so a new function goes last, even if it ignores one argument.
pub const BINARY: &[(&str, Binary)] = named! {
    pow f_pow, fmod libm::fmod, atan2 f_atan2, hypot f_hypot,
    ldexp |a, exponent| libm::ldexp(a, exponent as i32),
    nextafter libm::nextafter, exp2 |a, _| f_exp2(a), cbrt |a, _| f_cbrt(a)
};

pub fn names() -> impl Iterator<Item = &'static str> {
    UNARY.iter().map(|it| it.0).chain(BINARY.iter().map(|it| it.0))
}

pub fn apply(function: usize, a: f64, b: f64) -> f64 {
    match function.checked_sub(UNARY.len()) {
        None => UNARY[function].1(a),
        Some(index) => BINARY.get(index).map_or(f64::NAN, |(_, function)| function(a, b)),
    }
}
