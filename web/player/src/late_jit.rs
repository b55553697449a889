//! Gets the JIT from the host once a loop is hot.

use std::rc::Rc;

use kindling_jit::{Delivery, Fetch, Jit, Params, Settings};
use kindling_system::System;
use kindling_vm::{Executable, LazyExecutable};
use wasm_bindgen::JsCast;

use crate::JsHost;

pub fn fetch(executable: Rc<LazyExecutable>, system: Rc<dyn System>, host: JsHost) -> Fetch {
    Box::new(move |settings, params| match host.fetch_jit() {
        answer if answer == true => Delivery::NotYet,
        answer if answer == false => Delivery::Never,
        part => {
            let part = part.unchecked_into::<js_sys::Uint8Array>().to_vec();
            make(&executable, &part, settings, params, &system)
        }
    })
}

/// The one entry of the JIT's file. A part that is another program's is no better than none.
#[inline(never)]
pub fn make(
    executable: &Executable,
    part: &[u8],
    settings: Settings,
    params: &Params,
    system: &Rc<dyn System>,
) -> Delivery {
    let Ok((program, codes)) = executable.read_jit_part(part, true) else { return Delivery::Never };
    let jit = Jit::new(program, codes, settings, params.clone(), system.clone(), None);
    Delivery::Here(Rc::new(jit))
}
