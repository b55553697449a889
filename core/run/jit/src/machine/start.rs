//! The two ways into the machine: a hot merge point, and an exit of compiled code.

use std::rc::Rc;

use kindling_ir::{Const, DriverId, Op, Value};
use kindling_jitcodes::CodePoint;
use kindling_runtime::Stop;

use super::{Machine, Reg};
use crate::knowledge::Location;
use crate::rebuild::Rebuilt;
use crate::state::{Backoff, GreenKey};
use crate::sweep;
use crate::trace::{
    Activation, ExceptionPath, ExitId, Expr, Made, Operand, Part, Resume, Slot, TraceOp, TraceStart,
};

/// Why the interpreter has called at a merge point.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Errand {
    Record,
    /// The profiler wants to know where that is.
    Locate,
    Pass,
}

impl Machine<'_> {
    /// The merge point's values are in the transfer buffer. The interpreter goes on with them unless
    /// a recording starts.
    pub fn hot(mut self, driver: DriverId, errand: Errand) -> Result<u32, Stop> {
        let (jit, portal) = (self.jit, self.jit.codes.portals[&driver]);
        let place = CodePoint { block: portal.header, index: 0 };
        self.push_frame(Activation::new(portal.function, place, None));
        let function = &self.top().code.function;
        let params = &function.blocks[portal.header].params;
        let (greens, reds) = params.split_at(jit.program.drivers[driver].greens.len());
        let order: Vec<_> = reds.iter().chain(greens).copied().collect();
        let values = self.guest.transferred(order.iter().map(|&it| function.ty(it).storage()));
        for (&param, bits) in order.iter().zip(values) {
            self.write(param, Const { ty: function.ty(param), bits }.into());
        }
        if errand == Errand::Locate {
            let green = |&it: &Value| Const { ty: function.ty(it), bits: self.read(it).bits };
            let key = GreenKey { driver, greens: greens.iter().map(green).collect() };
            let location = self.printed_location(driver, greens)?;
            jit.sampling.borrow_mut().location = location.or_else(|| Some(key.text(&jit.program)));
        }
        if errand == Errand::Record {
            for &green in greens {
                let constant = self.constant(function.ty(green), self.read(green).bits)?;
                self.write(green, constant.into());
            }
            let key = self.key(driver, greens)?;
            if jit.registry.borrow().lacks_code(key)
                && jit.keys.with_backoff(key, Backoff::allows)
                && sweep::before_recording(jit, &mut self.guest)
            {
                let mut recorder = self.start_recording(TraceStart::Key(key), driver);
                for &red in reds {
                    let operand = recorder.input(function.ty(red)).into();
                    self.write(red, Reg { operand, ..self.read(red) });
                }
                (self.top_mut().activation.key, self.recorder) = (Some(key), Some(recorder));
                return self.run();
            }
        }
        let values = self.read_all(params);
        Ok(self.resume(driver, &values, 0))
    }

    /// The exit's inputs are in the transfer buffer.
    pub fn leave(
        mut self,
        exit: ExitId,
        resume: &Resume,
        exception_path: Option<Rc<ExceptionPath>>,
        record: bool,
    ) -> Result<u32, Stop> {
        self.exception_path = exception_path;
        let Resume { shape, inputs, .. } = resume;
        let exception = resume.after_call.then(|| self.guest.take_exception()).flatten();
        let bits = self.guest.transferred(inputs.iter().map(|var| var.ty.storage()));
        let rebuilt = Rebuilt::new(&mut self.guest, shape, inputs, bits, exception.unwrap_or(0))?;

        let mut names = Vec::new();
        if record {
            let driver = self.jit.codes.driver_of(resume.frames[0].function);
            let mut recorder = self.start_recording(TraceStart::Exit(exit), driver);
            let objects = shape.objects.iter().map(|_| kindling_ir::Type::Ref);
            let types = inputs.iter().map(|var| var.ty).chain(objects);
            names.extend(types.map(|ty| Operand::Var(recorder.input(ty))));
            self.recorder = Some(recorder);
        }
        let name = |part: Part| match part {
            Part::Value(Operand::Var(var)) => inputs.binary_search(&var).ok().map(|at| names[at]),
            Part::Value(constant) => Some(constant),
            Part::Object(index) => Some(names[inputs.len() + index as usize]),
        };
        let reg = |part: Part| {
            let operand = record.then(|| name(part)).flatten().unwrap_or(Operand::NULL);
            Reg { bits: rebuilt.part(part), operand }
        };
        let mut roots = shape.roots.iter();
        for &activation in &resume.frames {
            self.push_frame(activation);
            for (&value, &part) in self.top().code.live_at(activation.place).iter().zip(&mut roots)
            {
                self.write(value, reg(part));
            }
        }
        if let Some(recorder) = &mut self.recorder {
            let mut inlined = self.frames[1..].iter().rev();
            recorder.started_in = inlined.find_map(|it| Some((it.activation.key?, it.surrounding)));
            recorder.resumed = self.frames.iter().filter_map(|it| it.activation.key).collect();
            self.tell_recorder(resume, &reg);
            self.note_callers();
        }
        if resume.after_call {
            let exception = exception.map(|_| rebuilt.extra());
            if let Some(next) = self.after_call(exception, None)? {
                return Ok(next);
            }
        }
        self.run()
    }

    /// What was virtual at the exit will be virtual in the bridge, and the hints should say so.
    fn tell_recorder(&mut self, resume: &Resume, reg: &dyn Fn(Part) -> Reg) {
        let program = self.guest.context.program;
        let Some(recorder) = &mut self.recorder else { return };
        if let Some((part, token)) = resume.shape.virtualizable {
            recorder.hold(reg(part), token, true);
            let forced =
                Expr::new(TraceOp::Ir(Op::ForceVirtualizable(token)), &[reg(part).operand]);
            recorder.knowledge.remember(forced, Operand::bool(true));
        }
        for &(part, field) in &resume.arrays {
            recorder.knowledge.update(reg(part).operand, |info| info.private = Some(field));
        }
        for (index, object) in (0..).zip(&resume.shape.objects) {
            let (Made::New(layout), this) = (object.made, reg(Part::Object(index))) else {
                continue;
            };
            let length = Operand::int(object.length(program, layout).into());
            recorder.note_allocation(this, layout, program.layouts[layout].items.map(|_| length));
            for (position, &part) in object.parts.iter().enumerate() {
                let location = Location::new(this.operand, Slot::at(program, layout, position));
                recorder.knowledge.remember(location.load(), reg(part).operand);
            }
        }
    }
}
