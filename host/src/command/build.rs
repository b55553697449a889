//! `kindling build`: translates a program ahead of time.

use std::path::Path;
use std::sync::Arc;

use kindling::command_line::BuildArgs;
use kindling::{NativeSystem, Options, Standalone, Target};

use crate::outputs::{Output, OutputKind};
use crate::supervisor::Supervisor;
use crate::{CommandResult, print_reports, target_of};

/// Each file of the web player with its name, as `build.rs` lists them.
static PLAYER: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/player.rs"));

pub fn build(args: BuildArgs, supervisor: &Arc<Supervisor>) -> CommandResult {
    let BuildArgs { output: name, web, executable, max_memory, timeout, imports, target } = args;
    let target = target_of(imports, target)?;
    if web && PLAYER.is_empty() {
        return Err("this command was built without `--web`; the npm package's has it".into());
    }
    let kind = if executable { OutputKind::Executable } else { OutputKind::Program };
    let output = (!web).then(|| Output::new(&name, kind, &[target.main.as_ref()]).map(Arc::new));
    let output = output.transpose()?;
    output.iter().for_each(|output| supervisor.guard(output.clone()));
    let options = Options { max_memory, timeout, ..Options::default() };
    supervisor.enforce_timeout(timeout);
    let built = supervisor.session(None).build(&target, &options);
    supervisor.finish(None)?;
    supervisor.signals.give_way();
    print_reports(&built.diagnostics);
    match (built.file, output) {
        (Err(status), _) => return Ok(status),
        (Ok(file), None) => write_folder(&name, &file, &target)?,
        (Ok(file), Some(output)) if executable => {
            let whole = Standalone::new(&file)?.to_executable();
            output.write(&whole.map_err(|error| format!("can't copy this command: {error}"))?)?;
        }
        (Ok(file), Some(output)) => output.write(&file)?,
    }
    Ok(0)
}

fn write_folder(folder: &Path, built: &[u8], target: &Target) -> Result<(), String> {
    let folder = kindling_core::names::to_text(folder.as_os_str().as_encoded_bytes());
    let player = |name: &str| PLAYER.iter().find(|file| file.0 == name).map(|file| file.1.to_vec());
    kindling_core::write_web_folder(&folder, built, &target.main, &player, &NativeSystem::default())
}
