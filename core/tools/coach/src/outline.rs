//! What the coach needs of the inferred types, which lowering does not keep.

use kindling_infer::Inferred;
use kindling_infer::typed::Action;
use kindling_infer::types::{ClassId, Type, TypeKind};
use kindling_ir::LayoutId;
use kindling_source::{Sources, Span};
use kindling_syntax::Name;
use rustc_hash::FxHashMap;

/// Of a field or a red.
#[derive(Clone, Copy, Default)]
pub struct Content {
    pub class: Option<LayoutId>,
    pub nullable: bool,
    pub list: Option<ListUse>,
}

/// What the program does to any list that can be this one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ListUse {
    Read,
    Written,
    Resized,
}

#[derive(Default)]
pub struct Outline {
    /// The statement of each of the user's classes.
    pub classes: FxHashMap<LayoutId, Span>,
    pub fields: FxHashMap<(LayoutId, Name), Content>,
    /// By the span of their merge point.
    pub reds: FxHashMap<(Span, Name), Content>,
}

impl Outline {
    // An entry of `coach.wasm`, which `web/bindgen` splits off here.
    #[inline(never)]
    pub fn new(inferred: &Inferred, sources: &Sources) -> Outline {
        let (types, classes) = (&inferred.types, &inferred.types.classes);
        // Layouts number the classes in preorder, from 1.
        let layouts: FxHashMap<ClassId, LayoutId> =
            classes.preorder().zip((1..).map(LayoutId::from_u32)).collect();
        let content = |ty: Type| Content {
            class: if let TypeKind::Instance(class) = ty.kind {
                Some(layouts[&class])
            } else {
                None
            },
            nullable: ty.nullable,
            list: match ty.kind {
                TypeKind::List(list) if types.list(list).resized.is_some() => {
                    Some(ListUse::Resized)
                }
                TypeKind::List(list) if types.list(list).mutated => Some(ListUse::Written),
                TypeKind::List(_) => Some(ListUse::Read),
                _ => None,
            },
        };

        let mut outline = Outline::default();
        for (class, def) in classes.defs.iter().filter(|it| !sources.is_builtin(it.1.object.span)) {
            let layout = layouts[&class];
            outline.classes.insert(layout, def.object.span);
            let fields = def
                .fields
                .iter()
                .map(|(&name, &cell)| ((layout, name), content(types.content(cell))));
            outline.fields.extend(fields);
        }
        for site in inferred.bodies.reachable() {
            let path = &inferred.bodies.block(site).path;
            path.visit(&mut |steps, _| {
                for step in steps {
                    if let Action::MergePoint(point) = &step.action {
                        let reds = point.reds.iter().zip(&step.args[point.greens.len()..]);
                        outline
                            .reds
                            .extend(reds.map(|(&name, red)| ((step.span, name), content(red.ty))));
                    }
                }
            });
        }
        outline
    }
}
