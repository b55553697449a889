//! What a host chooses for the whole life of an instance.

use std::str::FromStr;

use kindling_abi::{MOST_PAGES, NURSERY_RESERVE, PAGE, shadow};
use kindling_jit::Params;

#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// The bytes of the engine's stack that the guest may use.
    pub stack_budget: u32,
    /// In bytes.
    pub max_memory: Option<u64>,
    /// Collect at every Nth allocation. Never, if 0.
    pub gc_stress: u32,
    pub jit: JitMode,
}

impl Setup {
    /// The pages that the memory may grow to, unless the program can't even start in those.
    pub(crate) fn max_pages(&self, image_end: u32) -> Result<u32, String> {
        let (page, most) = (u64::from(PAGE), u64::from(MOST_PAGES));
        let pages = self.max_memory.map_or(most, |max| (max / page).min(most));
        let needed = u64::from(image_end + shadow::SLACK + NURSERY_RESERVE);
        if pages * page < needed {
            return Err(format!(
                "the program needs more than {}K of memory before it starts, and the limit is {}K",
                needed >> 10,
                (pages * page) >> 10
            ));
        }
        Ok(pages as u32)
    }
}

/// Parses from `off`, `on`, or parameters such as `threshold=3,trace_eagerness=2`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum JitMode {
    /// On, unless the program counts references.
    #[default]
    Auto,
    Off,
    /// The parameters win over those that the program sets.
    On(Params),
}

impl JitMode {
    /// The host's parameters, unless the JIT is off.
    pub fn params(&self) -> Option<Params> {
        match self {
            JitMode::Auto => Some(Params::default()),
            JitMode::Off => None,
            JitMode::On(params) => Some(params.clone()),
        }
    }
}

impl FromStr for JitMode {
    type Err = String;

    fn from_str(text: &str) -> Result<JitMode, String> {
        match text {
            "off" => Ok(JitMode::Off),
            "on" => Ok(JitMode::On(Params::default())),
            _ => text.parse().map(JitMode::On),
        }
    }
}

/// Reads a number of bytes such as `65536`, `256M` or `1.5G`.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let digits = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let unit: u64 = match text[digits.len()..].to_ascii_uppercase().as_str() {
        "" | "B" => 1,
        "K" | "KB" | "KIB" => 1 << 10,
        "M" | "MB" | "MIB" => 1 << 20,
        "G" | "GB" | "GIB" => 1 << 30,
        _ => 0,
    };
    match digits.parse::<f64>().map(|number| (number * unit as f64) as u64) {
        Ok(bytes) if bytes > 0 => Ok(bytes),
        _ => Err(format!("`{text}` is no size; write one such as 512K, 256M or 2G")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_have_binary_units() {
        assert_eq!(parse_size("256M"), Ok(256 << 20));
        assert_eq!(parse_size("1.5gb"), Ok(3 << 29));
        assert_eq!(parse_size("4096"), Ok(4096));
        for wrong in ["", "M", "-1M", "0", "12X", "nan"] {
            assert!(parse_size(wrong).is_err(), "{wrong}");
        }
    }
}
