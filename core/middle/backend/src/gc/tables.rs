//! Writes into the image what the collector knows of the program.

use kindling_abi::{blocks, types};
use kindling_ir::{Layout, LayoutId, Program, Storage};

/// Gives the address of the [type table](types).
pub fn types(program: &mut Program) -> u32 {
    let empty = program.image.reserve(4);
    let mut entries = Vec::new();
    for id in program.layouts.keys() {
        let layout = &program.layouts[id];
        let mut offsets = ref_offsets(program, layout);
        let traits = traits(layout, &offsets);
        let (base_size, item_size) = match layout.items {
            Some(items) => (items.offset, items.storage.size()),
            None => (layout.fixed_size, 0),
        };
        if layout.weak {
            offsets.insert(0, 0);
        }
        let list = if offsets.is_empty() { empty } else { write_list(program, &offsets) };
        let mut entry = [0; types::ENTRY_SIZE as usize / 4];
        entry[types::BASE_SIZE as usize / 4] = base_size;
        entry[types::ITEM_SIZE as usize / 4] = item_size;
        entry[types::REF_OFFSETS as usize / 4] = list;
        entry[types::TRAITS as usize / 4] = traits;
        entries.extend(entry);
    }
    write_list(program, &entries)
}

fn traits(layout: &Layout, offsets: &[u32]) -> u32 {
    let traits = [
        (types::REF_FIELDS, !offsets.is_empty() && !layout.weak),
        (types::REF_ITEMS, has_ref_items(layout)),
        (types::WEAK, layout.weak),
        (types::FINALIZED, layout.finalizer.is_some()),
    ];
    let flags = traits.iter().filter(|&&(_, holds)| holds).map(|&(bit, _)| bit);
    flags.chain(offsets.iter().copied().map(outline_bit)).sum()
}

/// The [outline](blocks::OUTLINED) of an object in a block of this size, or 0.
pub fn outline(program: &Program, layout: &Layout, length: u32, size: u32) -> u32 {
    if size > blocks::LARGEST_OUTLINED || layout.needs_registration() {
        return 0;
    }
    let items = layout.items.filter(|_| has_ref_items(layout)).into_iter();
    let items = items.flat_map(|items| (0..length).map(move |index| items.offset + 4 * index));
    let refs: u32 = items.chain(ref_offsets(program, layout)).map(outline_bit).sum();
    refs | size | blocks::OUTLINED
}

fn outline_bit(offset: u32) -> u32 {
    1u32.unbounded_shl(blocks::OUTLINE_SHIFT + offset / 4)
}

/// Gives the address of a list of the prebuilt objects that can come to point into the heap.
pub fn prebuilt_roots(program: &mut Program) -> u32 {
    let holds_refs = |layout| has_ref_items(layout) || !ref_offsets(program, layout).is_empty();
    let holds_refs: Vec<bool> = program.layouts.values().map(holds_refs).collect();
    let mut roots = program.image.objects.clone();
    roots.retain(|&object| {
        let layout = program.image.read(object, Storage::Half).expect("it lies in the image");
        holds_refs[layout as usize]
    });
    write_list(program, &roots)
}

pub fn holds_ref_items(program: &Program, array: LayoutId) -> bool {
    has_ref_items(&program.layouts[array])
}

fn has_ref_items(layout: &Layout) -> bool {
    layout.items.is_some_and(|items| items.storage == Storage::Ref)
}

fn ref_offsets(program: &Program, layout: &Layout) -> Vec<u32> {
    let fields = layout.fields.iter().map(|&field| &program.fields[field]);
    fields.filter(|field| field.storage == Storage::Ref).map(|field| field.offset).collect()
}

/// The words, and a zero after them.
fn write_list(program: &mut Program, words: &[u32]) -> u32 {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let address = program.image.reserve(bytes.len() as u32 + 4);
    program.image.write_bytes(address, &bytes);
    address
}
