//! The cache's folder: a file for each entry, named by its key.
//!
//! A file holds a digest of its key and the rest, then parts that each start with their length. Keys
//! include the build of Kindling, so no release reads another's files and they need no version. A
//! file gets its name only once it is whole, so writers need no lock.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use sha2::{Digest as _, Sha256};

use super::Cache;
use crate::system::platform::is_private;

pub type Digest = [u8; 32];

/// Only files that end so are ever removed.
const EXTENSION: &str = "kindling-cache";

pub fn digest(parts: &[&[u8]]) -> Digest {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hasher.finalize().into()
}

pub struct Store(Cache);

impl Store {
    pub fn new(cache: Cache) -> Store {
        Store(cache)
    }

    fn path(&self, key: &Digest) -> PathBuf {
        let name: String = key.iter().map(|byte| format!("{byte:02x}")).collect();
        self.0.folder.join(name).with_extension(EXTENSION)
    }

    fn check_folder(&self) -> io::Result<()> {
        let is_trusted = is_private(&self.0.folder.metadata()?);
        if is_trusted { Ok(()) } else { Err(io::ErrorKind::PermissionDenied.into()) }
    }

    pub fn load(&self, key: &Digest) -> Option<Vec<Vec<u8>>> {
        let (path, mut bytes) = (self.path(key), Vec::new());
        self.check_folder().ok()?;
        // Whoever can write to a folder above may have swapped this one since.
        let file =
            File::open(&path).ok().filter(|it| it.metadata().is_ok_and(|it| is_private(&it)));
        file?.read_to_end(&mut bytes).ok()?;
        let (_, mut rest) =
            bytes.split_first_chunk().filter(|(seal, rest)| **seal == digest(&[key, rest]))?;
        let mut parts = Vec::new();
        while let Some((length, after)) = rest.split_first_chunk() {
            let (part, after) = after.split_at_checked(u64::from_le_bytes(*length) as usize)?;
            parts.push(part.to_vec());
            rest = after;
        }
        // A cache that is only readable still serves.
        let _ = File::options().write(true).open(path).map(|it| it.set_modified(SystemTime::now()));
        Some(parts)
    }

    pub fn save(&self, key: &Digest, parts: &[&[u8]]) -> io::Result<()> {
        let mut body = Vec::new();
        for part in parts {
            body.extend((part.len() as u64).to_le_bytes());
            body.extend_from_slice(part);
        }
        if body.len() as u64 > self.0.max_bytes / 2 {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let mut folder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(&self.0.folder)?;
        self.check_folder()?;

        let mut draft =
            tempfile::NamedTempFile::with_suffix_in(format!(".{EXTENSION}"), &self.0.folder)?;
        draft.write_all(&[&digest(&[key, &body])[..], &body].concat())?;
        draft.persist(self.path(key))?;
        self.trim()
    }

    /// Also removes, in their turn, the drafts of processes that were killed.
    fn trim(&self) -> io::Result<()> {
        let paths = fs::read_dir(&self.0.folder)?.filter_map(|entry| Some(entry.ok()?.path()));
        let mut files: Vec<_> = paths
            .filter(|path| path.extension().is_some_and(|extension| extension == EXTENSION))
            .filter_map(|path| {
                let metadata = path.metadata().ok()?;
                Some((metadata.modified().ok()?, metadata.len(), path))
            })
            .collect();
        files.sort();
        let mut total = 0;
        for (_, size, path) in files.into_iter().rev() {
            total += size;
            if total > self.0.max_bytes {
                // Another process may have been quicker.
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn no_damage_goes_unnoticed() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::new(Cache::new(folder.path()));
        store.save(&[1; 32], &[b"one", b"", b"three"]).unwrap();
        assert_eq!(store.load(&[1; 32]).unwrap(), [&b"one"[..], b"", b"three"]);

        let path = store.path(&[1; 32]);
        fs::copy(&path, store.path(&[2; 32])).unwrap();
        assert_eq!(store.load(&[2; 32]), None);
        let whole = fs::read(&path).unwrap();
        for at in 0..whole.len() {
            let mut flipped = whole.clone();
            flipped[at] ^= 1;
            for damaged in [&flipped, &whole[..at]] {
                fs::write(&path, damaged).unwrap();
                assert_eq!(store.load(&[1; 32]), None, "at byte {at}");
            }
        }
    }

    #[test]
    fn the_entry_that_was_used_longest_ago_goes_first() {
        let folder = tempfile::tempdir().unwrap();
        let other = folder.path().join("notes.txt");
        fs::write(&other, [0; 5000]).unwrap();
        let store = Store::new(Cache { folder: folder.path().into(), max_bytes: 3500 });
        for key in 1..=3 {
            store.save(&[key; 32], &[&[0; 1000]]).unwrap();
            let file = File::options().write(true).open(store.path(&[key; 32])).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(key.into())).unwrap();
        }
        store.load(&[1; 32]).unwrap();
        store.save(&[4; 32], &[&[0; 1000]]).unwrap();
        let kept = [1, 2, 3, 4].map(|key| store.path(&[key; 32]).exists());
        assert_eq!(kept, [true, false, true, true]);
        assert!(other.exists());
    }
}
