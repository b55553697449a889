//! What a host lends to run WebAssembly.

use kindling_abi::link::CodePlace;
use kindling_ir::{Fault, Origin, Storage};

/// Why a run ends before its entry point returns. It unwinds guest and Rust frames alike.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    Exit(i32),
    Fault {
        fault: Fault,
        origin: Origin,
    },
    /// A fatal error that is no failed check.
    Fatal {
        message: String,
        origin: Option<Origin>,
    },
    Timeout,
    /// The engine trapped or refused a module.
    Engine(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Export {
    /// [`kindling_abi::link::START`], which sets up the heap and takes no argument.
    Start,
    /// [`kindling_abi::link::INVOKE`], which calls the function whose handle it is given.
    Invoke,
}

/// A trace module that the engine was asked to compile. They are installed in that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ticket(pub u32);

/// The guest's frames, innermost first.
#[derive(Default)]
pub struct CallStack {
    pub places: Vec<CodePlace>,
    /// Whether there are more than the engine has listed.
    pub is_cut: bool,
}

impl CallStack {
    /// How many frames an engine should list at most.
    pub const LIMIT: usize = 10_000;
}

/// The guest's one import. It is entered again while it runs, whenever it calls the guest.
pub trait Host {
    fn serve(&self, engine: &mut dyn Engine, service: u32, args: [u64; 4]) -> Result<u64, Stop>;
}

/// Runs some work, and says whether it has ended with no panic. If not, destructors may not have run.
pub type Isolate = fn(&mut dyn FnMut()) -> bool;

/// An instance of the program module. Addresses given to it lie within the guest's memory.
pub trait Engine {
    fn read(&mut self, address: u32, into: &mut [u8]);
    fn write(&mut self, address: u32, bytes: &[u8]);
    /// Moves bytes within the guest's memory. The ranges may overlap.
    fn copy(&mut self, to: u32, from: u32, bytes: u32);

    fn load(&mut self, address: u32, storage: Storage) -> u64 {
        let mut bytes = [0; 8];
        self.read(address, &mut bytes[..storage.size() as usize]);
        storage.extend(u64::from_le_bytes(bytes))
    }

    fn store(&mut self, address: u32, storage: Storage, bits: u64) {
        self.write(address, &bits.to_le_bytes()[..storage.size() as usize]);
    }

    /// Runs guest code. A [`Stop`] from a service that it calls comes back here.
    fn call(&mut self, export: Export, argument: u64) -> Result<u64, Stop>;

    /// Where the guest was when a call last failed, if the engine can tell.
    fn take_stack(&mut self) -> CallStack {
        CallStack::default()
    }

    /// Where the guest is now, while it asks for a service. It may list no more frames than `limit`.
    fn call_stack(&mut self, _limit: usize) -> CallStack {
        CallStack::default()
    }

    /// Whether so many more bytes of the stack can be used at this depth, if it can find that out.
    fn has_stack(&mut self, _bytes: u32) -> bool {
        false
    }

    /// Whether a profiler reads the names of functions, which should then say where in the guest
    /// program a trace is.
    fn is_profiled(&self) -> bool {
        false
    }

    /// How a panic is caught on this host.
    fn isolation(&self) -> Isolate {
        |work| std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).is_ok()
    }

    /// Starts to compile a trace module, on another thread if the engine has one and `background`
    /// allows it.
    fn compile(&mut self, module: Vec<u8>, background: bool) -> Ticket;
    /// Whether [`Engine::install`] would not have to wait.
    fn is_compiled(&mut self, ticket: Ticket) -> bool;
    /// Instantiates a compiled module with the program's exports, and puts its
    /// [`ENTRY`](kindling_abi::link::ENTRY) into a slot of the program's table: one that was freed,
    /// or else a new one at the end. Gives that slot.
    fn install(&mut self, ticket: Ticket, freed: Option<u32>) -> Result<u32, Stop>;
    /// The module in a slot has no frame on the stack, and will not be called again.
    fn free(&mut self, slot: u32);
    /// Gives the freed modules' memory back, if the engine does that only for many at a time.
    fn reclaim(&mut self) -> Result<(), Stop> {
        Ok(())
    }
}
