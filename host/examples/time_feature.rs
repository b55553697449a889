//! `time_feature FEATURE FILE STAGE` prints the milliseconds of one call of the library, for
//! `npm run bench:features`.

use std::time::Instant;

use kindling::{Dump, Options, Target, Watch};

#[global_allocator]
static ALLOCATOR: kindling::Allocator = kindling::Allocator;

fn succeeds(feature: &str, target: &Target, stage: &str) -> bool {
    let plain = Options::default();
    match feature {
        "check" => kindling::check(target).is_empty(),
        "build" => kindling::build(target, &plain).file.is_ok(),
        "dump" => kindling::dump(target, &Dump { stage: stage.into(), ..Dump::default() }).is_ok(),
        "run" => kindling::run(target, &plain, None).exit_code == 0,
        "explain" => {
            let watch = Watch { findings: true, profile: true, ..Watch::default() };
            kindling::run(target, &Options { watch, ..plain }, None).exit_code == 0
        }
        "shader" => kindling::with_shader(target, &plain, |_| ()).is_ok(),
        _ => false,
    }
}

fn main() -> Result<(), String> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [feature, file, stage] = &args[..] else {
        return Err("usage: time_feature FEATURE FILE STAGE".into());
    };
    let started = Instant::now();
    if !succeeds(feature, &Target::new(file.as_str()), stage) {
        return Err(format!("{feature} has failed"));
    }
    eprintln!("{}", started.elapsed().as_secs_f64() * 1000.0);
    Ok(())
}
