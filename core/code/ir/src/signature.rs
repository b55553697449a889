//! What each op takes and gives. The verifier checks by it, and the parser infers results by it.

use smallvec::{SmallVec, smallvec};

use crate::{Op, Program, Signature, Type};

pub struct OpSignature {
    pub params: SmallVec<[Type; 6]>,
    pub result: Option<Type>,
}

impl Op {
    /// Where the op leaves a type or a count open, that is taken from the `given` arguments.
    pub fn signature(self, program: &Program, given: &[Type]) -> OpSignature {
        use Type::{Int, Ref, Word};
        let any = |position: usize| given.get(position).copied().unwrap_or(Int);
        let base = if any(0) == Ref { Ref } else { Word };
        let field = |id| program.fields[id].storage.ty();
        let item = |id| program.layouts[id].items.map_or(Int, |items| items.storage.ty());
        let call = |first: Option<Type>, callee: &Signature| {
            (first.into_iter().chain(callee.params.iter().copied()).collect(), callee.result)
        };
        let of = |id| &program.functions[id].signature;
        let (params, result) = match self {
            Op::Prim(prim) => (prim.params().into(), Some(prim.result())),
            Op::Select => (smallvec![Word, any(1), any(1)], Some(any(1))),
            Op::Check(_) => {
                ([Word].into_iter().chain(given.iter().skip(1).copied()).collect(), None)
            }

            Op::New(_) => (smallvec![], Some(Ref)),
            Op::NewArray(_) => (smallvec![Int], Some(Ref)),
            Op::ClassOf | Op::AddressOf => (smallvec![Ref], Some(Word)),
            Op::Length => (smallvec![Ref], Some(Int)),
            Op::GetField(id) => (smallvec![Ref], Some(field(id))),
            Op::SetField(id) => (smallvec![Ref, field(id)], None),
            Op::GetItem(id) | Op::GetFrozenItem(id) => (smallvec![Ref, Int], Some(item(id))),
            Op::SetItem(id) => (smallvec![Ref, Int, item(id)], None),
            Op::CopyItems(_) => (smallvec![Ref, Ref, Int, Int, Int], None),
            Op::LoadConstant(storage, _) => (smallvec![Word], Some(storage.ty())),

            Op::RawLoad(storage, _) => (smallvec![base], Some(storage.ty())),
            Op::RawStore(storage, _) => (smallvec![base, storage.ty()], None),
            Op::RawCopy | Op::RawFill => (smallvec![Word; 3], None),
            Op::Vector(it) => (smallvec![Word; it.arity()], (!it.writes()).then_some(Word)),
            Op::MemorySize | Op::WeAreJitted => (smallvec![], Some(Word)),
            Op::MemoryGrow => (smallvec![Word], Some(Word)),
            Op::RefAt => (smallvec![Word], Some(Ref)),
            Op::Raising => (smallvec![Word], None),
            Op::KeepAlive => (smallvec![Ref], None),
            Op::Finalize => (smallvec![], None),

            Op::Call(id) => call(None, of(id)),
            Op::CallIndirect(id) => call(Some(Word), &program.callees[id].signature),
            Op::CallIf(id) => (call(Some(Word), of(id)).0, None),
            Op::CallIfZero(id) => call(of(id).result, of(id)),
            Op::Host(_) => (given.iter().copied().take(4).collect(), Some(Int)),

            Op::MergePoint(id) => {
                let driver = &program.drivers[id];
                (driver.greens.iter().chain(&driver.reds).map(|&(_, ty)| ty).collect(), None)
            }
            Op::LoopHeader(_) => (given.into(), None),
            Op::Promote | Op::Sample => (smallvec![any(0)], Some(any(0))),
            Op::IsConstant | Op::IsVirtual => (smallvec![any(0)], Some(Word)),
            Op::AssertGreen => (smallvec![any(0)], None),
            Op::RecordExactClass => (smallvec![Ref, Word], None),
            Op::JitDebug => {
                ([Ref].into_iter().chain(given.iter().skip(1).map(|_| Int)).collect(), None)
            }
            Op::AccessDirectly => (smallvec![Ref], Some(Ref)),
            Op::ForceVirtualizable(_) => (smallvec![Ref], None),
        };
        OpSignature { params, result }
    }
}
