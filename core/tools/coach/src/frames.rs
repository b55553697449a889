//! Finds the red that is a frame: one object for the whole loop, which every trace writes to.

use kindling_ir::{FieldId, Type};
use kindling_load::rpython::Mark;
use kindling_syntax::Name;
use rustc_hash::FxHashSet;

use crate::gains::{FieldTraffic, Gains, Red};
use crate::outline::{HeldType, ListUse};
use crate::{Coach, FindingKind, OpCost};

impl Coach<'_> {
    /// A red's name in the source, and its type unless the driver has `reds='auto'`.
    pub(crate) fn red(&self, (merge_point, index): Red) -> Option<(Name, Option<HeldType>)> {
        let (driver, _) = self.facts.merge_points.get(&merge_point)?;
        let name = Name::new(&self.run.program.drivers[*driver].reds.get(index)?.0);
        Some((name, self.run.outline.reds.get(&(merge_point, name)).copied()))
    }

    /// Reports the reds that should be virtualizables, and returns the fields that they would take.
    pub(crate) fn advise_frames(&mut self, gains: &Gains) -> FxHashSet<FieldId> {
        let advised = gains.reds.iter().filter_map(|(&red, fields)| {
            self.advise_frame(
                red,
                fields.iter().map(|(&field, traffic)| (field, traffic)).collect(),
            )
        });
        advised.flatten().collect()
    }

    fn advise_frame(
        &mut self,
        red: Red,
        mut fields: Vec<(FieldId, &FieldTraffic)>,
    ) -> Option<Vec<FieldId>> {
        let (facts, program) = (&self.facts, self.run.program);
        let (name, content) = self.red(red)?;
        let class = content.filter(|content| !content.nullable)?.class?;
        let (driver, at) = facts.merge_points[&red.0];
        let variable =
            facts.proofs.index.inst(at).args[program.drivers[driver].greens.len() + red.1];
        let is_one_object = facts.proofs.index.sources(at.function, variable).len() == 1;
        let has_one = program.drivers[driver].virtualizable.is_some()
            || program.layouts[class].token.is_some();
        if has_one || !is_one_object {
            return None;
        }
        let is_array = |&(field, traffic): &(FieldId, &FieldTraffic)| {
            let is_fixed = facts.content(field).is_some_and(|it| it.list == Some(ListUse::Written));
            is_fixed && traffic.has_item_stores && !traffic.has_varying_index
        };
        fields.retain(|it| program.fields[it.0].owner == class && (is_array(it) || it.1.is_stored));
        fields.sort_by_key(|it| it.0);
        let mut cost = OpCost::default();
        fields.iter().for_each(|(_, traffic)| cost.merge(&traffic.cost));
        // Stores of plain numbers cost little, and keep no allocation alive.
        if !self.matters(&cost)
            || fields.iter().all(|it| program.fields[it.0].storage.ty() != Type::Ref)
        {
            return None;
        }

        let entry = |it: &(FieldId, &FieldTraffic)| {
            format!("{}{}", program.fields[it.0].name, if is_array(it) { "[*]" } else { "" })
        };
        let entries: Vec<_> = fields.iter().map(entry).collect();
        let shared = fields.iter().find(|it| is_array(it) && !facts.proofs.is_private(it.0));
        let class_name = &program.layouts[class].name;
        let message = format!(
            "`{name}` is the same `{class_name}` all through the loop, and traces keep storing into \
             it, so what it holds must be allocated"
        );
        let mut fix = format!(
            "declare `_virtualizable_ = {}` and give the driver `virtualizables=['{name}']`",
            super::edits::list_text(&entries)
        );
        if let Some(&(field, _)) = shared {
            fix += &format!(", once nothing but `{}` holds that list", facts.field_name(field));
        }
        let statement = self.class_statement(class).filter(|_| shared.is_none());
        let edits = statement.and_then(|statement| {
            let listed = self.editor.declare(statement, Mark::Virtualizable, &entries)?;
            Some([listed, vec![self.editor.name_virtualizable(red.0, name)?]].concat())
        });
        let span = self.run.outline.classes.get(&class).copied()?;
        let held = fields.iter().map(|it| it.0).filter(|_| edits.is_some()).collect();
        let next = self.findings.len();
        self.report(FindingKind::Virtualizable, span, &cost, (message, fix), edits);
        let needs = fields.iter().flat_map(|it| it.1.index_needs.iter().copied()).collect();
        self.frames.extend(self.fix_at(next).map(|index| (index, needs)));
        Some(held)
    }
}
