use kindling_load::testing::import;

use crate::program::library::{Library, LibraryCache};

#[test]
fn the_library_has_all_that_the_table_names() {
    let (mut interpreter, _) = import("");
    let mut cache = LibraryCache::default();
    for &item in Library::ALL {
        assert!(cache.get(item, &mut interpreter).is_ok(), "{:?}", item.path());
    }
    let Ok(methods) = cache.text_methods(&mut interpreter) else { panic!("no table of methods") };
    for (name, _) in methods.named_items() {
        assert!(matches!(cache.text_method(name, &mut interpreter), Ok(Some(_))), "{name}");
    }
}
