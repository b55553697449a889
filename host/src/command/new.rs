//! `kindling new`: a folder with a small working interpreter to start from.

use std::fs;
use std::path::Path;

use crate::outputs::Draft;
use crate::{CommandResult, terminal};

const FILES: [(&str, &str); 5] = [
    ("README.md", include_str!("starter/README.md")),
    ("compiler.py", include_str!("starter/compiler.py")),
    ("interpreter.py", include_str!("starter/interpreter.py")),
    ("primes.tiny", include_str!("starter/primes.tiny")),
    ("target.py", include_str!("starter/target.py")),
];

pub fn new(folder: &Path) -> CommandResult {
    let paths = FILES.map(|(name, _)| folder.join(name));
    if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(format!("`{}` already exists; choose another folder", taken.display()));
    }
    let complain = |error| format!("can't write into `{}`: {error}", folder.display());
    fs::create_dir_all(folder).map_err(complain)?;
    let drafts = paths.iter().zip(FILES).map(|(path, (_, text))| Draft::of(path, text.as_bytes()));
    let drafts: Vec<_> = drafts.collect::<Result<_, _>>().map_err(complain)?;
    drafts.into_iter().try_for_each(Draft::commit).map_err(complain)?;
    let next = "kindling run target.py primes.tiny";
    let folder = folder.display();
    terminal::news(
        "Created",
        &format!("an interpreter in `{folder}`. There, try:\n\n    {next}\n"),
    );
    Ok(0)
}
