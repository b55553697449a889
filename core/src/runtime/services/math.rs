//! C's mathematical functions, from one implementation so that all hosts agree to the last bit.

type Function = fn(f64, f64) -> f64;

macro_rules! functions {
    (unary: $($unary:ident)*; binary: $($binary:ident)*; $($name:literal $other:expr,)*) => {
        /// In the order of `FUNCTIONS` in `kindling/libm.py`.
        pub const FUNCTIONS: &[(&str, Function)] = &[
            $((stringify!($unary), |a, _| libm::$unary(a)),)*
            $((stringify!($binary), libm::$binary),)*
            $(($name, $other),)*
        ];
    };
}

functions! {
    unary: sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp expm1 log log2 log10
        log1p erf erfc tgamma lgamma;
    binary: pow fmod atan2 hypot;
    "ldexp" |a, exponent| libm::ldexp(a, exponent as i32),
}

pub fn apply(function: usize, a: f64, b: f64) -> f64 {
    FUNCTIONS.get(function).map_or(f64::NAN, |(_, function)| function(a, b))
}
