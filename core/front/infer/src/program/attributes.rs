//! The names of attributes that inference knows, other than marks and special methods.

use kindling_load::name_table;
use kindling_syntax::Name;

name_table! {
    /// The attributes that hold the state of a prebuilt `r_dict` or erased value.
    pub enum PrebuiltAttribute {
        KeyEq = "key_eq",
        KeyHash = "key_hash",
        ErasedKey = "key",
        ErasedValue = "value",
    }
}

name_table! {
    /// The attributes that Python itself gives a meaning, other than special methods.
    pub(crate) enum SpecialAttribute {
        Class = "__class__",
        Name = "__name__",
        Slots = "__slots__",
        Errno = "errno",
        StrError = "strerror",
        FileName = "filename",
    }
}

impl From<SpecialAttribute> for Name {
    fn from(attribute: SpecialAttribute) -> Name {
        Name::new(attribute.name())
    }
}
