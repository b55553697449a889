//! Kindling's core behind wasm-bindgen. The typed API in `web/js` is its only caller.
//!
//! In come a request and the JavaScript objects that stand for the system and the engine; out goes
//! plain data. An instance serves one request and is dropped.

mod heap;
mod runtime;
mod shader;

use std::rc::Rc;

use kindling_core::embed::Setup;
use kindling_core::{Dump, DumpError, Event, Options, Parts, System, Target, Watch};
use kindling_web_host::{
    Allocator, JsEngine, JsSystem, SetupRequest, WebSystem, from_js, to_js, usage_error,
};
use runtime::WebRuntime;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

#[global_allocator]
static ALLOCATOR: Allocator<{ 32 << 20 }> = Allocator;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TargetRequest {
    main: String,
    module: bool,
    path: Vec<String>,
    target_args: Vec<String>,
    python: Option<f64>,
    gc: Option<String>,
    color: bool,
    /// The bytes that are free on the engine's stack.
    stack_size: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RunRequest {
    args: Vec<String>,
    timeout: Option<f64>,
    watch: Watch,
}

impl RunRequest {
    fn options(request: JsValue) -> Result<Options, JsValue> {
        let Setup { jit, max_memory, gc_stress, .. } = SetupRequest::read(request.clone())?;
        let RunRequest { args, timeout, watch } = from_js(request)?;
        let args = args.iter().map(|arg| kindling_core::names::to_bytes(arg)).collect();
        Ok(Options { args, jit, max_memory, timeout, gc_stress, watch })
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
        let TargetRequest { main, module, path, target_args, python, gc, color, stack_size } =
            from_js(request)?;
        let language = python.map(|it| it.to_string().parse()).transpose().map_err(usage_error)?;
        let gc = gc.as_deref().map(str::parse).transpose().map_err(usage_error)?;
        Ok(Session {
            target: Target { main, is_module: module, path, target_args, language, gc, color },
            system: Rc::new(WebSystem::new(system)),
            runtime: WebRuntime { engine, stack_size, language: None },
        })
    }

    /// Whether `python3.wasm` must be linked before a request that translates the target.
    #[wasm_bindgen(js_name = needsPython3)]
    pub fn needs_python3(&mut self) -> bool {
        self.runtime.language =
            kindling_core::language_without_python3(&self.target, &*self.system);
        self.runtime.language.is_none()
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

    /// Writes the folder of `build --web`, from a built file and the folder of the player's files.
    #[wasm_bindgen(js_name = writeWebFolder)]
    pub fn write_web_folder(
        &self,
        folder: &str,
        built: &[u8],
        player: &str,
    ) -> Result<(), JsValue> {
        let player = |name: &str| self.system.read_file(&format!("{player}/{name}")).ok();
        kindling_core::write_web_folder(folder, built, &self.target.main, &player, &*self.system)
            .map_err(usage_error)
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

/// What the player takes of a built file: the module, its tables, and the JIT's part.
#[wasm_bindgen(unchecked_return_type = "[Uint8Array<ArrayBuffer>, Uint8Array, Uint8Array]")]
pub fn finished(file: &[u8]) -> Result<Vec<JsValue>, JsValue> {
    let Parts { module, base, jit } = kindling_core::finished(file).map_err(usage_error)?;
    Ok([module, base, jit].map(|part| js_sys::Uint8Array::from(&part[..]).into()).into())
}
