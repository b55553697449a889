//! The limits on the time, the memory and the native stack that import time may use.

use std::cell::Cell;
use std::rc::Rc;

use kindling_system::System;

use super::BuiltinClasses;
use crate::objects::cycles;
use crate::objects::exception::ErrorDetail;
use crate::{Exception, Result, Type, Value};

#[derive(Clone, Debug)]
pub struct ImportLimits {
    /// The most Python calls in progress, whatever `sys.setrecursionlimit` asks for.
    pub max_depth: usize,
    /// The native stack that Python calls may use. Leave some hundreds of KB beyond it.
    pub stack_bytes: usize,
    /// On the clock of `System::now_ms`.
    pub deadline_ms: Option<f64>,
    /// In bytes: limits each allocation, and with `allocated` their sum.
    pub max_memory: usize,
    /// The bytes in use, if the host counts them.
    pub allocated: Option<fn() -> usize>,
}

impl Default for ImportLimits {
    fn default() -> ImportLimits {
        ImportLimits {
            max_depth: 100_000,
            stack_bytes: 700 << 10,
            deadline_ms: None,
            max_memory: 1 << 30,
            allocated: None,
        }
    }
}

/// How many calls and loop iterations pass between two looks at the clock.
const TICKS_PER_POLL: u32 = 16;

/// Memory grows by this much at least between two collections of cycles, unless the limit is reached.
const LEAST_GROWTH: usize = 16 << 20;
/// What an object is taken to need, where the host does not count bytes.
const BYTES_PER_OBJECT: usize = 256;

/// Accounts against the [`ImportLimits`], and raises a Python exception at each of them.
pub(crate) struct Budget {
    limits: ImportLimits,
    system: Rc<dyn System>,
    pub classes: BuiltinClasses,
    /// The levels of recursion in progress, and the native stack's address at the outermost.
    depth: usize,
    stack_base: usize,
    /// Calls of [`Budget::tick`] since the last poll.
    ticks: u32,
    /// The memory in use at which cycles are next collected.
    next_collection: Cell<usize>,
}

impl Budget {
    pub fn new(limits: ImportLimits, system: Rc<dyn System>, classes: BuiltinClasses) -> Budget {
        let next_collection = Cell::new(0);
        let budget =
            Budget { limits, system, classes, depth: 0, stack_base: 0, ticks: 0, next_collection };
        budget.schedule_collection();
        budget
    }

    /// Starts one more level of recursion, unless there is no room for it. See [`Budget::leave`].
    #[inline]
    pub fn try_enter(&mut self) -> bool {
        let marker = 0u8;
        let stack = std::ptr::from_ref(&marker).addr();
        if self.depth == 0 {
            self.stack_base = stack;
        }
        let has_room = self.depth < self.limits.max_depth
            && self.stack_base.abs_diff(stack) <= self.limits.stack_bytes;
        self.depth += usize::from(has_room);
        has_room
    }

    #[cold]
    pub fn too_deep(&self) -> Exception {
        self.classes.error(Type::RuntimeError, "maximum recursion depth exceeded")
    }

    #[inline]
    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    /// Counts one small step of work, and polls now and then.
    #[inline]
    pub fn tick(&mut self) -> Result<()> {
        self.ticks += 1;
        if self.ticks < TICKS_PER_POLL { Ok(()) } else { self.poll() }
    }

    /// Fails if the deadline has passed, the user has interrupted, or too much memory is in use.
    pub fn poll(&mut self) -> Result<()> {
        self.ticks = 0;
        if self.milliseconds_left().is_some_and(|left| left <= 0.0) || self.system.is_interrupted()
        {
            let class = Type::BaseException;
            return Err(self.classes.detailed_error(class, "out of time", ErrorDetail::Timeout));
        }
        self.reserve::<u8>(0)
    }

    /// None if there is no deadline.
    pub fn milliseconds_left(&self) -> Option<f64> {
        self.limits.deadline_ms.map(|deadline| deadline - self.system.now_ms())
    }

    fn in_use(&self) -> usize {
        match self.limits.allocated {
            Some(allocated) => allocated(),
            None => cycles::tracked_count() * BYTES_PER_OBJECT,
        }
    }

    /// Lets memory double, so that all collections together take linear time.
    fn schedule_collection(&self) {
        let in_use = self.in_use();
        self.next_collection.set(in_use.saturating_add(in_use.max(LEAST_GROWTH)));
    }

    /// Fails unless an allocation of `count` items keeps within the memory limit, once the cycles
    /// are freed.
    pub fn reserve<T>(&self, count: u64) -> Result<()> {
        let limit = self.limits.max_memory.min(isize::MAX as usize);
        let exceeds = |in_use: usize| {
            let counted = if self.limits.allocated.is_some() { in_use as u64 } else { 0 };
            count.saturating_mul(size_of::<T>() as u64).saturating_add(counted) > limit as u64
        };
        let in_use = self.in_use();
        if in_use < self.next_collection.get() && !exceeds(in_use) {
            return Ok(());
        }
        cycles::collect();
        self.schedule_collection();
        if exceeds(self.in_use()) {
            raise!(
                self,
                MemoryError,
                "import time and translation need more than the limit of {} MB",
                limit >> 20
            );
        }
        Ok(())
    }

    /// Appends to a vector that a program can make grow without end.
    #[inline]
    pub fn push<T>(&self, items: &mut Vec<T>, item: T) -> Result<()> {
        if items.len() == items.capacity() {
            self.reserve::<T>(items.len() as u64 * 2)?;
        }
        items.push(item);
        Ok(())
    }

    /// As [`Budget::push`], with the copy made in its place.
    #[inline]
    pub fn append(&self, items: &mut Vec<Value>, item: &Value) -> Result<()> {
        self.push(items, Value::None)?;
        if let Some(last) = items.last_mut() {
            last.clone_from(item);
        }
        Ok(())
    }

    pub fn joined<T: Clone>(&self, a: &[T], b: &[T]) -> Result<Vec<T>> {
        self.reserve::<T>(a.len() as u64 + b.len() as u64).map(|()| [a, b].concat())
    }

    pub fn repeated<T: Clone>(&self, items: &[T], count: i64) -> Result<Vec<T>> {
        let total = (items.len() as u64).saturating_mul(count.max(0) as u64);
        self.reserve::<T>(total)?;
        if let [item] = items {
            return Ok(vec![item.clone(); total as usize]);
        }
        let mut result = Vec::with_capacity(total as usize);
        result.extend_from_slice(&items[..items.len().min(total as usize)]);
        while result.len() < total as usize {
            result.extend_from_within(..result.len().min(total as usize - result.len()));
        }
        Ok(result)
    }
}
