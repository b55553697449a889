//! Puts the files into their folder. **None takes the place of a file that the user has written**, and
//! a failure leaves those of an earlier build whole.

use kindling_system::{Errno, OpenMode, System};

use super::MARK;

const MARK_WITHIN: usize = 200;

pub fn replace_all(
    folder: &str,
    files: &[(&str, Vec<u8>)],
    system: &dyn System,
) -> Result<(), String> {
    let complaint = |errno: Errno| format!("can't write into `{folder}`: {errno}");
    let path = |name: &str| format!("{folder}/{name}");
    let draft = |name: &str| path(&format!(".kindling-draft-{name}"));
    make_folder(folder, system).map_err(complaint)?;
    for (name, _) in files {
        match system.read_file(&path(name)) {
            Ok(old)
                if !String::from_utf8_lossy(&old[..old.len().min(MARK_WITHIN)]).contains(MARK) =>
            {
                return Err(format!(
                    "`{}` is not of an earlier build; write to another folder",
                    path(name)
                ));
            }
            Err(errno) if errno != Errno::NOT_FOUND => return Err(complaint(errno)),
            _ => {}
        }
    }
    let written = files.iter().try_for_each(|(name, bytes)| write(&draft(name), bytes, system));
    let commit = |()| files.iter().try_for_each(|(it, _)| system.rename(&draft(it), &path(it)));
    written.and_then(commit).map_err(|errno| {
        // The failure that led here is the one to report.
        files.iter().for_each(|(name, _)| _ = system.remove_file(&draft(name)));
        complaint(errno)
    })
}

fn make_folder(folder: &str, system: &dyn System) -> Result<(), Errno> {
    match system.metadata(folder) {
        Ok(found) => found.is_directory.then_some(()).ok_or(Errno::NOT_A_DIRECTORY),
        Err(_) => {
            let parent =
                folder.trim_end_matches('/').rsplit_once('/').filter(|it| !it.0.is_empty());
            parent.map_or(Ok(()), |(parent, _)| make_folder(parent, system))?;
            system.create_directory(folder)
        }
    }
}

fn write(path: &str, bytes: &[u8], system: &dyn System) -> Result<(), Errno> {
    let mode = OpenMode { write: true, create: true, truncate: true, ..OpenMode::default() };
    let descriptor = system.open(path, mode)?;
    system.write(descriptor, bytes).and(system.close(descriptor))
}
