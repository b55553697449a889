//! The player: runs a finished program for `web/js/player`, which is its only caller.
//!
//! In come a program module, the tables of its [base part](kindling_vm::Parts), and the JavaScript
//! objects that stand for the system, the engine and the host. **It has no toolchain, and reaches the JIT
//! only through [`late_jit::make`]**, where `web/bindgen` cuts that off into a file of its own.

mod late_jit;
mod text;
mod values;

use std::cell::RefCell;
use std::rc::Rc;

use kindling_jit::{JitPort, Standby};
use kindling_system::System;
use kindling_system::process::Process;
use kindling_vm::{
    CallError, Caller, Ending, Executable, Externs, HostFailure, InstanceState, Invocation,
    LazyExecutable, RawHandle, RawValue, Setup, Summary, cause, start_deadline,
};
use kindling_web_host::{GuestHandle, JsEngine, JsSystem, SetupRequest, WebSystem, to_js};
use wasm_bindgen::prelude::*;

#[global_allocator]
static ALLOCATOR: kindling_web_host::Allocator<{ 1 << 20 }> = kindling_web_host::Allocator;

#[wasm_bindgen]
extern "C" {
    /// Its methods never throw.
    #[derive(Clone)]
    #[wasm_bindgen(typescript_type = "PlayerHost")]
    pub type JsHost;

    /// Takes the arguments, and gives the result. If it says that it has failed, it has given a
    /// message and a traceback.
    #[wasm_bindgen(method, js_name = callImport)]
    fn call_import(this: &JsHost, index: usize) -> bool;
    /// Links the JIT's code and gives its part of the program; or `true` if that may come later.
    #[wasm_bindgen(method, js_name = fetchJit)]
    fn fetch_jit(this: &JsHost) -> JsValue;
}

struct Imports(JsHost);

impl Externs for Imports {
    fn call(&self, _: Caller, index: usize, args: Vec<RawValue>) -> Result<RawValue, HostFailure> {
        args.into_iter().rev().for_each(values::push);
        if self.0.call_import(index) {
            return Ok(values::pop());
        }
        let [traceback, message] = [values::pop_text(), values::pop_text()];
        Err(HostFailure { message, traceback })
    }
}

/// One VM. An import may call its methods while one of them is under way.
#[wasm_bindgen]
pub struct Player {
    state: Rc<InstanceState>,
    guest: GuestHandle,
    system: Rc<WebSystem>,
}

fn failure(message: String) -> JsValue {
    js_sys::Error::new(&message).into()
}

#[wasm_bindgen]
impl Player {
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "WebAssembly.Module")] module: JsValue,
        tables: Vec<u8>,
        settings: JsValue,
        stack_size: u32,
        system: JsSystem,
        engine: JsEngine,
        host: JsHost,
    ) -> Result<Player, JsValue> {
        let stack_budget = kindling_web_host::stack_budget(stack_size);
        let setup = Setup { stack_budget, ..SetupRequest::read(settings)? };
        let summary = Summary::from_base(&tables).map_err(|why| failure(why.to_string()))?;
        let read = move || Rc::new(Executable::from_base(&tables).expect("this build wrote them"));
        let executable = Rc::new(LazyExecutable::new(Box::new(read)));
        let system = Rc::new(WebSystem::new(system));
        let standby = |params| -> Rc<dyn JitPort> {
            let fetch = late_jit::fetch(executable.clone(), system.clone(), host.clone());
            Rc::new(Standby::new(params, summary.resumes.clone(), fetch))
        };
        let jit = setup.jit.params().map(standby);
        let process = Rc::new(RefCell::new(Process::new(system.clone())));
        let imports: Box<dyn Externs> = Box::new(Imports(host));
        let started = InstanceState::new(summary, executable, process, setup, jit, Some(imports))
            .map(Rc::new)
            .and_then(|state| Ok((GuestHandle::new(&engine, &module, state.clone())?, state)));
        let (mut guest, state) = started.map_err(|stop| failure(cause(&stop, None)))?;
        state.prepare(&mut guest);
        Ok(Player { state, guest, system })
    }

    #[wasm_bindgen(js_name = declarations, unchecked_return_type = "Interface")]
    pub fn interface(&self) -> JsValue {
        to_js(self.state.interface())
    }

    /// Says which externs are not among these names, if any.
    #[wasm_bindgen(js_name = missingImports)]
    pub fn missing_imports(&self, names: Vec<String>) -> Option<String> {
        self.state.interface().check_imports(|name| names.iter().any(|it| it == name)).err()
    }

    fn with_caller<T>(&self, work: impl FnOnce(&mut Caller) -> T) -> T {
        work(&mut Caller::new(&self.state, &mut self.guest.clone()))
    }

    /// Says whether the heap is set up. If not, it has left the parts of an error.
    pub fn start(&self) -> bool {
        self.with_caller(|caller| caller.start()).map_err(leave_error).is_ok()
    }

    #[wasm_bindgen(js_name = setTimeout)]
    pub fn set_timeout(&self, seconds: Option<f64>) {
        self.with_caller(|caller| caller.set_timeout(seconds));
    }

    /// Takes so many values as arguments, and says whether it has left a result or the parts of an error.
    pub fn call(&self, index: usize, count: usize) -> bool {
        let result = self.with_caller(|caller| caller.call(index, values::pop_many(count)));
        result.map(values::push).map_err(leave_error).is_ok()
    }

    pub fn release(&self, class: u32, place: u32) {
        self.with_caller(|caller| caller.release(RawHandle::new(class, place)));
    }

    /// Takes so many strings as `argv`. Gives the exit status, and leaves where it was interrupted.
    pub fn run(&self, count: usize, timeout: Option<f64>) -> i32 {
        let argv = values::pop_many(count).into_iter().map(values::bytes_of).collect();
        let deadline_ms = start_deadline(&*self.system, timeout);
        let invocation = Invocation { argv, deadline_ms, timeout };
        let (status, place) =
            self.state.conclude(self.state.run_main(&mut self.guest.clone(), invocation));
        self.system.flush();
        values::push(RawValue::Text(place.into()));
        status
    }

    #[wasm_bindgen(js_name = isAlive)]
    pub fn is_alive(&self) -> bool {
        self.state.end().is_none()
    }

    #[wasm_bindgen(js_name = finishOutput)]
    pub fn finish_output(&self) {
        // Output in memory is never lost.
        let _ = self.state.finish_output();
    }

    #[wasm_bindgen(unchecked_return_type = "[Record<string, number>, Record<string, number>]")]
    pub fn stats(&self) -> Vec<JsValue> {
        vec![to_js(&self.state.jit_stats()), to_js(&self.state.gc_stats(&mut self.guest.clone()))]
    }
}

/// Leaves a kind, a message, a traceback and an exception's class, to be taken in that order.
fn leave_error(error: CallError) {
    let (kind, class) = match &error {
        CallError::Misfit(_) => ("misfit", ""),
        CallError::Raised { class, .. } => ("exception", &**class),
        CallError::Stopped(Ending::TimedOut(_)) => ("timeout", ""),
        CallError::Stopped(Ending::Interrupted(_)) => ("interrupted", ""),
        CallError::Stopped(Ending::Exited(_)) => ("exit", ""),
        CallError::Stopped(_) => ("fatal", ""),
        CallError::Dead(_) => ("dead", ""),
    };
    for text in [class, error.details().map_or("", |it| &it.traceback), &error.message(), kind] {
        values::push(RawValue::Text(text.into()));
    }
}
