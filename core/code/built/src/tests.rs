use kindling_ir::text::Printer;
use kindling_ir::{Fault, Prim, Routine, Service, Storage};
use kindling_load::testing;

use crate::*;

fn lowered(source: &str) -> (Program, Sources) {
    let (mut vm, module) = testing::import(source);
    let entry = kindling_load::rpython::target::entry_point(&mut vm, &module, &[]).ok().unwrap();
    let inferred = kindling_infer::infer(&mut vm, entry, Default::default()).unwrap();
    (kindling_lower::lower(&mut vm, inferred).unwrap(), std::mem::take(&mut vm.sources))
}

fn fixture() -> &'static [u8] {
    include_bytes!("../../../../tests/built/version1.kindling")
}

#[test]
fn a_program_comes_back_with_its_heap_and_its_positions() {
    let (program, sources) = lowered(include_str!("../../../../bench/corpus/vm.py"));
    let (again, places) = decode(&encode(&crate::lowered(&program, &sources), None)).unwrap();
    assert!(Printer::new(&again).program() == Printer::new(&program).program());
    assert!(again.image.bytes == program.image.bytes);
    assert_eq!(again.origins.len(), program.origins.len());
    for (before, after) in program.origins.values().zip(again.origins.values()) {
        assert_eq!(places.position(after.span), sources.position(before.span));
        assert_eq!(places.is_builtin(after.span), sources.is_builtin(before.span));
    }
}

#[test]
fn damage_is_told_from_a_later_version() {
    let (whole, mut random) = (fixture(), fastrand::Rng::with_seed(1));
    for at in (SIGN.len() + 1..40).chain((0..50).map(|_| random.usize(40..whole.len()))) {
        let mut changed = whole.to_vec();
        changed[at] ^= 1 << (at % 8);
        assert_eq!(decode(&changed).err(), Some(Refusal::Damaged), "a change at {at}");
        assert_eq!(decode(&whole[..at]).err(), Some(Refusal::Damaged), "a cut at {at}");
    }
    assert_eq!(decode(String::from_utf8_lossy(whole).as_bytes()).err(), Some(Refusal::Damaged));
    assert_eq!(decode(&seal(4, b"anything")).err(), Some(Refusal::Version(4)));
    assert_eq!(decode(b"print 1").err(), Some(Refusal::NotBuilt));
}

#[test]
fn a_word_of_a_later_release_is_named() {
    let mut body = unseal(fixture()).unwrap().1.to_vec();
    let at = body.windows(7).position(|word| word == b"int_add").unwrap();
    body[at..at + 7].copy_from_slice(b"int_new");
    assert_eq!(decode(&seal(1, &body)).err(), Some(Refusal::Unknown("int_new".into())));
}

#[test]
fn the_reader_survives_a_wrong_body_with_a_right_checksum() {
    let (body, mut random) = (unseal(fixture()).unwrap().1, fastrand::Rng::with_seed(2));
    let is_refused = |_: &u32| {
        let mut changed = body.to_vec();
        changed[random.usize(..body.len())] = random.u8(..);
        decode(&seal(1, &changed)).is_err()
    };
    assert!((0..100).filter(is_refused).count() > 30);
}

/// The fixture uses only some of them.
#[test]
fn every_word_of_version_1_is_still_known() {
    let known: Vec<_> = (Prim::ALL.iter().map(|it| it.name()))
        .chain(Service::ALL.iter().map(|it| it.name()))
        .chain(Routine::ALL.iter().map(|it| it.name()))
        .chain(Fault::ALL.map(Fault::name))
        .chain(Storage::ALL.map(Storage::name))
        .collect();
    for word in include_str!("../../../../tests/built/version1.words").split_whitespace() {
        assert!(known.contains(&word), "built files may hold `{word}`");
    }
}
