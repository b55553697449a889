//! The meaning of each op, with the JIT off.

use kindling_ir::Prim::{IntDiv, IntFloorDiv, IntMod, IntRem, UintDiv, UintRem};
use kindling_ir::{CalleesId, FuncId, InstData, Op, Service, Storage};
use kindling_runtime::Stop;

use crate::{Abrupt, Evaluator, Step, undefined};

impl Evaluator<'_> {
    pub(crate) fn step(&mut self, inst: &InstData, args: &[u64]) -> Result<Step, Abrupt> {
        let arg = |position: usize| args.get(position).copied().unwrap_or(0);
        let (a, b, c) = (arg(0), arg(1), arg(2));
        let memory = &mut self.memory;
        let at = |storage: Storage, offset: u32| (a + u64::from(offset), storage);
        let nothing = |()| 0;
        Ok(Step::Gives(match inst.op {
            Op::Prim(IntDiv | IntRem | IntFloorDiv | IntMod | UintDiv | UintRem) if b == 0 => {
                Err(undefined("a division by zero"))?
            }
            Op::Prim(prim) => prim.eval(args),
            Op::Select => {
                if a != 0 {
                    b
                } else {
                    c
                }
            }
            Op::Check(fault) if a == 0 => Err(Stop::Fault { fault, origin: inst.origin })?,

            Op::New(layout) | Op::NewArray(layout) => memory.allocate(layout, a)?,
            Op::ClassOf => memory.layout_of(a)?.as_u32().into(),
            Op::Length => memory.length(a)?,
            Op::GetField(field) => memory.field(a, field).and_then(|it| memory.get(it))?,
            Op::SetField(field) => {
                memory.field(a, field).and_then(|it| memory.set(it, b)).map(nothing)?
            }
            Op::GetItem(array) | Op::GetFrozenItem(array) => {
                memory.items(a, Some(array), b, 1).and_then(|it| memory.get(it))?
            }
            Op::SetItem(array) => {
                memory.items(a, Some(array), b, 1).and_then(|it| memory.set(it, c)).map(nothing)?
            }
            Op::CopyItems(array) => {
                let (from, _) = memory.items(a, None, c, arg(4))?;
                let (to, storage) = memory.items(b, Some(array), arg(3), arg(4))?;
                memory.copy_span(to, from, arg(4) * u64::from(storage.size())).map(nothing)?
            }

            Op::LoadConstant(storage, offset) | Op::RawLoad(storage, offset) => {
                memory.get(at(storage, offset))?
            }
            Op::RawStore(storage, offset) => memory.set(at(storage, offset), b).map(nothing)?,
            Op::RawCopy => memory.copy_span(a, b, c).map(nothing)?,
            Op::RawFill => memory.span(a, c).map(|span| span.fill(b as u8)).map(nothing)?,
            Op::Vector(vector) => memory.vector(vector, args)?,
            Op::MemorySize => memory.pages(),
            Op::MemoryGrow => memory.grow(a).unwrap_or(u32::MAX.into()),

            Op::Call(callee) => return Ok(Step::Calls(callee, args.into())),
            Op::CallIndirect(callees) => {
                return Ok(Step::Calls(self.pointee(callees, a)?, args[1..].into()));
            }
            Op::CallIf(callee) if a != 0 => return Ok(Step::Calls(callee, args[1..].into())),
            Op::CallIfZero(callee) if a == 0 => return Ok(Step::Calls(callee, args[1..].into())),
            Op::Host(service) => self.serve(service, args)?,

            Op::AddressOf | Op::RefAt | Op::CallIfZero(_) => a,
            Op::Promote | Op::Sample | Op::AccessDirectly => a,
            Op::Check(_) | Op::CallIf(_) | Op::WeAreJitted | Op::IsConstant | Op::IsVirtual => 0,
            Op::MergePoint(_) | Op::LoopHeader(_) | Op::ForceVirtualizable(_) => 0,
            Op::AssertGreen | Op::RecordExactClass | Op::JitDebug => 0,
            Op::KeepAlive | Op::Finalize | Op::Raising => 0,
        }))
    }

    pub(crate) fn serve(&mut self, service: Service, args: &[u64]) -> Result<u64, Stop> {
        let args = std::array::from_fn(|position| args.get(position).copied().unwrap_or(0));
        self.host.serve(&mut self.memory, service as u32, args)
    }

    pub(crate) fn pointee(&self, callees: CalleesId, pointer: u64) -> Result<FuncId, Stop> {
        let is_listed = |callee: &FuncId| self.program.callees[callees].functions.contains(callee);
        let callee = self.program.pointee(pointer as u32).filter(is_listed);
        callee.ok_or_else(|| undefined(format!("a call of pointer {pointer}, not among {callees}")))
    }
}
