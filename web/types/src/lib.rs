//! The TypeScript declarations of the core's plain data. Each build of the package calls these
//! exports and writes their texts into `web/js/generated`, so **the types can't be stale**.
//!
//! It runs as Wasm in order to link the core that the package's build has compiled anyway. Native
//! builds never see `ts-rs`, whose features would make Cargo compile Wasmtime a second time.

use std::collections::BTreeMap;
use std::ffi::{CString, c_char};

use ts_rs::{Config, TS, TypeVisitor};

/// The declaration of each visited type and of all that it names, by name.
struct TypeScript {
    config: Config,
    texts: BTreeMap<String, String>,
}

impl TypeScript {
    fn new() -> TypeScript {
        TypeScript { config: Config::new().with_large_int("number"), texts: BTreeMap::new() }
    }

    /// The whole file, as a C string that is never freed.
    fn into_raw(self) -> *const c_char {
        let text = self.texts.into_values().collect::<Vec<_>>().join("\n");
        CString::new(text).expect("source has no zeros").into_raw()
    }
}

impl TypeVisitor for TypeScript {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only a derived type has a path, and a declaration.
        if T::output_path().is_some() && !self.texts.contains_key(&T::ident(&self.config)) {
            let text = format!("{}export {}", T::docs().unwrap_or_default(), T::decl(&self.config));
            let lines = text.lines().map(|line| line.trim_end().to_owned() + "\n");
            self.texts.insert(T::ident(&self.config), lines.collect());
            T::visit_dependencies(self);
        }
    }
}

/// The data that the API returns.
#[unsafe(no_mangle)]
extern "C" fn data_types() -> *const c_char {
    let mut types = TypeScript::new();
    types.visit::<kindling_core::CallGraphView>();
    types.visit::<kindling_core::CheckResult>();
    types.visit::<kindling_core::Event>();
    types.visit::<kindling_core::EventKind>();
    types.visit::<kindling_core::Gc>();
    types.visit::<kindling_core::Outcome>();
    types.visit::<kindling_core::Pipeline>();
    types.visit::<kindling_core::Place>();
    types.visit::<kindling_core::RunError>();
    types.visit::<kindling_core::Shader>();
    types.visit::<kindling_core::Watch>();
    types.into_raw()
}

/// The data in the calls of a `System`, and of the player.
#[unsafe(no_mangle)]
extern "C" fn system_types() -> *const c_char {
    let mut types = TypeScript::new();
    types.visit::<kindling_core::Change>();
    types.visit::<kindling_core::Identity>();
    types.visit::<kindling_core::interface::Interface>();
    types.visit::<kindling_core::OpenMode>();
    types.visit::<kindling_core::Subject>();
    // A status goes from JavaScript to Rust, and an inode may need all of its 64 bits.
    types.config = Config::new().with_large_int("number | bigint");
    types.visit::<kindling_core::Status>();
    types.into_raw()
}
