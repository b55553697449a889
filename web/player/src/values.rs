//! The stack on which values cross between JavaScript and the player. A function for each type spares
//! numbers and plain strings any allocation in JavaScript.

use std::cell::RefCell;

use kindling_vm::{RawHandle, RawValue};
use wasm_bindgen::prelude::*;

use crate::text;

thread_local! {
    static STACK: RefCell<Vec<RawValue>> = const { RefCell::new(Vec::new()) };
}

pub fn push(value: RawValue) {
    STACK.with_borrow_mut(|stack| stack.push(value));
}

pub fn pop() -> RawValue {
    STACK.with_borrow_mut(Vec::pop).unwrap_or(RawValue::None)
}

/// In the order in which they were pushed.
pub fn pop_many(count: usize) -> Vec<RawValue> {
    STACK.with_borrow_mut(|stack| stack.drain(stack.len() - count..).collect())
}

pub fn pop_text() -> String {
    String::from_utf8_lossy(&bytes_of(pop())).into_owned()
}

pub fn bytes_of(value: RawValue) -> Vec<u8> {
    if let RawValue::Text(bytes) | RawValue::Bytes(bytes) = value { bytes } else { Vec::new() }
}

#[wasm_bindgen(js_name = giveNone)]
pub fn give_none() {
    push(RawValue::None);
}

#[wasm_bindgen(js_name = giveBool)]
pub fn give_bool(truth: bool) {
    push(RawValue::Bool(truth));
}

#[wasm_bindgen(js_name = giveNumber)]
pub fn give_number(number: f64) {
    push(RawValue::Number(number));
}

#[wasm_bindgen(js_name = giveBigInt)]
pub fn give_big_int(number: i64) {
    push(RawValue::Int(number));
}

/// For a string with no lone surrogate.
#[wasm_bindgen(js_name = giveText)]
pub fn give_text(text: String) {
    push(RawValue::Text(text.into()));
}

#[wasm_bindgen(js_name = giveUnits)]
pub fn give_units(units: &[u16]) {
    let unfit = || RawValue::Unfit("a string whose lone surrogates would come back changed".into());
    push(text::encode(units).map_or_else(unfit, RawValue::Text));
}

#[wasm_bindgen(js_name = giveBytes)]
pub fn give_bytes(bytes: Vec<u8>) {
    push(RawValue::Bytes(bytes));
}

#[wasm_bindgen(js_name = giveHandle)]
pub fn give_handle(class: u32, place: u32) {
    push(RawValue::Handle(RawHandle::new(class, place)));
}

#[wasm_bindgen(js_name = giveUnfit)]
pub fn give_unfit(phrase: String) {
    push(RawValue::Unfit(phrase));
}

/// A float, a bool, or an int that a number holds exactly. Any other int stays, and gives NaN.
#[wasm_bindgen(js_name = takeNumber)]
pub fn take_number() -> f64 {
    match pop() {
        RawValue::Float(number) => number,
        RawValue::Bool(truth) => truth.into(),
        RawValue::Int(number) if number.unsigned_abs() < 1 << 53 => number as f64,
        RawValue::None => 0.0,
        other => {
            push(other);
            f64::NAN
        }
    }
}

#[wasm_bindgen(js_name = takeBigInt)]
pub fn take_big_int() -> i64 {
    if let RawValue::Int(number) = pop() { number } else { 0 }
}

/// A handle's class times 2^32 plus its place, or -1 for `None`.
#[wasm_bindgen(js_name = takeHandle)]
pub fn take_handle() -> f64 {
    if let RawValue::Handle(RawHandle(bits)) = pop() { bits as f64 } else { -1.0 }
}

/// A string that is not UTF-8 comes as its code units.
#[wasm_bindgen(js_name = takeText, unchecked_return_type = "string | Uint16Array | Uint8Array | null")]
pub fn take_text() -> JsValue {
    match pop() {
        RawValue::Text(bytes) => match str::from_utf8(&bytes) {
            Ok(text) => text.into(),
            Err(_) => js_sys::Uint16Array::from(&text::decode(&bytes)[..]).into(),
        },
        RawValue::Bytes(bytes) => js_sys::Uint8Array::from(&bytes[..]).into(),
        _ => JsValue::NULL,
    }
}
