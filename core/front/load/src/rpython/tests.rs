//! Ties the tables of names to `core/lib`, so that neither can change without the other.

use std::collections::BTreeSet;

use super::{Intrinsic, IntrinsicClass, Mark, OperatorFunction, RPythonLibrary};
use crate::testing::import;
use crate::{BuiltinFunction, BuiltinMethod, Dict, Interpreter, Library, Type, Value};

/// Names in the style of a mark that only the library itself reads.
const PRIVATE_TO_THE_LIBRARY: &str = "_called_ _function_ _hash_ _is_tool_ _kind_ _never_allocate_ \
    _predicate_ _promote_ _signature_ _size_ _traced_ _we_are_jitted_";

fn globals(vm: &mut Interpreter, module: &str) -> std::rc::Rc<Dict> {
    let Ok(Value::Module(module)) = vm.importer().import(module) else {
        panic!("{module} does not import")
    };
    module.dict.clone()
}

#[test]
fn the_table_of_marks_has_exactly_those_that_the_library_sets() {
    let is_mark = |word: &&str| {
        let stem = word.strip_prefix('_').and_then(|rest| rest.strip_suffix('_')).unwrap_or("");
        *word == Mark::Oopspec.name()
            || stem.starts_with(char::is_lowercase) && stem.ends_with(char::is_lowercase)
    };
    let library = RPythonLibrary::default();
    library.add_python3();
    let in_rpython = library.files().iter().filter(|(path, _)| !path.starts_with("stdlib/"));
    let texts = in_rpython.map(|(_, text)| str::from_utf8(text).unwrap());
    let words = texts.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let used: BTreeSet<&str> = words.filter(is_mark).collect();
    let is_for_jit = |word: &&str| word.starts_with("_jit_") || *word == "_elidable_function_";
    let declared = Mark::ALL.iter().map(|mark| mark.name());
    let declared = declared.chain(used.iter().copied().filter(is_for_jit));
    assert_eq!(used, declared.chain(PRIVATE_TO_THE_LIBRARY.split(' ')).collect());
}

#[test]
fn each_hint_sets_its_mark() {
    for (hint, mark) in [
        ("jit.look_inside", Mark::LookInside),
        ("jit.oopspec('a.b()')", Mark::Oopspec),
        ("objectmodel.always_inline", Mark::AlwaysInline),
        ("objectmodel.dont_inline", Mark::DontInline),
        ("objectmodel.not_rpython", Mark::NotRPython),
        ("objectmodel.specialize.memo()", Mark::Specialize),
        ("objectmodel.enforceargs(int)", Mark::EnforceArgs),
    ] {
        let source = format!("from rpython.rlib import jit, objectmodel\n@{hint}\ndef f(x): pass");
        let (_vm, module) = import(&source);
        let function = module.dict.get_name("f").unwrap();
        assert!(mark.is_set(&function.as_function().unwrap().dict), "{hint}");
    }
}

#[test]
fn the_table_of_intrinsics_has_exactly_those_of_the_library() {
    let (mut vm, _) = import("");
    let values = globals(&mut vm, "kindling.intrinsics").values();
    let functions = values.iter().filter_map(Value::as_function);
    let marked = functions.filter(|function| Mark::Intrinsic.is_set(&function.dict));
    let found: Vec<_> =
        marked.map(|function| Intrinsic::of(function).ok_or(function.name())).collect();
    assert_eq!(found, Intrinsic::ALL.iter().copied().map(Ok).collect::<Vec<_>>());

    for &class in IntrinsicClass::ALL {
        let (module, name) = match class {
            IntrinsicClass::Dict => ("collections", "OrderedDict"),
            IntrinsicClass::RDict => ("rpython.rlib.objectmodel", "r_dict"),
            IntrinsicClass::Erased => ("kindling.intrinsics", "Erased"),
            IntrinsicClass::UnrollingIterable => ("rpython.rlib.unroll", "unrolling_iterable"),
        };
        let value = vm.import_name(module, name).unwrap();
        assert_eq!(IntrinsicClass::of(value.as_class().unwrap()), Some(class));
    }
    for &operator in OperatorFunction::ALL {
        let value = vm.import_name("operator", operator.name()).unwrap();
        assert_eq!(OperatorFunction::of(value.as_function().unwrap()), Some(operator));
    }
}

#[test]
fn the_tables_of_builtins_name_what_the_interpreter_defines() {
    let (mut vm, _) = import("");
    let builtins = globals(&mut vm, "__builtin__");
    for &function in BuiltinFunction::ALL {
        let value = builtins.get_name(function.name()).unwrap_or_default();
        assert_eq!(BuiltinFunction::of(&value), Some(function));
    }
    for value in builtins.values().iter().filter(|value| matches!(value, Value::Builtin(_))) {
        assert!(BuiltinFunction::of(value).is_some(), "{value:?}");
    }
    for method in BuiltinMethod::ALL {
        let has_it = |owner| vm.class(owner).lookup(method.name()).is_some();
        assert!([Type::Str, Type::List, Type::Dict].into_iter().any(has_it), "{method}");
    }
}

#[test]
fn the_interpreter_does_not_use_this_module() {
    let source = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let entries =
        |folder: &std::path::Path| folder.read_dir().unwrap().map(|it| it.unwrap().path());
    let folders = entries(&source).filter(|path| path.is_dir() && !path.ends_with("rpython"));
    let files: Vec<_> = folders.flat_map(|folder| entries(&folder).collect::<Vec<_>>()).collect();
    assert!(!files.is_empty());
    for file in files {
        let text = std::fs::read_to_string(&file).unwrap();
        assert!(!text.contains("rpython::"), "{}", file.display());
    }
}
