//! Merge points and loop headers, and the drivers that they name.

use std::rc::Rc;

use kindling_infer::typed::{MergePoint, Operand};
use kindling_infer::types::{ConstId, Type};
use kindling_ir::{Callback, Driver, DriverId, Op};
use kindling_syntax::Name;

use crate::ProgramLowering;
use crate::function::{FunctionWriter, SlotValue};

impl ProgramLowering<'_> {
    /// The driver stays blank until its merge point is lowered.
    fn driver(&mut self, object: ConstId) -> DriverId {
        *self.drivers.entry(object).or_insert_with(|| {
            self.program.drivers.push(Driver {
                name: "jitdriver".into(),
                greens: Vec::new(),
                reds: Vec::new(),
                auto_reds: false,
                virtualizable: None,
                callbacks: [None; 4],
            })
        })
    }
}

impl<'a> FunctionWriter<'_, 'a, '_> {
    pub fn loop_header(&mut self, driver: ConstId, greens: &[Operand]) -> SlotValue {
        let (driver, greens) = (self.lowering.driver(driver), self.values(greens));
        self.builder.effect(Op::LoopHeader(driver), &greens);
        SlotValue::Nothing
    }

    pub fn merge_point(&mut self, point: &'a MergePoint, args: &[Operand]) -> SlotValue {
        let lowering = &mut *self.lowering;
        let (greens, reds) = args.split_at(point.greens.len());
        let variables = |names: &[Name], values: &[Operand]| -> Vec<(Rc<str>, _)> {
            let typed = |(name, value): (&Name, &Operand)| {
                Some((name.as_str().into(), lowering.value_type(value.ty)?))
            };
            names.iter().zip(values).filter_map(typed).collect()
        };
        let (green_variables, reds) =
            (variables(&point.greens, greens), variables(&point.reds, reds));
        let virtualizable = point.virtualizable.and_then(|(name, class)| {
            Some((reds.iter().position(|(red, _)| **red == *name)?, lowering.class_layout(class)))
        });
        let callbacks = Callback::ALL.map(|role| {
            let result = if role == Callback::PrintableLocation { Type::STR } else { Type::BOOL };
            let path = point.callbacks[role as usize].as_ref()?;
            Some(lowering.function_for(path, if role.takes_reds() { args } else { greens }, result))
        });
        let id = lowering.driver(point.driver);
        lowering.program.drivers[id] = Driver {
            name: point.name.as_str().into(),
            greens: green_variables,
            reds,
            auto_reds: point.auto_reds,
            virtualizable,
            callbacks,
        };
        let values = self.values(args);
        let own_block = self.builder.add_block(&[]);
        self.builder.jump(own_block, &[]);
        self.builder.switch_to(own_block);
        self.builder.effect(Op::MergePoint(id), &values);
        SlotValue::Nothing
    }
}
