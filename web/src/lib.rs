//! Kindling's core behind wasm-bindgen. The typed API in `web/js` is its only caller.
//!
//! In come a request and the JavaScript objects that stand for the system and the engine; out goes
//! plain data. **No JavaScript exception unwinds through Rust**: an import that can throw is
//! declared with `catch`, or catches for itself. An instance serves one request and is dropped.

mod allocator;
mod engine;
mod heap;
mod shader;
mod system;
mod window;

use std::rc::Rc;

use engine::{JsEngine, WebRuntime};
use kindling_core::{Dump, DumpError, Event, Options, Target, Watch};
use serde::{Deserialize, Serialize};
use system::{JsSystem, WebSystem};
use wasm_bindgen::prelude::*;

#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TargetRequest {
    main: String,
    path: Vec<String>,
    target_args: Vec<String>,
    gc: Option<String>,
    color: bool,
    /// The bytes that are free on the engine's stack.
    stack_size: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RunRequest {
    args: Vec<String>,
    jit: Option<String>,
    max_memory: Option<String>,
    timeout: Option<f64>,
    gc_stress: Option<u32>,
    watch: Watch,
}

impl RunRequest {
    fn options(request: JsValue) -> Result<Options, JsValue> {
        let request: RunRequest = from_js(request)?;
        let max_memory = request.max_memory.as_deref().map(kindling_core::parse_size);
        let jit = request.jit.as_deref().map(str::parse);
        Ok(Options {
            args: request.args.iter().map(|arg| kindling_core::names::to_bytes(arg)).collect(),
            jit: jit.transpose().map_err(usage_error)?.unwrap_or_default(),
            max_memory: max_memory.transpose().map_err(usage_error)?,
            timeout: request.timeout,
            gc_stress: request.gc_stress.unwrap_or(0),
            watch: request.watch,
        })
    }
}

#[derive(Deserialize)]
struct DumpRequest {
    stage: String,
    function: Option<String>,
    format: String,
}

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

/// One request, with all that the host lends to serve it.
#[wasm_bindgen]
pub struct Session {
    target: Target,
    system: Rc<WebSystem>,
    runtime: WebRuntime,
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new(request: JsValue, system: JsSystem, engine: JsEngine) -> Result<Session, JsValue> {
        let TargetRequest { main, path, target_args, gc, color, stack_size } = from_js(request)?;
        let gc = gc.as_deref().map(str::parse).transpose().map_err(usage_error)?;
        Ok(Session {
            target: Target { main, path, target_args, gc, color },
            system: Rc::new(WebSystem::new(system)),
            runtime: WebRuntime { engine, stack_size },
        })
    }

    #[wasm_bindgen(unchecked_return_type = "api.Outcome")]
    pub fn run(
        &self,
        request: JsValue,
        built: Option<Vec<u8>>,
        #[wasm_bindgen(unchecked_optional_param_type = "(event: api.JitEvent) => void")]
        log: Option<js_sys::Function>,
    ) -> Result<JsValue, JsValue> {
        let options = RunRequest::options(request)?;
        let log = log.map(|log| -> Box<dyn Fn(Event)> {
            Box::new(move |event| drop(log.call1(&JsValue::NULL, &to_js(&event))))
        });
        let (target, system) = (&self.target, self.system.clone());
        Ok(to_js(&kindling_core::run_built(built, target, &options, system, &self.runtime, log)))
    }

    /// Gives the file or an exit status, and the diagnostics.
    #[wasm_bindgen(unchecked_return_type = "[Uint8Array<ArrayBuffer> | number, api.Diagnostic[]]")]
    pub fn build(&self, request: JsValue) -> Result<Vec<JsValue>, JsValue> {
        let (options, system) = (RunRequest::options(request)?, self.system.clone());
        let built = kindling_core::build(&self.target, &options, system, &self.runtime);
        let bytes = |file: Vec<u8>| js_sys::Uint8Array::from(&file[..]).into();
        Ok(vec![built.file.map_or_else(JsValue::from, bytes), to_js(&built.diagnostics)])
    }

    #[wasm_bindgen(unchecked_return_type = "api.Diagnostic[]")]
    pub fn check(&self) -> JsValue {
        to_js(&kindling_core::check(&self.target, self.system.clone(), &self.runtime))
    }

    #[wasm_bindgen(js_name = checkTypes, unchecked_return_type = "api.CheckResult")]
    pub fn check_types(&self) -> JsValue {
        to_js(&kindling_core::check_types(&self.target, self.system.clone(), &self.runtime))
    }

    #[wasm_bindgen(unchecked_return_type = "api.Pipeline")]
    pub fn pipeline(&self, function: &str, with_jit: bool) -> Result<JsValue, JsValue> {
        let (target, system) = (&self.target, self.system.clone());
        let pipeline = kindling_core::pipeline(target, function, with_jit, system, &self.runtime);
        pipeline.map(|pipeline| to_js(&pipeline)).map_err(usage_error)
    }

    #[wasm_bindgen(js_name = callGraph, unchecked_return_type = "api.CallGraph")]
    pub fn call_graph(&self) -> JsValue {
        to_js(&kindling_core::call_graph(&self.target, self.system.clone(), &self.runtime))
    }

    /// Gives the text, or the diagnostics of a program that does not get as far.
    #[wasm_bindgen(unchecked_return_type = "string | api.Diagnostic[]")]
    pub fn dump(&self, request: JsValue) -> Result<JsValue, JsValue> {
        let DumpRequest { stage, function, format } = from_js(request)?;
        let dump = Dump { stage, function, format: format.parse().map_err(usage_error)? };
        match kindling_core::dump(&self.target, &dump, self.system.clone(), &self.runtime) {
            Ok(text) => Ok(text.into()),
            Err(DumpError::Refused(reports)) => Ok(to_js(&reports)),
            Err(DumpError::Usage(message)) => Err(usage_error(message)),
        }
    }
}

#[wasm_bindgen(unchecked_return_type = "string[]")]
pub fn stages() -> JsValue {
    to_js(&kindling_core::stages())
}

/// Why a built file can't be run, if it can't.
#[wasm_bindgen]
pub fn refusal(file: &[u8]) -> Option<String> {
    kindling_core::check_built(file).err()
}

fn usage_error(message: String) -> JsValue {
    js_sys::TypeError::new(&message).into()
}

fn from_js<T: serde::de::DeserializeOwned>(value: JsValue) -> Result<T, JsValue> {
    serde_wasm_bindgen::from_value(value).map_err(|error| usage_error(error.to_string()))
}

fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or_else(Into::into)
}
