//! What the compiler has of a JavaScript host, to import a program and to run it.

use std::rc::Rc;

use kindling_core::{ChosenLanguage, Engine, Host, Runtime, Stop};
use kindling_web_host::{GuestHandle, JsEngine, STACK_RESERVE};

pub struct WebRuntime {
    pub engine: JsEngine,
    pub stack_size: u32,
    pub language: Option<ChosenLanguage>,
}

impl Runtime for WebRuntime {
    fn stack_budget(&self) -> u32 {
        kindling_web_host::stack_budget(self.stack_size)
    }

    /// Import time measures the stack in linear memory, and the engine's own grows up to seven
    /// times as fast.
    fn import_stack(&self) -> usize {
        self.stack_size.saturating_sub(STACK_RESERVE) as usize / 7
    }

    fn heap_gauge(&self) -> fn() -> usize {
        kindling_web_host::bytes_in_use
    }

    fn needs_poll(&self) -> bool {
        true
    }

    fn instantiate(&self, module: &[u8], host: Rc<dyn Host>) -> Result<Box<dyn Engine>, Stop> {
        let (code, heap) =
            crate::heap::split(module).unwrap_or_else(|| (module.to_vec(), Vec::new()));
        let mut guest = GuestHandle::new(&self.engine, &self.engine.compile(&code)?, host)?;
        heap.into_iter().for_each(|(address, bytes)| guest.write(address, bytes));
        Ok(Box::new(guest))
    }

    fn settled_language(&self) -> Option<ChosenLanguage> {
        self.language.clone()
    }

    fn disassemble(&self, module: &[u8]) -> String {
        self.engine.print(module).unwrap_or_else(|error| error.message().into())
    }
}
