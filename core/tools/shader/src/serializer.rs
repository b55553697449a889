//! Generates the function that the host calls on each frame: it runs the host's command, then
//! walks the objects and writes the value of each uniform.

use kindling_ir::{
    Block, Builder, Const, Function, LayoutId, Op, Prim, Program, Signature, Storage, Terminator,
    Type, Value,
};
use kindling_passes::Question;

use crate::{GlslType, Uniform, marks};

/// Where the host puts a command of `stages.py` and its two arguments. No JIT needs this buffer.
pub const MAILBOX: u32 = kindling_abi::TRANSFER;
/// Where the values go, with eight bytes for each component, and an address for a sampler. The host
/// zeroes them: a uniform whose place does not exist on this frame is not written.
pub const VALUES: u32 = MAILBOX + 24;

/// Makes it the program's `main`, which gives the command's result.
pub fn add(program: &mut Program, uniforms: &[Uniform]) {
    marks::remove(program);
    let signature = Signature { params: Vec::new(), result: Some(Type::Int) };
    let mut function =
        Function::new("shader.frame", signature, program.synthetic_origin("serializer"));
    let builder = &mut Builder::new(&mut function);
    let main = program.main.expect("a lowered program has one");
    let result = builder.value(Op::Call(main), &[], Type::Int);
    let mut address = VALUES;
    for uniform in uniforms {
        let next = builder.add_block(&[]);
        let mut value = builder.constant(Const::object(uniform.place.root));
        for &step in &uniform.place.steps {
            value = ask(builder, program, step, value, next);
        }
        let fields = if uniform.kind == GlslType::Sampler2D {
            Vec::new()
        } else {
            uniform.kind.fields(program)
        };
        if !fields.is_empty() {
            require(builder, Prim::RefNe, value, 0, next);
        }
        let components: Vec<Value> = fields
            .iter()
            .map(|&it| builder.value(Op::GetField(it), &[value], Type::Float))
            .collect();
        for value in if fields.is_empty() { vec![value] } else { components } {
            let bits = builder.encode_bits(value);
            builder.store_cell(Storage::I64, address, bits);
            address += 8;
        }
        builder.jump(next, &[]);
        builder.switch_to(next);
    }
    builder.terminate(Terminator::Return(Some(result)));
    program.main = Some(program.functions.push(function));
}

fn require(builder: &mut Builder, test: Prim, value: Value, bits: u64, otherwise: Block) {
    let (holds, onward) = (builder.prim_with(test, value, bits), builder.add_block(&[]));
    builder.branch(holds, onward, otherwise);
    builder.switch_to(onward);
}

/// Emits one step of a uniform's path. It jumps to `absent` if the object is null, of another
/// class, or too short.
fn ask(
    builder: &mut Builder,
    program: &Program,
    step: Question,
    object: Value,
    absent: Block,
) -> Value {
    if !matches!(step.0, Op::Prim(_)) {
        require(builder, Prim::RefNe, object, 0, absent);
    }
    let mut require_class = |first: LayoutId| {
        let class = builder.value(Op::ClassOf, &[object], Type::Word);
        let distance = builder.prim_with(Prim::WordSub, class, first.as_u32().into());
        let width = program.layouts[first].last_subclass.as_u32() - first.as_u32();
        require(builder, Prim::WordLe, distance, width.into(), absent);
    };
    match step {
        Question(Op::GetField(field), _) => require_class(program.fields[field].owner),
        Question(Op::GetItem(array), Some(index)) => {
            require_class(array);
            let length = builder.value(Op::Length, &[object], Type::Int);
            let beyond = builder.constant(index);
            let is_inside = builder.prim(Prim::UintLt, &[beyond, length]);
            require(builder, Prim::WordNe, is_inside, 0, absent);
        }
        _ => {}
    }
    let answer = step.0.signature(program, &[]).result.expect("a question has an answer");
    step.ask(builder, object, answer)
}
