//! Answers the optimizer's questions from the running program.

use std::cell::RefCell;
use std::rc::Rc;

use kindling_ir::{Const, FuncId, Storage, Type};
use kindling_jitcodes::CodePoint;
use kindling_runtime::Stop;

use crate::guest::Guest;
use crate::optimize::World;
use crate::state::{ExitKind, JitState};
use crate::trace::{Activation, ExitId, KeyId, Part, Resume, Shape, TraceId};

/// Lends a world, and then makes the trace hold the objects that have become constants through it.
pub fn with_world<T>(
    jit: &JitState,
    guest: &mut Guest,
    trace: TraceId,
    work: impl FnOnce(&dyn World) -> T,
) -> Result<T, Stop> {
    let world = Running { jit, guest: RefCell::new(guest), found: RefCell::default() };
    let result = work(&world);
    for object in world.found.take() {
        jit.constants.pin(guest, object)?;
        jit.hold(trace, object);
    }
    Ok(result)
}

struct Running<'a, 'g> {
    jit: &'a JitState,
    guest: RefCell<&'a mut Guest<'g>>,
    /// Objects that have become constants.
    found: RefCell<Vec<u32>>,
}

impl World for Running<'_, '_> {
    fn load_constant(&self, address: u32, storage: Storage) -> Option<Const> {
        let mut guest = self.guest.borrow_mut();
        let constant = Const { ty: storage.ty(), bits: guest.engine.load(address, storage) };
        if constant.ty == Type::Ref {
            if guest.is_young(constant.bits as u32) {
                return None;
            }
            self.found.borrow_mut().push(constant.bits as u32);
        }
        Some(constant)
    }

    fn call_exit(&self, id: KeyId, shape: &Shape, limit: usize) -> Option<ExitId> {
        let (function, key) = (self.portal(id), self.jit.keys.get(id));
        self.jit.keys.call_exit(id, shape, limit, || {
            // A call is a guard that has failed at the portal's merge point.
            let place = CodePoint { block: self.jit.codes.portals[&key.driver].header, index: 0 };
            let code = self.jit.codes.code(function);
            let greens = key.greens.iter().map(|&green| Part::Value(green.into()));
            let values: Vec<Part> = greens.chain(shape.roots.iter().copied()).collect();
            let params = &code.function.blocks[place.block].params;
            let value =
                |live| values[params.iter().position(|param| param == live).expect("only those")];
            let state =
                Shape { roots: code.live_at(place).iter().map(value).collect(), ..shape.clone() };
            let frames = vec![Activation::new(function, place, Some(id))];
            let resume = Resume {
                frames,
                after_call: false,
                inputs: state.vars(),
                shape: state,
                arrays: Vec::new(),
                refused_by: None,
            };
            self.jit.registry.borrow_mut().add_exit(ExitKind::Call(id), Some(Rc::new(resume)))
        })
    }

    fn portal(&self, key: KeyId) -> FuncId {
        self.jit.codes.portals[&self.jit.keys.get(key).driver].function
    }
}
