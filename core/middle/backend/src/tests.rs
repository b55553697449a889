use kindling_ir::text::Printer;
use kindling_ir::text::testing::{find, program};
use kindling_ir::{Gc, Routine, verify};

use crate::{Backend, Options, PASSES};

const PRELUDE: &str = "
    layout Pair { left: ref, right: ref, weight: i64 }
    layout Refs [ref]
    object error = Pair {}
    fn reserve(a: int) -> int raw {
        return 0
    }
    fn allocate(a: int, b: int) -> int raw {
        return 0
    }
    fn remember(a: int) -> int raw {
        return 0
    }
    fn remember_items(a: int, b: int, c: int) -> int raw {
        return 0
    }
    fn free(a: int) -> int raw {
        return 0
    }
    fn collect() raw collects {
        return
    }
    fn make() -> ref {
        return null
    }
    fn unlink(a: ref) {
        set_field Pair.left, a, null
        return
    }
    fn fail() -> int {
        raise @error
    }
";

/// The text of `f` after some passes.
fn transformed(gc: Gc, passes: &[&str], text: &str) -> String {
    let mut program = program(&format!("{PRELUDE}{text}"));
    let routines = [Routine::Reserve, Routine::Allocate, Routine::Remember, Routine::RememberItems];
    program.routines = routines.iter().map(|&it| (it, find(&program, it.name()))).collect();
    if gc == Gc::Refcount {
        program.routines.insert(Routine::Free, find(&program, "free"));
    }
    program.stack_overflow = program.image.objects[0];
    let mut context = Backend::new(&mut program, Options { poll: true, sample: false });
    PASSES
        .iter()
        .filter(|(name, _)| passes.contains(name))
        .for_each(|(_, pass)| pass(&mut context));
    verify::program(&program).unwrap_or_else(|error| panic!("{error}"));
    Printer::new(&program).function(&program.functions[find(&program, "f")])
}

macro_rules! cases {
    ($gc:ident: $($name:ident $passes:tt $text:literal)*) => {$(
        #[test]
        fn $name() {
            insta::assert_snapshot!(stringify!($name), transformed(Gc::$gc, &$passes, $text), $text);
        }
    )*};
}

cases! { Generational:
    only_calls_that_can_raise_are_checked ["exceptions"] "
    fn f() -> int {
        a = call fail
        call collect
        b = call fail
        c = call fail
        try done, handler
    done:
        return c
    handler(caught: ref):
        raise caught
    }"

    loops_and_recursion_count_down ["countdown", "stack-checks"] "
    fn f(again: word) {
        jump head
    head:
        call f, again
        branch again, head, done
    done:
        return
    }"

    allocations_share_a_bump_and_clear_only_what_is_not_filled ["allocation"] "
    fn f(x: ref) -> ref {
        a = new Pair
        set_field Pair.right, a, x
        b = new_array Refs, 2
        set_item Refs, b, 0, a
        set_item Refs, b, 1, x
        set_field Pair.left, a, b
        return a
    }"

    a_field_that_is_read_before_it_is_filled_is_cleared ["allocation"] "
    fn f() -> int {
        a = new Pair
        old = get_field Pair.weight, a
        set_field Pair.weight, a, 1
        set_field Pair.right, a, null
        return old
    }"

    one_barrier_lasts_until_a_collection ["allocation"] "
    fn f(a: ref, x: ref) {
        set_field Pair.left, a, @error
        set_field Pair.left, a, x
        set_field Pair.right, a, x
        call collect
        set_field Pair.right, a, x
        return
    }"

    a_new_object_needs_no_barrier_in_a_loop_that_does_not_collect ["allocation"] "
    fn f(x: ref, length: int, again: word) {
        a = new_array Refs, length
        jump quiet
    quiet:
        set_item Refs, a, 0, x
        branch again, quiet, loud
    loud:
        set_item Refs, a, 1, x
        call collect
        branch again, loud, done
    done:
        return
    }"

    roots_are_stored_once_and_loaded_when_used ["roots"] "
    fn f(a: ref, b: ref, quick: word) -> ref {
        branch quick, leave, work
    work:
        call collect
        call collect
        set_field Pair.weight, b, 1
        call collect
        return a
    leave:
        return b
    }"

    a_rare_collection_leaves_the_loop_alone ["roots"] "
    fn f(a: ref, rarely: word) {
        jump head
    head:
        branch rarely, slow, next
    slow() cold:
        call collect
        jump next
    next:
        set_field Pair.weight, a, 1
        jump head
    }"

    a_loop_that_collects_stores_its_invariants_before_it ["roots"] "
    fn f(a: ref, again: word) {
        jump head
    head:
        call collect
        set_field Pair.weight, a, 1
        branch again, head, done
    done:
        tail_call collect
    }"

    a_critical_edge_is_split_only_if_it_needs_code ["roots"] "
    fn f(a: ref, first: word, second: word) -> ref {
        branch first, join, work
    work:
        call collect
        branch second, join, more
    more:
        call collect
        jump join
    join:
        call collect
        return a
    }"

    raw_addresses_lose_their_constant_part ["offsets"] "
    fn f(a: int) raw {
        above = int_add a, 4
        below = int_add a, -4
        from = int_to_word above
        to = int_to_word below
        x = raw_load u32 0, from
        raw_store u32 0, to, x
        return
    }"

    recursion_takes_room_on_the_shadow_stack ["roots"] "
    fn f() {
        call f
        return
    }"
}

#[test]
fn releases_grow_with_the_values_and_not_with_values_times_calls() {
    let each = |line: &str| (0..40).map(|n| line.replace('#', &n.to_string())).collect::<String>();
    let made = each("v# = get_field Pair.left, a\n x# = call fail\n");
    let used = each("set_field Pair.weight, v#, 1\n y# = call fail\n");
    let function = format!("fn f(a: ref) {{\n{made}call unlink, a\n{used}return\n}}");
    let text = transformed(Gc::Refcount, &["exceptions", "roots"], &function);
    assert!((40..=120).contains(&text.matches("<release>").count()), "{text}");
}

cases! { Refcount:
    arguments_are_borrowed_and_a_store_takes_the_last_count ["allocation", "roots"] "
    fn f(a: ref) -> ref {
        pair = new Pair
        set_field Pair.left, pair, a
        set_field Pair.right, pair, @error
        set_field Pair.left, a, pair
        return a
    }"

    a_load_is_counted_only_if_it_outlives_a_release ["roots"] "
    fn f(a: ref) -> int {
        left = get_field Pair.left, a
        right = get_field Pair.right, left
        call unlink, a
        weight = get_field Pair.weight, right
        return weight
    }"

    a_load_is_not_counted_while_its_slot_stays_the_same ["roots"] "
    fn f(a: ref) -> int {
        right = get_field Pair.right, a
        inner = get_field Pair.right, right
        call unlink, a
        weight = get_field Pair.weight, inner
        return weight
    }"

    a_load_is_counted_if_it_outlives_its_object ["roots"] "
    fn f() -> int {
        made = call make
        right = get_field Pair.right, made
        call collect
        weight = get_field Pair.weight, right
        return weight
    }"

    a_popped_value_takes_the_count_of_its_slot ["allocation", "roots"] "
    fn f(stack: ref, top: int) -> ref {
        value = get_item Refs, stack, top
        set_item Refs, stack, top, null
        return value
    }"

    a_value_that_dies_on_one_edge_splits_it ["roots"] "
    fn f(a: ref, c: word) -> ref {
        left = call make
        branch c, join(left), join(a)
    join(result: ref):
        return result
    }"

    exceptions_share_the_releases_on_their_way_out ["exceptions", "roots"] "
    fn f(a: ref) -> ref {
        left = get_field Pair.left, a
        x = call fail
        right = get_field Pair.right, a
        set_field Pair.right, a, null
        y = call fail
        call unlink, a
        set_field Pair.weight, right, y
        return left
    }"

    an_address_keeps_its_object ["roots"] "
    fn f(a: ref) -> int {
        made = call make
        address = address_of made
        field = word_add address, 16w
        weight = raw_load i64 0, field
        return weight
    }"
}
