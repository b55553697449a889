//! The module `_digests`, which `hashlib` is built on.

use std::rc::Rc;

use sha2::Digest;

use super::Definitions;
use crate::{Module, Value};

pub(super) fn module() -> Rc<Module> {
    let module = Module::new("_digests");
    let table = Definitions::of_module(&module);
    define::<md5::Md5>(&table, "md5");
    define::<sha1::Sha1>(&table, "sha1");
    define::<sha2::Sha224>(&table, "sha224");
    define::<sha2::Sha256>(&table, "sha256");
    define::<sha2::Sha384>(&table, "sha384");
    define::<sha2::Sha512>(&table, "sha512");
    module
}

fn define<D: Digest>(table: &Definitions, name: &'static str) {
    table.def_named(name, "data", |vm, args| match args[0].as_bytes() {
        Some(data) => Ok(Value::str(D::digest(data))),
        None => raise!(vm, TypeError, "a digest needs a str"),
    });
}
