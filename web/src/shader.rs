//! A shader, which outlives the request that made it: it is called again for each frame.

use js_sys::Uint8Array;
use kindling_core::{LiveShader, RunError, Shader, UniformValue};
use wasm_bindgen::prelude::*;

use crate::runtime::WebRuntime;
use crate::{RunRequest, Session, to_js};

#[wasm_bindgen]
pub struct ShaderSession {
    shader: Shader,
    runtime: WebRuntime,
    /// Started by the first call, since the text needs no instance.
    live: Option<LiveShader>,
}

#[wasm_bindgen]
impl Session {
    /// Gives a [`ShaderSession`], or the diagnostics of a module that is refused.
    #[wasm_bindgen(unchecked_return_type = "ShaderSession | api.Diagnostic[]")]
    pub fn shader(self, request: JsValue) -> Result<JsValue, JsValue> {
        let (options, Session { target, system, runtime }) = (RunRequest::options(request)?, self);
        Ok(match kindling_core::compile_shader(&target, &options, system, &runtime) {
            Ok(shader) => ShaderSession { shader, runtime, live: None }.into(),
            Err(reports) => to_js(&reports),
        })
    }

    #[wasm_bindgen(js_name = shaderPipeline, unchecked_return_type = "api.Pipeline")]
    pub fn shader_pipeline(&self) -> JsValue {
        to_js(&kindling_core::shader_pipeline(&self.target, self.system.clone(), &self.runtime))
    }
}

/// A call that fails throws a [`RunError`].
#[wasm_bindgen]
impl ShaderSession {
    #[wasm_bindgen(unchecked_return_type = "api.ShaderCode")]
    pub fn code(&self) -> JsValue {
        to_js(&self.shader)
    }

    /// Each value is an array of numbers, or a texture's width, height and bytes.
    #[wasm_bindgen(unchecked_return_type = "(number[] | [number, number, Uint8Array])[]")]
    pub fn animate(&mut self, time: f64) -> Result<Vec<JsValue>, JsValue> {
        let plain = |value| match value {
            UniformValue::Numbers(numbers) => to_js(&numbers),
            UniformValue::Texture { width, height, texels } => {
                let texels = Uint8Array::from(&texels[..]);
                js_sys::Array::of3(&width.into(), &height.into(), &texels).into()
            }
        };
        Ok(self.call(|live| live.animate(time))?.into_iter().map(plain).collect())
    }

    pub fn render(&mut self, width: u32, height: u32) -> Result<Vec<u8>, JsValue> {
        self.call(|live| live.render(width, height))
    }

    fn call<T>(
        &mut self,
        work: impl FnOnce(&mut LiveShader) -> Result<T, String>,
    ) -> Result<T, JsValue> {
        let plain =
            |text: String| RunError { reason: text.clone(), position: None, traceback: text };
        let live = self.live.take().map_or_else(|| self.shader.start(&self.runtime), Ok);
        let live = self.live.insert(live.map_err(|text| to_js(&plain(text)))?);
        work(live).map_err(|text| to_js(&live.failure().cloned().unwrap_or_else(|| plain(text))))
    }
}
