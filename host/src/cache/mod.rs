//! Spares a run the slow parts of a translation that an earlier run has done.
//!
//! There are three kinds of entry. A *program* is what the front end made of a target, with the digest
//! of each [input](inputs) that import time looked at. An *executable* is what the passes and the back
//! end made of such a program or of a built file, and *code* is what Cranelift made of a module: each
//! stands under the digest of what it was made of. **A run does the same with or without the cache**: import time
//! that has an effect or reads a clock is never kept, and an entry that can't be used is a miss.

mod inputs;
mod store;

use std::cell::{Cell, RefCell};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use etcetera::BaseStrategy;
use kindling_core::{Lowered, Options, Progress, Target, Variant};
use wasmtime::Module;

use crate::system::{Access, platform, write_all};
use inputs::Record;
use store::{Digest, Store, digest};

/// Work that was done sooner than this is not worth a file.
const WORTH_KEEPING: Duration = Duration::from_millis(50);

/// A folder of translations, which any number of processes may share.
///
/// It holds machine code, so it is used only while the process's user owns it and nobody else can
/// write to it.
#[derive(Clone, Debug)]
pub struct Cache {
    /// It is made when something is first kept.
    pub folder: PathBuf,
    /// Beyond this many bytes, the entries that were used longest ago are removed.
    pub max_bytes: u64,
}

impl Cache {
    /// A cache of up to 256 MB.
    pub fn new(folder: impl Into<PathBuf>) -> Cache {
        Cache { folder: folder.into(), max_bytes: 256 << 20 }
    }

    /// The one in the user's cache directory, if the user has a home.
    pub fn of_user() -> Option<Cache> {
        Some(Cache::new(etcetera::choose_base_strategy().ok()?.cache_dir().join("kindling")))
    }

    pub(crate) fn for_run(&self, target: &Target, options: &Options) -> Option<CachedRun> {
        let executable = std::env::current_exe().ok()?;
        let metadata = executable.metadata().ok()?;
        let build = format!("{:?}", (executable, metadata.len(), metadata.modified().ok()?));
        let folder = std::env::current_dir().ok()?;
        let roots = std::env::var_os("PYTHONPATH");
        let setting = (target, options.max_memory, folder, roots, platform::inherited());
        // The coach needs the types, which a lowered program has lost.
        let record = (!options.watch.findings).then(Record::default);
        Some(CachedRun {
            store: Store::new(self.clone()),
            program_key: digest(&[b"program", build.as_bytes(), format!("{setting:?}").as_bytes()]),
            build,
            started: Instant::now(),
            record: RefCell::new(record),
            lowered: RefCell::default(),
            was_recalled: Cell::default(),
        })
    }
}

/// One run's use of the cache.
pub struct CachedRun {
    store: Store,
    /// Tells this build of Kindling from every other.
    build: String,
    program_key: Digest,
    started: Instant,
    /// What import time has done, for as long as that may be kept.
    record: RefCell<Option<Record>>,
    lowered: RefCell<Option<Lowered>>,
    /// Whether the program has come from the cache, and so was worth keeping.
    was_recalled: Cell<bool>,
}

impl CachedRun {
    /// Finds the program, repeats what its import printed, and tells of the files that it read.
    pub fn recall(&self, tell: impl Fn(Access)) -> Option<Lowered> {
        self.record.borrow().as_ref()?;
        let mut parts = self.store.load(&self.program_key)?.into_iter();
        let record: Record = serde_json::from_slice(&parts.next()?).ok()?;
        let file = parts.next().filter(|_| record.is_current())?;
        self.record.take();
        self.was_recalled.set(true);
        record.accesses().for_each(&tell);
        tell(Access::Stderr(&record.stderr));
        // A closed stderr stops no translation.
        let _ = write_all(&platform::borrow(2), &record.stderr);
        Some(Lowered { file, texts: parts.collect() })
    }

    pub fn access(&self, access: Access) {
        // Once the program is lowered, it is the run that reads the clock.
        if matches!(access, Access::Volatile) && self.lowered.borrow().is_some() {
            return;
        }
        self.record.borrow_mut().take_if(|record| !record.add(access));
    }

    pub fn progress(&self, progress: Progress) {
        match progress {
            Progress::Lowered(encode) if self.is_slow() && self.record.borrow().is_some() => {
                self.lowered.replace(Some(encode()));
            }
            Progress::Started { .. } => _ = self.keep_program(),
            _ => {}
        }
    }

    fn keep_program(&self) -> Option<()> {
        let (record, lowered) = (self.record.take()?, self.lowered.take()?);
        // A file may have been saved between its digest and its being read.
        let record = serde_json::to_vec(&record).ok().filter(|_| record.is_current())?;
        let parts = [&record, &lowered.file].into_iter().chain(&lowered.texts);
        self.store.save(&self.program_key, &parts.map(Vec::as_slice).collect::<Vec<_>>()).ok()
    }

    pub fn keep_executable(&self, file: &[u8], variant: Variant, encode: &dyn Fn() -> Vec<u8>) {
        if self.was_recalled.get() || self.is_slow() {
            // A cache that can't be written only makes the next run slower.
            let _ = self.store.save(&self.executable_key(file, variant), &[&encode()]);
        }
    }

    pub fn recall_executable(&self, file: &[u8], variant: Variant) -> Option<Vec<u8>> {
        self.store.load(&self.executable_key(file, variant))?.pop()
    }

    fn executable_key(&self, file: &[u8], variant: Variant) -> Digest {
        digest(&[b"executable", self.build.as_bytes(), format!("{variant:?}").as_bytes(), file])
    }

    pub fn compile(&self, engine: &wasmtime::Engine, wasm: &[u8]) -> wasmtime::Result<Module> {
        let key = digest(&[
            b"code",
            self.build.as_bytes(),
            &crate::room::guest_memory().to_le_bytes(),
            wasm,
        ]);
        if let Some([code]) = self.store.load(&key).as_deref()
            // SAFETY: the entry's digest shows that these are the bytes that `serialize` gave below.
            // Wasmtime itself refuses those of another version, configuration or processor.
            && let Ok(module) = unsafe { Module::deserialize(engine, code) }
        {
            return Ok(module);
        }
        let module = Module::from_binary(engine, wasm)?;
        if self.is_slow()
            && let Ok(code) = module.serialize()
        {
            // A cache that can't be written only makes the next run slower.
            let _ = self.store.save(&key, &[&code]);
        }
        Ok(module)
    }

    fn is_slow(&self) -> bool {
        self.started.elapsed() >= WORTH_KEEPING
    }
}
