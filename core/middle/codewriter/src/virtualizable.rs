//! Where the interpreter forces its virtualizable.

use kindling_ir::{Builder, Op, Program, Terminator};
use kindling_jitcodes::Portal;

/// Forces the portal's virtualizable when it arrives, rather than at each use. It stays forced: a
/// trace that starts later has let go of it before this activation goes on.
pub fn force_at_header(program: &mut Program, portal: &Portal) {
    let driver = &program.drivers[portal.driver];
    let Some((red, class)) = driver.virtualizable else { return };
    let Some(token) = program.layouts[class].token else { return };
    let (position, force) = (driver.greens.len() + red, Op::ForceVirtualizable(token));
    let function = &mut program.functions[portal.function];
    let frame = function.blocks[portal.header].params[position];
    for &block in &function.cfg().order {
        let insts = &function.insts;
        let data = &mut function.blocks[block];
        data.insts.retain(|&inst| insts[inst].op != force || insts[inst].args[0] != frame);
        let mut terminator = std::mem::take(&mut data.terminator);
        for target in terminator.targets_mut().filter(|target| target.block == portal.header) {
            if target.args[position] != frame {
                let edge = function.add_block(&[]);
                let mut builder = Builder::at(function, edge, 0, function.origin);
                builder.effect(force, &[target.args[position]]);
                builder.terminate(Terminator::Jump(std::mem::replace(target, edge.into())));
            }
        }
        function.blocks[block].terminator = terminator;
    }
}
