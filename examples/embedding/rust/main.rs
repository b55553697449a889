//! A shop whose discounts are a script in Lox: `cargo run --release -- discount.lox`.

use std::cell::RefCell;
use std::collections::HashMap;
use std::error::Error;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use kindling::{Handle, Host, Program, Target};

/// Each customer, with the total of the order.
const ORDERS: [(i64, f64); 4] = [(1, 40.0), (2, 120.0), (1, 50.0), (1, 200.0)];

fn compile_lox() -> Result<Program, kindling::Error> {
    let folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    let examples = folders.map(|it| it.join("examples")).find(|it| it.join("lox").is_dir());
    let path = |name| examples.clone().unwrap_or_default().join(name).display().to_string();
    Program::compile(&Target {
        path: vec![path("lox")],
        ..Target::new(path("embedding/scripting.py"))
    })
}

/// What each order costs after its discount.
fn prices(program: &Program, script: &str) -> Result<Vec<f64>, kindling::Error> {
    let counts = Rc::new(RefCell::new(HashMap::<i64, f64>::new()));
    let known = counts.clone();
    let orders = move |_index: i64, customer: f64, _: f64, _: f64, _: f64| {
        known.borrow().get(&(customer as i64)).copied().unwrap_or(0.0)
    };

    let host = Host::new().import("call_host", orders).timeout(Duration::from_secs(1));
    let mut vm = program.start(host.max_memory(64 << 20))?;
    vm.call::<()>("define", ("orders", 0, 1))?;
    vm.call::<()>("run", (script,))?;
    let hook: Handle = vm.call("lookup", ("discount",))?;

    let mut prices = Vec::new();
    for (customer, total) in ORDERS {
        prices.push(total - vm.call::<f64>("call", (&hook, customer, total))?);
        *counts.borrow_mut().entry(customer).or_default() += 1.0;
    }
    Ok(prices)
}

fn main() -> Result<(), Box<dyn Error>> {
    let script = std::fs::read_to_string(std::env::args().nth(1).ok_or("name a script")?)?;
    for ((customer, total), price) in ORDERS.iter().zip(prices(&compile_lox()?, &script)?) {
        println!("customer {customer} pays {price:.2} of {total:.2}");
    }
    Ok(())
}

#[test]
fn the_hook_sets_the_prices_and_can_not_hang_the_shop() {
    let program = compile_lox().unwrap();
    assert_eq!(prices(&program, include_str!("discount.lox")).unwrap(), [40.0, 114.0, 49.0, 182.0]);
    let endless = prices(&program, "fun discount(a, b) { while (true) {} }").unwrap_err();
    assert_eq!(endless.kind, kindling::ErrorKind::Timeout);
    let wrong = prices(&program, "fun discount(a, b) { return orders(nil); }").unwrap_err();
    assert!(wrong.message.contains("Arguments must be numbers."), "{wrong}");
}
