//! In hot functions, moves the wrapping of a negative index off the usual path.
//!
//! Lowering selects between `i` and `i + length` and then checks the result, which makes the load of
//! the item wait for that of the length. One unsigned comparison serves for every index in range.

use kindling_ir::{Builder, Cfg, Fault, Function, InstData, Op, Prim, Target, Value};

use crate::graph::Definitions;

/// Says whether it has changed the function.
pub fn unwrap(function: &mut Function) -> bool {
    if !function.hints.hot {
        return false;
    }
    let blocks = Cfg::reachable(function);
    let definitions = Definitions::new(function, &blocks);
    let mut found = false;
    for block in blocks {
        for at in (0..function.blocks[block].insts.len().saturating_sub(2)).rev() {
            let Some(&[select, test, check]) = function.blocks[block].insts.get(at..at + 3) else {
                continue;
            };
            let [select, test, check] = [select, test, check].map(|inst| &function.insts[inst]);
            let Some((index, length)) = wrapping(function, &definitions, [select, test, check])
            else {
                continue;
            };
            let (position, is_inside, origin) = (select.result, test.result, check.origin);
            let details = check.args[1..].to_vec();
            let rest = function.split_block(block, at + 3);
            function.blocks[block].insts.truncate(at);
            function.blocks[rest].params.extend(position);
            let holds = Builder::at(function, rest, 0, origin).word(1);
            function.blocks[rest].params.extend(is_inside);

            let builder = &mut Builder::at(function, block, at, origin);
            let (is_plain, other) =
                (builder.prim(Prim::UintLt, &[index, length]), builder.add_cold_block(&[]));
            builder.branch(is_plain, Target::new(rest, &[index, holds]), other);
            // An index past the end only gets further out.
            builder.switch_to(other);
            let from_end = builder.prim(Prim::IntAdd, &[index, length]);
            let is_inside = builder.prim(Prim::UintLt, &[from_end, length]);
            builder.check_with(Fault::IndexOutOfRange, is_inside, &details);
            builder.jump(rest, &[from_end, holds]);
            found = true;
        }
    }
    found
}

/// The index and the length, if these are the three instructions that lowering ends with.
fn wrapping(
    function: &Function,
    definitions: &Definitions,
    [select, test, check]: [&InstData; 3],
) -> Option<(Value, Value)> {
    let (Op::Select, &[is_negative, from_end, index]) = (select.op, &select.args[..]) else {
        return None;
    };
    let length = *test.args.get(1)?;
    let is = |value, prim: Prim, matches: &dyn Fn(&[Value]) -> bool| {
        definitions.of(function, value).is_some_and(|it| it.op == prim.into() && matches(&it.args))
    };
    let is_zero = |value| function.as_const(value).is_some_and(|constant| constant.bits == 0);
    let is_wrapping = test.op == Prim::UintLt.into()
        && Some(test.args[0]) == select.result
        && (check.op, check.args.first().copied())
            == (Op::Check(Fault::IndexOutOfRange), test.result)
        && is(is_negative, Prim::IntLt, &|args| args[0] == index && is_zero(args[1]))
        && is(from_end, Prim::IntAdd, &|args| args == [index, length] || args == [length, index]);
    is_wrapping.then_some((index, length))
}
