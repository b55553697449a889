//! The module `_patterns`: at import time, it runs the code of `rpython/rlib/rsre/opcodes.py`.
//!
//! The running program has `matcher.py`, which would take a hundred times as long here. The two
//! share their compiler and their test programs.

use std::rc::Rc;

use super::Definitions;
use crate::interpreter::Budget;
use crate::protocols::text::{TextUnit, is_unicode};
use crate::{Interpreter, Module, Result, Value};

const LEADING_RUN: usize = 2;
const FIRST: usize = 3;
const START: usize = 14;
const NEGATED: usize = 8;
const CATEGORIES: usize = 9;
const RANGES: usize = 10;
const WORD: i64 = 16;
const ANY_CASE: i64 = 64;

#[derive(Clone, Copy, PartialEq)]
enum PatternOp {
    Char,
    Set,
    Run,
    Split,
    Jump,
    Save,
    Enter,
    Loop,
    Iterate,
    At,
    Same,
    Look,
    IfGroup,
    Match,
}

use PatternOp::*;

const OPS: [PatternOp; 14] =
    [Char, Set, Run, Split, Jump, Save, Enter, Loop, Iterate, At, Same, Look, IfGroup, Match];

/// On a shorter stack, a choice is kept with no look at where it leads.
const LONG_STACK: usize = 64;

#[derive(Clone, Copy)]
enum Backtrack {
    /// Go on at `pc`, from each position down to the lowest.
    Choice {
        pc: usize,
        position: usize,
        lowest: usize,
    },
    Restore {
        slot: usize,
        value: i64,
    },
}

/// For each category, its bit or that of its complement.
fn categories(code: u32) -> i64 {
    let it = code.character();
    let bit = |bit: i64, holds: bool| bit << u32::from(!holds);
    bit(1, it.is_numeric()) | bit(4, it.is_whitespace()) | bit(WORD, it.is_alphanumeric())
}

fn other_case(code: u32, categories: i64) -> u32 {
    let it = code.character();
    let other = match () {
        () if !it.is_ascii() && categories & ANY_CASE == 0 => None,
        () if it.is_lowercase() => {
            Some(it.to_uppercase()).filter(|all| all.len() == 1).and_then(|mut all| all.next())
        }
        () if it.is_uppercase() => it.to_lowercase().next(),
        () => None,
    };
    other.map_or(code, u32::from)
}

struct Matcher<'a, T> {
    budget: &'a mut Budget,
    pattern: &'a [Value],
    /// Up to the end of the search.
    text: &'a [T],
    slots: Vec<i64>,
    stack: Vec<Backtrack>,
}

impl<T: TextUnit> Matcher<'_, T> {
    /// A list that is no pattern gives some result, and no panic.
    fn word(&self, at: usize) -> i64 {
        if let Some(Value::Int(word)) = self.pattern.get(at) { *word } else { -1 }
    }

    fn count(&self, at: usize) -> usize {
        usize::try_from(self.word(at)).unwrap_or(usize::MAX)
    }

    fn op(&self, pc: usize) -> PatternOp {
        OPS.get(self.count(pc)).copied().unwrap_or(Match)
    }

    fn jump(&self, pc: usize) -> usize {
        pc.saturating_add_signed(self.word(pc + 1) as isize).min(self.pattern.len())
    }

    fn code_at(&self, position: usize) -> Option<u32> {
        self.text.get(position).map(|&unit| unit.into())
    }

    fn slot(&self, slot: usize) -> i64 {
        self.slots.get(slot).copied().unwrap_or(-1)
    }

    fn is_member(&self, set: usize, code: u32) -> bool {
        if code < 256 {
            return self.word(set + (code as usize >> 5)) >> (code & 31) & 1 != 0;
        }
        let wanted = self.word(set + CATEGORIES);
        let codes = [code, other_case(code, wanted)].map(i64::from);
        let is_in_range = |index: usize| {
            let low = set + RANGES + 1 + 2 * index;
            codes.iter().any(|code| (self.word(low)..=self.word(low + 1)).contains(code))
        };
        let ranges = self.count(set + RANGES).min(self.pattern.len());
        let found = wanted & (ANY_CASE - 1) & categories(code) != 0 || (0..ranges).any(is_in_range);
        found != (self.word(set + NEGATED) != 0)
    }

    /// Skips at most so many characters whose membership in the set is `wanted`.
    fn skip(&self, set: usize, position: usize, most: usize, wanted: bool) -> usize {
        let rest = self.text.get(position..).unwrap_or_default().iter().take(most);
        position + rest.take_while(|&&unit| self.is_member(set, unit.into()) == wanted).count()
    }

    fn is_at(&self, pc: usize, position: usize) -> bool {
        let (before, after) = (self.code_at(position.wrapping_sub(1)), self.code_at(position));
        let is_word = |code: Option<u32>| {
            let it = code.map_or(' ', u32::character);
            it == '_' || it.is_alphanumeric() && (it.is_ascii() || self.word(pc + 2) != 0)
        };
        match self.word(pc + 1) {
            0 => position == 0,
            1 => position == 0 || before == Some(10),
            2 => after.is_none(),
            3 => after.is_none() || after == Some(10) && position + 1 == self.text.len(),
            4 => after.is_none_or(|code| code == 10),
            place => !self.text.is_empty() && (is_word(before) != is_word(after)) == (place == 5),
        }
    }

    /// Where a group's text ends if it comes again at this position.
    fn repeat_of(&self, pc: usize, position: usize) -> Option<usize> {
        let (slot, case) = (self.count(pc + 1), self.word(pc + 2));
        let bound = |slot| usize::try_from(self.slot(slot)).ok();
        let old = self.text.get(bound(slot)?..bound(slot.checked_add(1)?)?)?;
        let is_same = |(&old, &new): (&T, &T)| {
            old == new || case != 0 && other_case(old.into(), case) == new.into()
        };
        let new = self.text.get(position..position + old.len())?;
        old.iter().zip(new).all(is_same).then_some(position + old.len())
    }

    /// Whether going on from here succeeds, if the next test decides that.
    fn outlook(&self, mut pc: usize, position: usize, to_the_end: bool) -> Option<bool> {
        while let op @ (Save | Jump) = self.op(pc) {
            let next = if op == Save { pc + 2 } else { self.jump(pc) };
            if next <= pc {
                return None;
            }
            pc = next;
        }
        let passes = match self.op(pc) {
            Match => return Some(position == self.text.len() || !to_the_end),
            Char => self.code_at(position).map(i64::from) == Some(self.word(pc + 1)),
            Set => self.skip(pc + 2, position, 1, true) > position,
            Run if self.word(pc + 2) > 0 => self.skip(pc + 4, position, 1, true) > position,
            At => self.is_at(pc, position),
            _ => true,
        };
        if passes { None } else { Some(false) }
    }

    /// Keeps a choice for later. So that a long match needs no more memory, one that is bound to
    /// fail is left out, and one that is bound to succeed takes the place of all others.
    fn keep(
        &mut self,
        run: &RunState,
        pc: usize,
        mut position: usize,
        lowest: usize,
    ) -> Result<()> {
        while self.stack.len() >= LONG_STACK {
            match self.outlook(pc, position, run.to_the_end) {
                Some(false) if position == lowest => return Ok(()),
                Some(false) => position -= 1,
                Some(true) => {
                    self.stack.truncate(run.floor);
                    break;
                }
                None => break,
            }
        }
        self.budget.push(&mut self.stack, Backtrack::Choice { pc, position, lowest })
    }

    /// Of a slot's values between two choices, only the oldest is kept.
    fn set_slot(&mut self, run: &RunState, slot: usize, new: i64) {
        let Some(own) = self.slots.get_mut(slot) else { return };
        let value = std::mem::replace(own, new);
        let saved = self.stack[run.floor..].iter().rev().map_while(|entry| match entry {
            Backtrack::Restore { slot, .. } => Some(*slot),
            Backtrack::Choice { .. } => None,
        });
        if !saved.take(LONG_STACK).any(|other| other == slot) {
            self.stack.push(Backtrack::Restore { slot, value });
        }
    }

    /// The next operation and position, unless this one fails.
    fn step(
        &mut self,
        run: &RunState,
        pc: usize,
        position: usize,
    ) -> Result<Option<(usize, usize)>> {
        let (first, here) = (self.count(pc + 1), position as i64);
        let stay = |pc| Some((pc, position));
        Ok(match self.op(pc) {
            Char => {
                (self.code_at(position) == Some(first as u32)).then_some((pc + 2, position + 1))
            }
            Set => {
                let is_member = self.code_at(position).is_some_and(|it| self.is_member(pc + 2, it));
                is_member.then(|| (self.jump(pc), position + 1))
            }
            Run => {
                let lowest = position.saturating_add(self.count(pc + 2));
                let (next, end) =
                    (self.jump(pc), self.skip(pc + 4, position, self.count(pc + 3), true));
                if end > lowest {
                    self.keep(run, next, end - 1, lowest)?;
                }
                (end >= lowest).then_some((next, end))
            }
            Split => self.keep(run, self.jump(pc), position, position).map(|()| stay(pc + 2))?,
            Jump => self.budget.tick().map(|()| stay(self.jump(pc)))?,
            Save => {
                self.set_slot(run, first, here);
                if first & 1 != 0 {
                    self.set_slot(run, 0, first as i64 >> 1);
                }
                stay(pc + 2)
            }
            Enter => {
                self.set_slot(run, first, 0);
                self.set_slot(run, first.wrapping_add(1), -1);
                stay(pc + 2)
            }
            Loop => {
                let (slot, inside, outside) = (self.count(pc + 2), pc + 6, self.jump(pc));
                let (turns, last_start) = (self.slot(slot), self.slot(slot.wrapping_add(1)));
                let (now, later) =
                    if self.word(pc + 5) != 0 { (inside, outside) } else { (outside, inside) };
                match () {
                    () if turns < self.word(pc + 3) => stay(inside),
                    () if turns == self.word(pc + 4) || last_start == here => stay(outside),
                    () => self.keep(run, later, position, position).map(|()| stay(now))?,
                }
            }
            Iterate => {
                if self.slot(first) >= self.word(pc + 2) {
                    self.set_slot(run, first.wrapping_add(1), here);
                }
                self.set_slot(run, first, self.slot(first) + 1);
                stay(pc + 3)
            }
            At => stay(pc + 3).filter(|_| self.is_at(pc, position)),
            Same => self.repeat_of(pc, position).map(|end| (pc + 3, end)),
            IfGroup => {
                let is_set = self.slot(self.count(pc + 2).wrapping_add(1)) >= 0;
                stay(if is_set { pc + 3 } else { self.jump(pc) })
            }
            Look => {
                (0..self.slots.len()).for_each(|slot| self.set_slot(run, slot, self.slot(slot)));
                let start = position.checked_sub(self.count(pc + 3));
                let end = start.map(|start| self.look(pc + 4, start)).transpose()?.flatten();
                stay(self.jump(pc)).filter(|_| end.is_some() != (self.word(pc + 2) != 0))
            }
            Match => None,
        })
    }

    fn look(&mut self, pc: usize, position: usize) -> Result<Option<usize>> {
        if !self.budget.try_enter() {
            return Err(self.budget.too_deep());
        }
        let end = self.run(pc, position, false);
        self.budget.leave();
        end
    }

    /// Where the match ends; or None, with the slots as they were.
    fn run(
        &mut self,
        mut pc: usize,
        mut position: usize,
        to_the_end: bool,
    ) -> Result<Option<usize>> {
        let run = RunState { floor: self.stack.len(), to_the_end };
        loop {
            if self.op(pc) == Match && (position == self.text.len() || !to_the_end) {
                self.stack.truncate(run.floor);
                return Ok(Some(position));
            }
            let mut next = self.step(&run, pc, position)?;
            (pc, position) = loop {
                if let Some(next) = next {
                    break next;
                }
                match self.stack.len() > run.floor {
                    false => return Ok(None),
                    true => next = self.backtrack()?,
                }
            };
        }
    }

    fn backtrack(&mut self) -> Result<Option<(usize, usize)>> {
        match self.stack.pop() {
            Some(Backtrack::Choice { pc, position, lowest }) => {
                if position > lowest {
                    self.stack.push(Backtrack::Choice { pc, position: position - 1, lowest });
                }
                return self.budget.tick().map(|()| Some((pc, position)));
            }
            Some(Backtrack::Restore { slot, value }) => self.slots[slot] = value,
            None => {}
        }
        Ok(None)
    }

    fn find(&mut self, mut start: usize, is_anchored: bool, to_the_end: bool) -> Result<[i64; 2]> {
        while start <= self.text.len() {
            if !is_anchored {
                start = self.skip(FIRST, start, usize::MAX, false);
            }
            match self.run(START, start, to_the_end)? {
                Some(end) => return Ok([start as i64, end as i64]),
                None if is_anchored => break,
                None => self.budget.tick()?,
            }
            if let run @ 1.. = self.count(LEADING_RUN).min(self.pattern.len()) {
                // From a later start in the same run, what follows would be tried at the same positions.
                start = self.skip(run + 4, start, usize::MAX, true);
            }
            start += 1;
        }
        Ok([start as i64, -1])
    }
}

/// One run of the matcher. A look around has its own, above the entries of the outer one.
struct RunState {
    floor: usize,
    to_the_end: bool,
}

fn find<T: TextUnit>(vm: &mut Interpreter, args: &[Value]) -> Result {
    let (Value::List(pattern), Value::List(slots)) = (&args[0], &args[4]) else {
        raise!(vm, TypeError, "the code of a pattern is a list");
    };
    let (text, start, end) = (vm.text::<T>(&args[1])?, vm.int(&args[2])?, vm.int(&args[3])?);
    let (is_anchored, to_the_end) = (vm.truth(&args[5])?, vm.truth(&args[6])?);
    let within = |place: i64| place.clamp(0, text.len() as i64) as usize;
    let (span, found) = {
        let mut matcher = Matcher {
            budget: &mut vm.budget,
            pattern: &pattern.items.borrow(),
            text: &text[..within(end)],
            slots: vec![-1; slots.items.borrow().len()],
            stack: Vec::with_capacity(16),
        };
        (matcher.find(within(start), is_anchored, to_the_end)?, matcher.slots)
    };
    slots.items.borrow_mut().iter_mut().zip(found).for_each(|(slot, it)| *slot = Value::Int(it));
    Ok(Value::tuple(span.map(Value::Int)))
}

pub(super) fn module() -> Rc<Module> {
    let module = Module::new("_patterns");
    let signature = "find(pattern, text, start, end, slots, is_anchored, to_the_end)";
    Definitions::of_module(&module).def(signature, |vm, args| {
        (if is_unicode(&args[1]) { find::<u32> } else { find::<u8> })(vm, args)
    });
    module
}
