//! Each test is a recorded trace, the passes that are on, and the trace that they make of it.

mod harness;
mod verifier;

use harness::optimized;
use insta::assert_snapshot;

#[test]
fn rewrite_folds_and_simplifies() {
    let trace = "
        (i0)
        i1 = int_add(2, 3)
        i2 = int_sub(i0, 1)
        i3 = int_add(i2, i1)
        i4 = int_mul(i3, 1)
        i5 = int_floordiv(i4, 8)
        return(i5)";
    assert_snapshot!(optimized("rewrite", trace), @r"
    label piece0(i0)
      i2 = int_add(i0, 4)
      i3 = int_shr(i2, 3)
      return(i3)
    ");
}

#[test]
fn a_guarded_equality_makes_a_constant() {
    let trace = "
        (i0)
        w1 = int_eq(i0, 4)
        guard_true(w1) [i0]
        i2 = int_mul(i0, i0)
        return(i2)";
    assert_snapshot!(optimized("rewrite", trace), @r"
    label piece0(i0)
      w1 = int_eq(i0, 4)
      guard_true(w1)
      return(16)
    ");
}

#[test]
fn ranges_remove_overflow_tests_and_checks() {
    let trace = "
        (i0, i1)
        w2 = int_lt(i0, i1)
        guard_true(w2) [i0, i1]
        w3 = add_overflows(i0, 1)
        guard_false(w3) [i0]
        i4 = int_and(i0, 255)
        w5 = uint_lt(i4, 256)
        check(w5)
        i6 = int_mod(i4, 7)
        return(i6)";
    assert_snapshot!(optimized("intbounds:rewrite", trace), @r"
    label piece0(i0, i1)
      w2 = int_lt(i0, i1)
      guard_true(w2)
      i3 = int_and(i0, 255)
      i4 = uint_rem(i3, 7)
      return(i4)
    ");
}

#[test]
fn a_sum_that_may_wrap_keeps_its_comparison() {
    let trace = "
        (i0)
        w1 = int_lt(0, i0)
        guard_true(w1) [i0]
        i2 = int_add(i0, 1)
        w3 = int_lt(0, i2)
        guard_true(w3) [i2]
        return(i2)";
    assert_snapshot!(optimized("intbounds:rewrite", trace), @r"
    label piece0(i0)
      w1 = int_lt(0, i0)
      guard_true(w1)
      i2 = int_add(i0, 1)
      w3 = int_lt(0, i2)
      guard_true(w3)
      return(i2)
    ");
}

#[test]
fn pure_ops_and_elidable_calls_are_reused() {
    let trace = "
        (i0, i1)
        i2 = int_xor(i0, i1)
        i3 = int_xor(i1, i0)
        i4 = call triple(i2)
        i5 = call triple(i3)
        w6 = int_lt(i4, i0)
        guard_true(w6) [i4]
        w7 = int_le(i0, i5)
        guard_false(w7) [i5]
        return(i5)";
    assert_snapshot!(optimized("pure", trace), @r"
    label piece0(i0, i1)
      i2 = int_xor(i0, i1)
      i3 = call triple(i2)
      w4 = int_lt(i3, i0)
      guard_true(w4)
      return(i3)
    ");
}

#[test]
fn objects_stay_virtual_through_a_guard() {
    let trace = "
        (i0, w1)
        p2 = new Box()
        set_field Box.value(p2, i0)
        set_field Box.link(p2, p2)
        guard_true(w1) [p2]
        p3 = get_field Box.link(p2)
        i4 = get_field Box.value(p3)
        return(i4)";
    assert_snapshot!(optimized("virtualize:rewrite", trace), @r"
    label piece0(i0, w1)
      guard_true(w1) with 1 virtual, 0 delayed
      return(i0)
    ");
}

#[test]
fn a_cycle_that_escapes_is_allocated_before_it_is_filled() {
    let trace = "
        (i0)
        p1 = new Box()
        p2 = new Other()
        set_field Box.link(p1, p2)
        set_field Box.link(p2, p1)
        set_field Box.value(p2, i0)
        return(p1)";
    assert_snapshot!(optimized("virtualize", trace), @r"
    label piece0(i0)
      p1 = new Box()
      p2 = new Other()
      set_field Box.link(p1, p2)
      set_field Box.value(p2, i0)
      set_field Box.link(p2, p1)
      return(p1)
    ");
}

#[test]
fn arrays_are_virtual_until_an_index_varies() {
    let trace = "
        (i0, i1)
        p2 = new_array(3)
        set_item(p2, 1, i0)
        i3 = get_item(p2, 1)
        i4 = length(p2)
        set_item(p2, 2, i4)
        i5 = get_item(p2, i1)
        i6 = int_add(i3, i5)
        return(i6)";
    assert_snapshot!(optimized("virtualize:rewrite", trace), @r"
    label piece0(i0, i1)
      p2 = new_array array<int>(3)
      set_item(p2, 1, i0)
      set_item(p2, 2, 3)
      i3 = get_item(p2, i1)
      i4 = int_add(i0, i3)
      return(i4)
    ");
}

#[test]
fn a_concatenation_that_is_only_measured_is_not_made() {
    let trace = "
        (p0, p1)
        p2 = call str.concat(p0, p1)
        w3 = raised()
        guard_false(w3) [p2]
        i4 = length(p2)
        return(i4)";
    assert_snapshot!(optimized("string", trace), @r"
    label piece0(p0, p1)
      i3 = length(p0)
      i4 = length(p1)
      i5 = int_add(i3, i4)
      return(i5)
    ");
}

#[test]
fn a_short_string_that_is_only_compared_is_not_made() {
    let trace = "
        (p0, i1)
        p2 = new_text(1)
        set_char(p2, 0, i1)
        w3 = call str.eq(p0, p2)
        i4 = word_to_int(w3)
        w5 = int_eq(i4, 1)
        guard_true(w5) [p2]
        return(i1)";
    assert_snapshot!(optimized("all", trace), @r"
    label piece0(p0, i1)
      i3 = length(p0)
      w4 = int_eq(i3, 1)
      w5 = ref_ne(p0, null)
      w6 = word_and(w4, w5)
      i7 = get_frozen_item(p0, 0)
      w8 = int_eq(i1, i7)
      w9 = word_and(w6, w8)
      guard_true(w9) with 1 virtual, 0 delayed
      return(i1)
    ");
}

#[test]
fn concatenations_are_made_in_one_allocation() {
    let trace = "
        (p0, p1)
        p2 = call str.concat(p0, p1)
        p3 = call str.concat(p2, p0)
        return(p3)";
    assert_snapshot!(optimized("string:pure:rewrite", trace), @r"
    label piece0(p0, p1)
      i4 = length(p0)
      i5 = length(p1)
      i6 = int_add(i4, i5)
      i7 = int_add(i4, i6)
      p3 = new_text(i7)
      copy_items(p0, p3, 0, 0, i4)
      copy_items(p1, p3, 0, i4, i5)
      copy_items(p0, p3, 0, i6, i4)
      return(p3)
    ");
}

#[test]
fn the_heap_cache_respects_aliases_and_effects() {
    let trace = "
        (p0, p1, i2)
        i3 = get_field Box.value(p0)
        call write_link(p1)
        i4 = get_field Box.value(p0)
        set_field Box.value(p1, i4)
        i5 = get_field Box.value(p0)
        call write_value(p1)
        i6 = get_field Box.value(p0)
        i7 = int_add(i5, i6)
        return(i7)";
    assert_snapshot!(optimized("heap", trace), @r"
    label piece0(p0, p1, i2)
      i3 = get_field Box.value(p0)
      call write_link(p1)
      set_field Box.value(p1, i3)
      i4 = get_field Box.value(p0)
      call write_value(p1)
      i5 = get_field Box.value(p0)
      i6 = int_add(i4, i5)
      return(i6)
    ");
}

#[test]
fn a_dict_lookup_is_reused_until_its_dict_may_change() {
    let trace = "
        (p0, i1, p2)
        i3 = call dict.lookup(p0, i1, i1)
        call write_link(p2)
        i4 = call dict.lookup(p0, i1, i1)
        set_item(p2, i4, i1)
        i5 = call dict.lookup(p0, i1, i1)
        return(i5)";
    assert_snapshot!(optimized("heap", trace), @r"
    label piece0(p0, i1, p2)
      i3 = call dicts._find_plain<dict[int,int],int,int>(p0, i1, i1)
      call write_link(p2)
      set_item(p2, i3, i1)
      i4 = call dicts._find_plain<dict[int,int],int,int>(p0, i1, i1)
      return(i4)
    ");
}

#[test]
fn a_store_waits_and_is_overwritten() {
    let trace = "
        (p0, i1, w2)
        set_field Box.value(p0, 1)
        set_field Box.value(p0, i1)
        p3 = new Box()
        set_field Box.link(p0, p3)
        guard_true(w2) [p0]
        set_field Box.link(p0, null)
        return(i1)";
    assert_snapshot!(optimized("heap:virtualize", trace), @r"
    label piece0(p0, i1, w2)
      set_field Box.value(p0, i1)
      guard_true(w2) with 1 virtual, 1 delayed
      set_field Box.link(p0, null)
      return(i1)
    ");
}

#[test]
fn a_virtualizable_stays_out_of_date_across_a_call_that_can_force() {
    let trace = "
        (p0, i1)
        own_virtualizable(p0)
        p2 = new Box()
        set_field Box.value(p2, i1)
        set_field Frame.top(p0, p2)
        i3 = call peek() [p0, i3]
        set_field Frame.top(p0, null)
        return(i3)";
    assert_snapshot!(optimized("all", trace), @r"
    label piece0(p0, i1)
      force_virtualizable(p0)
      i3 = call peek()
      p4 = forced()
      w5 = ref_eq(p4, null)
      guard_true(w5)
      set_field Frame.top(p0, null)
      return(i3)
    ");
}

#[test]
fn a_class_guard_implies_the_null_guard_before_it() {
    let trace = "
        (p0)
        w1 = ref_ne(p0, null)
        guard_true(w1) [p0]
        w2 = class_of(p0)
        w3 = word_eq(w2, Box)
        guard_true(w3) [p0]
        return(p0)";
    assert_snapshot!(optimized("rewrite", trace), @r"
    label piece0(p0)
      w1 = ref_ne(p0, null)
      guard_true(w1) implied
      w2 = class_of(p0)
      w3 = word_eq(w2, Box)
      guard_true(w3)
      return(p0)
    ");
}

#[test]
fn peeling_hoists_invariants_and_keeps_a_box_virtual() {
    let trace = "
        (p0, p1)
        i2 = get_field Box.value(p0)
        i3 = get_field Box.value(p1)
        i4 = call triple(i3)
        w5 = int_lt(i2, i4)
        guard_true(w5) [p0, p1]
        i6 = int_add(i2, 1)
        p7 = new Box()
        set_field Box.value(p7, i6)
        jump(p7, p1)";
    assert_snapshot!(optimized("all", trace), @r"
    label piece0(p0, p1)
      i2 = get_field Box.value(p0)
      i3 = get_field Box.value(p1)
      i4 = call triple(i3)
      w5 = int_lt(i2, i4)
      guard_true(w5)
      i6 = int_add(i2, 1)
      jump piece1(p1, i4, i6)
    label piece1(p1, i4, i6)
      w9 = int_lt(i6, i4)
      guard_true(w9) with 1 virtual, 0 delayed
      i10 = int_add(i6, 1)
      jump piece1(p1, i4, i10)
    ");
}

#[test]
fn peeling_does_not_hoist_what_the_loop_may_write() {
    let trace = "
        (p0, p1)
        i2 = get_field Box.value(p0)
        i3 = int_add(i2, 1)
        set_field Box.value(p1, i3)
        jump(p0, p1)";
    assert_snapshot!(optimized("all", trace), @r"
    label piece0(p0, p1)
      i2 = get_field Box.value(p0)
      i3 = int_add(i2, 1)
      set_field Box.value(p1, i3)
      jump piece1(p0, p1)
    label piece1(p0, p1)
      i4 = get_field Box.value(p0)
      i5 = int_add(i4, 1)
      set_field Box.value(p1, i5)
      jump piece1(p0, p1)
    ");
}

#[test]
fn with_every_pass_off_the_trace_stays() {
    let trace = "
        (p0)
        p1 = new Box()
        set_field Box.link(p1, p0)
        p2 = get_field Box.link(p1)
        jump(p2)";
    assert_snapshot!(optimized("", trace), @r"
    label piece0(p0)
      p1 = new Box()
      set_field Box.link(p1, p0)
      p2 = get_field Box.link(p1)
      w3 = in_debt()
      guard_false(w3)
      jump piece0(p2)
    ");
}
