//! All that inference takes from `core/lib` by name. The README of `core/lib/kindling` documents each.

use std::rc::Rc;

use kindling_load::{Dict, Function, Interpreter, Value, name_table};
use kindling_syntax::Name;
use rustc_hash::FxHashMap;

use crate::program::attributes::SpecialAttribute;

macro_rules! library {
    ($($module:literal { $($row:ident = $name:literal,)* })*) => {
        /// A function, a class or a table of the library.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Library {
            $($($row,)*)*
        }

        impl Library {
            #[cfg(test)]
            pub const ALL: &[Library] = &[$($(Library::$row,)*)*];

            /// The module and the name.
            pub fn path(self) -> (&'static str, &'static str) {
                match self {
                    $($(Library::$row => ($module, $name),)*)*
                }
            }
        }
    };
}

library! {
    "rpython.rlib.rstackovf" {
        StackOverflow = "StackOverflow",
    }
    "kindling.startup" {
        Main = "main",
    }
    "kindling.intrinsics" {
        Erase = "erase",
        Promote = "promote",
    }
    "kindling.mixins" {
        CopyForMixer = "copy_for",
    }
    "kindling.arithmetic" {
        Power = "power",
        FloatMod = "float_mod",
        FloatFloorDiv = "float_floordiv",
        Round = "round_float",
    }
    "kindling.hashing" {
        Hash = "hash_of",
    }
    "kindling.strings" {
        TextMethods = "METHODS",
        Widen = "widen",
        TextConcat = "concat",
        TextConcatAll = "concat_all",
        TextRepeat = "repeat",
        TextSlice = "slice",
        TextEq = "eq",
        TextLt = "lt",
        TextLe = "le",
    }
    "kindling.searching" {
        TextContains = "contains",
    }
    "kindling.formatting" {
        ToStr = "to_str",
        ToRepr = "to_repr",
        ToHex = "to_hex",
        ToOct = "to_oct",
        ToBin = "to_bin",
        FormatDecimal = "decimal",
        FormatRadix = "radix",
        FormatCharacter = "character",
        FormatUnicodeCharacter = "unicode_character",
    }
    "kindling.floats" {
        FormatFloat = "format_float",
        ToFloat = "to_float",
    }
    "kindling.padding" {
        PadPiece = "pad_piece",
    }
    "kindling.parsing" {
        ToInt = "to_int",
    }
    "kindling.codecs" {
        ToUnicode = "to_unicode",
        ToByteArray = "to_bytearray",
    }
    "kindling.iterating" {
        ToList = "to_list",
        NextItem = "next_item",
        NextOr = "next_or",
        Extreme = "extreme_of",
        Sum = "sum_of",
        Any = "any_of",
        All = "all_of",
        Zip = "zip_two",
    }
    "kindling.lists" {
        ListAppend = "append",
        ListConcat = "concat",
        ListContains = "contains",
        ListCopy = "copy",
        ListCount = "count",
        ListDelSlice = "del_slice",
        ListEq = "eq",
        ListExtend = "extend",
        ListFilled = "filled",
        ListFinish = "finish",
        ListFromRange = "from_range",
        ListFromText = "from_text",
        ListIndex = "index",
        ListInsert = "insert",
        ListPop = "pop",
        ListPopLast = "pop_last",
        ListRemove = "remove",
        ListRepeat = "repeat",
        ListRepeatInPlace = "repeat_in_place",
        ListReserve = "reserve",
        ListReverse = "reverse",
        ListSetSlice = "set_slice",
        ListSlice = "slice",
    }
    "kindling.dicts" {
        DictClear = "clear",
        DictContains = "contains",
        DictCopy = "copy",
        DictDelItem = "delitem",
        DictGet = "get",
        DictGetItem = "getitem",
        DictItems = "items",
        DictKeyAt = "key_at",
        DictKeys = "keys",
        DictNextEntry = "next_entry",
        DictPop = "pop",
        DictPopDefault = "pop_default",
        DictPopItem = "popitem",
        DictSetDefault = "setdefault",
        DictSetItem = "setitem",
        DictUpdate = "update",
        DictValueAt = "value_at",
        DictValues = "values",
    }
}

/// The package of the run time, as a prefix of its modules' names.
const RUN_TIME: &str = "kindling.";

/// The function's module within the package of the run time, if it is there.
pub(crate) fn run_time_module(function: &Function) -> Option<Name> {
    let module = function.globals.get_name(SpecialAttribute::Name.name())?;
    module.as_str()?.strip_prefix(RUN_TIME).map(Name::new)
}

name_table! {
    /// The modules of the run time that implement containers, and so may write their items.
    pub(crate) enum ContainerModule {
        Lists = "lists",
        Dicts = "dicts",
    }
}

/// Imports each module on first use, so a program pays only for the parts that it needs.
#[derive(Default)]
pub(crate) struct LibraryCache {
    values: FxHashMap<Library, Value>,
    text_methods: FxHashMap<Name, Value>,
}

impl LibraryCache {
    pub fn get(&mut self, item: Library, interpreter: &mut Interpreter) -> kindling_load::Result {
        if let Some(found) = self.values.get(&item) {
            return Ok(found.clone());
        }
        let (module, name) = item.path();
        let found = interpreter.import_name(module, name)?;
        self.values.insert(item, found.clone());
        Ok(found)
    }

    /// The methods of strings, each with the module of the run time that has it.
    pub fn text_methods(
        &mut self,
        interpreter: &mut Interpreter,
    ) -> kindling_load::Result<Rc<Dict>> {
        Ok(match self.get(Library::TextMethods, interpreter)? {
            Value::Dict(table) => table,
            _ => unreachable!("the library's table of methods is a dict"),
        })
    }

    /// The function that implements a method of strings.
    pub fn text_method(
        &mut self,
        name: Name,
        interpreter: &mut Interpreter,
    ) -> kindling_load::Result<Option<Value>> {
        if !self.text_methods.contains_key(&name)
            && let Some(module) = self.text_methods(interpreter)?.get_name(name)
            && let Some(module) = module.as_str()
        {
            let function = interpreter.import_name(&format!("{RUN_TIME}{module}"), &name)?;
            self.text_methods.insert(name, function);
        }
        Ok(self.text_methods.get(&name).cloned())
    }
}
