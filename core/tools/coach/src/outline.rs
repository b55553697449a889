//! What the coach needs of the inferred types, which lowering does not keep.

use std::rc::Rc;

use kindling_analysis::proofs::ContainerOperation;
use kindling_infer::Inferred;
use kindling_infer::typed::Action;
use kindling_infer::types::{ClassId, Type, TypeKind};
use kindling_ir::LayoutId;
use kindling_load::rpython::Mark;
use kindling_load::{Function, Value};
use kindling_source::{Sources, Span};
use kindling_syntax::Name;
use rustc_hash::FxHashMap;

/// The inferred type of a field or a red, as far as hints depend on it.
#[derive(Clone, Copy, Default)]
pub struct HeldType {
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
    pub fields: FxHashMap<(LayoutId, Name), HeldType>,
    /// Keyed by the span of the merge point and the name of the red.
    pub reds: FxHashMap<(Span, Name), HeldType>,
    /// The library's operations on lists and dicts, by the span of their `def`.
    pub containers: FxHashMap<Span, Rc<ContainerOperation>>,
}

/// Reads the mark that `containers` of `kindling.intrinsics` sets.
fn container_operation(function: &Function) -> Option<ContainerOperation> {
    let mark = Mark::Containers.get(&function.dict)?.as_sequence()?;
    let [reads, writes, gives_new, is_equality, length] = &mark[..] else { return None };
    let positions = |names: &Value| -> Vec<usize> {
        let position = |name| function.code.params.iter().position(|param| param.name == name);
        let names = names.as_str().unwrap_or_default().split_whitespace();
        names.map(|name| position(name).expect("the mark names parameters")).collect()
    };
    Some(ContainerOperation {
        reads: positions(reads),
        writes: positions(writes),
        gives_new: matches!(gives_new, Value::Bool(true)),
        is_equality: matches!(is_equality, Value::Bool(true)),
        length: positions(length).pop(),
    })
}

impl Outline {
    // An entry of `coach.wasm`, which `web/bindgen` splits off here.
    #[inline(never)]
    pub fn new(inferred: &Inferred, sources: &Sources) -> Outline {
        let (types, classes) = (&inferred.types, &inferred.types.classes);
        // Layouts number the classes in preorder, from 1.
        let layouts: FxHashMap<ClassId, LayoutId> =
            classes.preorder().zip((1..).map(LayoutId::from_u32)).collect();
        let content = |ty: Type| HeldType {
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
        for function in inferred.bodies.values().map(|body| &body.function) {
            let span = function.code.span;
            if sources.is_builtin(span)
                && let Some(operation) = container_operation(function)
            {
                outline.containers.insert(span, Rc::new(operation));
            }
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
