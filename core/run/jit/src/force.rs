//! Forcing: code outside a trace needs a virtualizable whose stores that trace has delayed.

use kindling_ir::{LayoutId, Storage};
use kindling_runtime::Stop;

use crate::guest::Guest;
use crate::rebuild::Rebuilt;
use crate::state::JitState;
use crate::trace::{Made, ModuleId, Part, Var, Virtual};

/// In a virtualizable's token: a recorder wants to know whether the call forces it.
pub const RECORDING: u32 = 1;

/// Brings a virtualizable up to date, with all else that its suspended trace holds.
pub fn force(jit: &JitState, guest: &mut Guest, object: u32) -> Result<(), Stop> {
    let layout = LayoutId::from_u32(guest.engine.load(object, Storage::Half) as u32);
    let token = jit.program.layouts[layout].token.expect("only virtualizables are forced");
    let token = object + jit.program.fields[token].offset;
    let base = guest.word(token);
    if base == RECORDING {
        guest.set_word(token, 0);
        return Ok(());
    }
    let (module, index) = (ModuleId::from_u32(guest.word(base)), guest.word(base + 4) as usize);
    let call = jit.registry.borrow().modules[module].suspended_calls[index].clone();
    let inputs = &call.suspension.inputs;
    let at = |offset| base.wrapping_add_signed(offset);
    let load = |(var, &offset): (&Var, &i32)| guest.engine.load(at(offset), var.ty.storage());
    let bits = inputs.iter().zip(&call.offsets).map(load).collect();
    let mut shape = call.suspension.shape.clone();
    let count = shape.objects.len() as u32;
    let parts = (0..count).map(Part::Object).collect();
    shape.objects.push(Virtual { made: Made::New(jit.codes.glue.holder), parts });
    let rebuilt = Rebuilt::new(guest, &shape, inputs, bits, 0)?;
    guest.set_word(at(call.holder_offset), rebuilt.part(Part::Object(count)) as u32);
    for (&owner, &token) in shape.roots.iter().zip(&call.suspension.tokens) {
        guest.set_word(rebuilt.part(owner) as u32 + jit.program.fields[token].offset, 0);
    }
    Ok(())
}
