//! The JIT's parameters, under RPython's names.

use std::str::FromStr;

use serde::Serialize;

/// The optimizer's passes, by their names in `enable_opts`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pass {
    IntBounds,
    Rewrite,
    Virtualize,
    String,
    Pure,
    Heap,
    Unroll,
    /// Removes what nothing uses. It has no switch.
    Dead,
}

/// `earlyforce` is a step of RPython's optimizer that has no counterpart here.
const SWITCHES: [(&str, Option<Pass>); 8] = [
    ("intbounds", Some(Pass::IntBounds)),
    ("rewrite", Some(Pass::Rewrite)),
    ("virtualize", Some(Pass::Virtualize)),
    ("string", Some(Pass::String)),
    ("pure", Some(Pass::Pure)),
    ("heap", Some(Pass::Heap)),
    ("unroll", Some(Pass::Unroll)),
    ("earlyforce", None),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Passes(u8);

impl Passes {
    pub const ALL: Passes = Passes(u8::MAX);

    pub const fn of(first: Pass, second: Pass) -> Passes {
        Passes(1 << first as u8 | 1 << second as u8)
    }

    pub fn has(self, pass: Pass) -> bool {
        self.0 & 1 << pass as u8 != 0
    }
}

impl FromStr for Passes {
    type Err = String;

    fn from_str(text: &str) -> Result<Passes, String> {
        if text == "all" {
            return Ok(Passes::ALL);
        }
        text.split(':').filter(|name| !name.is_empty()).try_fold(Passes(0), |passes, name| {
            let Some((_, pass)) = SWITCHES.iter().find(|(known, _)| *known == name) else {
                let known = SWITCHES.map(|(name, _)| name).join(", ");
                return Err(format!("`{name}` is no optimizer pass; they are {known}"));
            };
            Ok(Passes(passes.0 | pass.map_or(0, |pass| 1 << pass as u8)))
        })
    }
}

macro_rules! settings {
    ($($(#[$doc:meta])* $name:ident = $default:expr,)*) => {
        /// The values in force.
        #[derive(Clone, Copy, Debug)]
        pub struct Settings {
            $($(#[$doc])* pub $name: i64,)*
            pub enable_opts: Passes,
        }

        impl Default for Settings {
            fn default() -> Settings {
                Settings { $($name: $default,)* enable_opts: Passes::ALL }
            }
        }

        impl Settings {
            const NAMES: &[&str] = &[$(stringify!($name)),*];

            fn number(&mut self, name: &str) -> Option<&mut i64> {
                match name {
                    $(stringify!($name) => Some(&mut self.$name),)*
                    _ => None,
                }
            }
        }
    };
}

settings! {
    /// Arrivals at a loop header before it is recorded. Never, if not positive.
    threshold = 1039,
    /// Calls of a portal before it is recorded from its entry. Never, if not positive.
    function_threshold = 1619,
    /// Failures of a guard before a bridge is recorded. Never, if negative.
    trace_eagerness = 40,
    /// Recorded ops before recording gives up.
    trace_limit = 6000,
    /// Whether portal calls are recorded through.
    inlining = 1,
    /// Calls of long or recursive guest functions that pay for one op of the traces which inline them,
    /// if they don't branch. They are inlined at once, if not positive.
    inline_threshold = 1000,
    /// Activations of one guest function that a trace may hold inside its first.
    max_unroll_recursion = 2,
    /// Bridges through one place of the guest program, before later ones meet there. Never, if negative.
    max_versions = 16,
    /// The JIT's own time, in percent of the rest of the run's. Unlimited, if negative.
    budget = 50,
    /// One in so many compilations fails, and as many turns throw code away. Never, if not positive.
    stress = 0,
    /// Crossings from one module to another before they are fused. Never, if not positive.
    fuse_threshold = 3000,
    /// The recordings that code may sit out unused before it is dropped. Any number, if not positive.
    loop_longevity = 1000,
    /// The modules that are kept. Beyond them, new code takes the place of the least used.
    max_modules = 10_000,
    /// Whether a host with a second thread compiles there.
    background = 1,
}

/// The parameters that count something, and give a negative number no meaning.
const COUNTS: [&str; 2] = ["trace_limit", "max_modules"];

/// RPython's parameters for machinery that Kindling does not have. Setting them changes nothing.
const WITHOUT_COUNTERPART: [&str; 10] = [
    "decay",
    "retrace_limit",
    "pureop_historylength",
    "max_retrace_guards",
    "max_unroll_loops",
    "disable_unrolling",
    "vec",
    "vec_all",
    "vec_cost",
    "vec_length",
];

/// A checked list of assignments, such as `threshold=3,enable_opts=rewrite:heap`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Params(Vec<(String, String)>);

impl Params {
    /// The settings, with these assignments made.
    pub fn over(&self, mut settings: Settings) -> Settings {
        for (name, value) in &self.0 {
            assign(&mut settings, name, value).expect("checked when it was parsed");
        }
        settings
    }
}

impl FromStr for Params {
    type Err = String;

    fn from_str(text: &str) -> Result<Params, String> {
        let mut assignments = Vec::new();
        for item in text.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            let (name, value) = match item {
                "off" | "default" => (item, ""),
                _ => item.split_once('=').ok_or(format!("`{item}` should read NAME=VALUE"))?,
            };
            let (name, value) = (name.trim(), value.trim());
            assign(&mut Settings::default(), name, value)?;
            assignments.push((name.to_owned(), value.to_owned()));
        }
        Ok(Params(assignments))
    }
}

fn assign(settings: &mut Settings, name: &str, value: &str) -> Result<(), String> {
    match name {
        "off" => (settings.threshold, settings.function_threshold) = (-1, -1),
        "default" => *settings = Settings::default(),
        "enable_opts" => settings.enable_opts = value.parse()?,
        _ => {
            let number = value.parse().map_err(|_| format!("`{name}` needs a whole number"));
            match settings.number(name) {
                Some(_) if COUNTS.contains(&name) && matches!(number, Ok(..0)) => {
                    return Err(format!("`{name}` can't be negative, and is {value}"));
                }
                // As in RPython, no guard then gets a bridge.
                Some(setting) if name == "trace_eagerness" && matches!(number, Ok(..0)) => {
                    *setting = i64::MAX
                }
                Some(setting) => *setting = number?,
                None if WITHOUT_COUNTERPART.contains(&name) => drop(number?),
                None => {
                    let known = Settings::NAMES.join(", ");
                    return Err(format!(
                        "`{name}` is no JIT parameter; they are {known}, enable_opts"
                    ));
                }
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `set_param_to_default` reads them there.
    #[test]
    fn the_library_has_the_same_defaults() {
        let library = include_str!("../../../lib/rpython/rlib/jit.py");
        let listed = |name: &&&str| library.contains(&format!("'{name}': "));
        let names: Vec<_> = Settings::NAMES.iter().filter(listed).collect();
        assert_eq!(names.len(), 7);
        for name in names {
            let default = *Settings::default().number(name).unwrap();
            assert!(library.contains(&format!("'{name}': {default},")), "{name}");
        }
    }
}
