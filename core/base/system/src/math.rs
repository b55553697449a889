//! C's mathematical functions. They are correctly rounded, so all hosts agree to the last bit.
//!
//! The two tables, one after the other, are in the order of `FUNCTIONS` in `kindling/libm.py`.

type Function = fn(f64, f64) -> f64;

macro_rules! functions {
    ($($table:ident |$a:ident, $b:ident| { $($name:ident $body:expr),* })*) => {
        /// The web player loads each of these only for a program that calls it.
        mod separate {
            use pxfm::*;

            $($(
                #[allow(unused_variables)]
                pub fn $name($a: f64, $b: f64) -> f64 {
                    $body
                }
            )*)*
        }

        $(pub const $table: &[(&str, Function)] = &[$((stringify!($name), separate::$name)),*];)*
    };
}

// Built files hold these numbers, so a new function goes last, even if it ignores one argument.
functions! {
    UNARY |a, b| {
        sin f_sin(a), cos f_cos(a), tan f_tan(a), asin f_asin(a), acos f_acos(a), atan f_atan(a),
        sinh f_sinh(a), cosh f_cosh(a), tanh f_tanh(a), asinh f_asinh(a), acosh f_acosh(a),
        atanh f_atanh(a), exp f_exp(a), expm1 f_expm1(a), log f_log(a), log2 f_log2(a),
        log10 f_log10(a), log1p f_log1p(a), erf f_erf(a), erfc f_erfc(a), tgamma f_tgamma(a),
        lgamma f_lgamma(a)
    }
    BINARY |a, b| {
        pow f_pow(a, b), fmod libm::fmod(a, b), atan2 f_atan2(a, b), hypot f_hypot(a, b),
        ldexp libm::ldexp(a, b as i32), nextafter libm::nextafter(a, b), exp2 f_exp2(a), cbrt f_cbrt(a)
    }
}

pub fn names() -> impl Iterator<Item = &'static str> {
    UNARY.iter().chain(BINARY).map(|it| it.0)
}

pub fn apply(function: usize, a: f64, b: f64) -> f64 {
    UNARY.iter().chain(BINARY).nth(function).map_or(f64::NAN, |(_, function)| function(a, b))
}
