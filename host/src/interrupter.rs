//! Stops a guest from another thread, wherever it is. Its loops have no polls, which would slow
//! them. So a signal moves its thread to an instruction that traps, and Wasmtime does the rest.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use wasmtime::Module;

/// A handle that stops a running program from another thread.
#[derive(Clone, Default)]
pub struct Interrupter(Arc<Mutex<GuestThread>>);

#[derive(Default)]
struct GuestThread {
    /// The program's thread, while the program runs.
    thread: Option<usize>,
    /// By the generation of the guest that has them.
    modules: BTreeMap<u32, Vec<Module>>,
}

thread_local! {
    /// The address of the instruction that the signal has taken this thread from.
    static LEFT_AT: Cell<Option<usize>> = const { Cell::new(None) };
}

impl Interrupter {
    /// Ends the run with [`exit::INTERRUPTED`](crate::exit::INTERRUPTED) if its thread is in the
    /// program's own code just now, so call it until the run has ended. It takes over `SIGURG`, and
    /// works on Linux and macOS.
    pub fn interrupt(&self) {
        let target = self.target();
        if let Some(thread) = target.thread {
            signal::send(thread, &target.modules.values().flatten().collect::<Vec<_>>());
        }
    }

    /// Makes a module's functions interruptible. Call it on the program's thread.
    pub(crate) fn cover(&self, generation: u32, module: &Module) {
        let mut target = self.target();
        target.thread = signal::this_thread();
        target.modules.entry(generation).or_default().push(module.clone());
    }

    pub(crate) fn uncover(&self, generation: u32) {
        self.target().modules.remove(&generation);
    }

    pub(crate) fn release(&self) {
        *self.target() = GuestThread::default();
    }

    /// The module and the offset at which the signal stopped the guest, if it caused the last trap.
    pub(crate) fn take_place(&self) -> Option<(Module, Option<u32>)> {
        let address = LEFT_AT.take()?;
        let target = self.target();
        let module =
            target.modules.values().flatten().find(|module| text(module).contains(&address))?;
        let before = module.address_map()?.take_while(|it| text(module).start + it.0 <= address);
        Some((module.clone(), before.filter_map(|(_, offset)| offset).last()))
    }

    fn target(&self) -> MutexGuard<'_, GuestThread> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn text(module: &Module) -> Range<usize> {
    let Range { start, end } = module.text().as_ptr_range();
    start.addr()..end.addr()
}

#[cfg(all(
    any(target_os = "linux", target_os = "macos"),
    any(target_arch = "x86_64", target_arch = "aarch64")
))]
mod signal {
    use std::ffi::c_void;
    use std::sync::OnceLock;

    use super::*;

    /// `(module (func unreachable))`, and the offset of that instruction.
    const TRAP: (&[u8], u32) =
        (b"\0asm\x01\0\0\0\x01\x04\x01\x60\0\0\x03\x02\x01\0\x0a\x05\x01\x03\0\0\x0b", 23);

    /// The trap's module, which is never unloaded, and its address.
    static DESTINATION: OnceLock<Option<(Module, usize)>> = OnceLock::new();
    /// The code that may be interrupted. Wasmtime's trampolines lie between these ranges.
    static FUNCTIONS: Mutex<Vec<Range<usize>>> = Mutex::new(Vec::new());

    pub fn this_thread() -> Option<usize> {
        // SAFETY: it has no preconditions.
        Some(unsafe { libc::pthread_self() } as usize)
    }

    pub fn send(thread: usize, modules: &[&Module]) {
        if DESTINATION.get_or_init(|| prepare(modules.first()?.engine())).is_none() {
            return;
        }
        let functions = modules.iter().flat_map(|module| {
            let start = text(module).start;
            module.functions().map(move |it| start + it.offset..start + it.offset + it.len)
        });
        let functions = functions.collect();
        *FUNCTIONS.lock().unwrap_or_else(PoisonError::into_inner) = functions;
        // SAFETY: the thread lives, since it can't release the target that the caller has locked.
        unsafe { libc::pthread_kill(thread as libc::pthread_t, libc::SIGURG) };
    }

    fn prepare(engine: &wasmtime::Engine) -> Option<(Module, usize)> {
        let module = Module::from_binary(engine, TRAP.0).ok()?;
        let (offset, _) = module.address_map()?.find(|&(_, offset)| offset == Some(TRAP.1))?;
        let address = text(&module).start + offset;
        // SAFETY: zeros are a valid action, and the handler has the type that `SA_SIGINFO` asks for.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = handle as *const () as usize;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART;
            libc::sigaction(libc::SIGURG, &action, std::ptr::null_mut());
        }
        Some((module, address))
    }

    /// A signal handler, so it must neither allocate nor wait for a lock.
    extern "C" fn handle(_: i32, _: *mut libc::siginfo_t, context: *mut c_void) {
        let (Some(Some((_, trap))), Ok(functions)) = (DESTINATION.get(), FUNCTIONS.try_lock())
        else {
            return;
        };
        // SAFETY: the kernel passes this thread's context, which nothing else refers to.
        let counter = unsafe { &mut *program_counter(context.cast()) };
        if functions.iter().any(|function| function.contains(counter)) {
            LEFT_AT.set(Some(std::mem::replace(counter, *trap)));
        }
    }

    unsafe fn program_counter(context: *mut libc::ucontext_t) -> *mut usize {
        // SAFETY: the caller passes a valid context.
        let registers = unsafe { &mut (*context).uc_mcontext };
        #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
        let counter = &raw mut registers.gregs[libc::REG_RIP as usize];
        #[cfg(all(target_os = "linux", target_arch = "aarch64"))]
        let counter = &raw mut registers.pc;
        #[cfg(all(target_os = "macos", target_arch = "x86_64"))]
        let counter = unsafe { &raw mut (**registers).__ss.__rip };
        #[cfg(all(target_os = "macos", target_arch = "aarch64"))]
        let counter = unsafe { &raw mut (**registers).__ss.__pc };
        counter.cast()
    }
}

#[cfg(not(all(
    any(target_os = "linux", target_os = "macos"),
    any(target_arch = "x86_64", target_arch = "aarch64")
)))]
mod signal {
    pub fn this_thread() -> Option<usize> {
        None
    }

    pub fn send(_thread: usize, _modules: &[&wasmtime::Module]) {}
}
