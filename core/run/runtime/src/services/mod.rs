//! Serves the guest's requests, all but the JIT's, from a [`System`].
//!
//! In come the bits of a service's arguments, out goes an `int` or the end of the run. **A service
//! never calls the guest**, so no object moves while it runs.

#[cfg(test)]
mod tests;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use kindling_abi::cell;
use kindling_ir::{Fault, Origin, Service, Storage};
use kindling_system::process::Process;
use kindling_system::process::requests::{Answer, Request};
use kindling_system::{Errno, System, float_text, math};

use crate::stack::Grants;
use crate::{Engine, Stop};

/// Back edges between two polls: enough to hide the crossing, and still well under a millisecond.
const COUNTDOWN: u64 = 50_000;
const FLUSH_INTERVAL_MS: f64 = 10.0;
/// The most bytes of an unfinished `print` that are held back.
const LONGEST_LINE: usize = 64 << 10;
const STDOUT: i32 = 1;
/// The status of a run that its host has interrupted: what a shell reports after Ctrl-C.
pub const INTERRUPTED: i32 = 130;

pub struct Services {
    system: Rc<dyn System>,
    process: Rc<RefCell<Process>>,
    argv: RefCell<Vec<Vec<u8>>>,
    deadline_ms: Cell<Option<f64>>,
    started_ms: f64,
    flushed_ms: Cell<f64>,
    grants: Grants,
    /// The replies that the guest has yet to take. They stack, since allocating one's string may
    /// run a finalizer that asks for another.
    replies: RefCell<Vec<Vec<u8>>>,
    /// The items of an unfinished `print`, each followed by a space.
    line: RefCell<Vec<u8>>,
}

impl Services {
    pub fn new(process: Rc<RefCell<Process>>) -> Services {
        process.borrow_mut().start();
        let system = process.borrow().system.clone();
        let now = system.now_ms();
        Services {
            system,
            process,
            argv: RefCell::default(),
            deadline_ms: Cell::default(),
            started_ms: now,
            flushed_ms: Cell::new(now),
            grants: Grants::default(),
            replies: RefCell::default(),
            line: RefCell::default(),
        }
    }

    /// Before each call of the guest. `argv` starts with the program's name, and the deadline is on
    /// the clock of [`System::now_ms`].
    pub fn begin(&self, argv: Vec<Vec<u8>>, deadline_ms: Option<f64>) {
        self.argv.replace(argv);
        self.deadline_ms.set(deadline_ms);
    }

    /// Adds a reply, which the guest takes before the earlier ones. Gives its length.
    pub fn reply(&self, bytes: Vec<u8>) -> u64 {
        let length = bytes.len() as u64;
        self.replies.borrow_mut().push(bytes);
        length
    }

    /// Does some work, and then drops the replies that an exception has kept the guest from taking.
    pub fn with_replies<T>(&self, work: impl FnOnce() -> T) -> T {
        let earlier = self.replies.borrow().len();
        let result = work();
        self.replies.borrow_mut().truncate(earlier);
        result
    }

    /// Stops a run that is interrupted or out of time.
    pub fn check_time(&self) -> Result<(), Stop> {
        self.go_on(self.deadline_ms.get().map_or(0.0, |_| self.system.now_ms()))
    }

    /// Writes what the program's files and streams hold back, but for an unfinished `print`.
    pub fn flush(&self) -> Result<(), Errno> {
        self.process.borrow_mut().finish()
    }

    /// Writes Kindling's own words to the program's stderr.
    pub fn complain(&self, text: &str) {
        self.process.borrow_mut().complain(text);
    }

    pub fn serve(
        &self,
        engine: &mut dyn Engine,
        service: Service,
        args: [u64; 4],
    ) -> Result<u64, Stop> {
        let [a, b, c, d] = args;
        let float = f64::from_bits;
        let answer = match service {
            Service::Fatal => {
                let fault = Fault::ALL.get(b as usize).copied().unwrap_or(Fault::Unreachable);
                return Err(Stop::Fault { fault, origin: Origin::from_u32(a as u32) });
            }
            Service::Exit => return Err(Stop::Exit(a as i32)),
            Service::Abort => {
                let message = String::from_utf8_lossy(&read_string(engine, a)).into_owned();
                return Err(Stop::Fatal { message, origin: None });
            }
            Service::GiveText | Service::CallExtern => {
                let message = "the program has called an extern, and no host supplies any".into();
                return Err(Stop::Fatal { message, origin: None });
            }
            Service::Poll => self.poll(engine)?,
            Service::MoreStack => Answer::Int(self.grants.extend(engine).into()),
            Service::HasListener => Answer::Int(self.system.has_listener().into()),
            Service::TakeCtrlC => Answer::Int(self.system.take_ctrl_c().into()),
            Service::TakeReply => self.take_reply(engine, a as u32),
            Service::PrintItem => return self.encode(self.print_item(engine, a)),
            Service::PrintNewline => return self.encode(self.print_line()),
            Service::PrintText => {
                return self.encode(self.end_line(|line| append_string(engine, a, line)));
            }
            Service::ArgumentCount => Answer::Int(self.argv.borrow().len() as u64),
            Service::Argument => {
                Answer::Reply(self.argv.borrow().get(a as usize).cloned().unwrap_or_default())
            }
            Service::Clock => Answer::float((self.system.now_ms() - self.started_ms) / 1000.0),
            Service::Sleep => self.sleep(float(a))?,
            Service::FormatFloat => {
                Answer::Reply(float_text::format(float(a), b as u8, c as i64, d).into_bytes())
            }
            Service::ParseFloat => {
                Answer::Int(float_text::parse(&read_string(engine, a)).map_or(!0, f64::to_bits))
            }
            Service::RoundFloat => Answer::float(float_text::round(float(a), b as i64, c != 0)),
            Service::Math => Answer::float(math::apply(a as usize, float(b), float(c))),
            _ => {
                let text = &mut |string| read_string(engine, string);
                return self.encode(self.process.borrow_mut().serve(Request {
                    service,
                    args,
                    text,
                }));
            }
        };
        self.encode(Ok(answer))
    }

    /// Writes what the program has left unwritten, however a call has ended. Fails if any of the
    /// program's output was lost.
    pub fn finish(&self) -> Result<(), Errno> {
        let line = if self.line.borrow().is_empty() { Ok(Answer::DONE) } else { self.print_line() };
        self.flush().and(line.map(drop))
    }

    fn encode(&self, outcome: Result<Answer, Errno>) -> Result<u64, Stop> {
        Ok(match outcome {
            Ok(Answer::Int(value)) => value,
            Ok(Answer::Reply(bytes)) => self.reply(bytes),
            Err(Errno(number)) => {
                self.check_time()?;
                (-i64::from(number)).cast_unsigned()
            }
        })
    }

    fn take_reply(&self, engine: &mut dyn Engine, string: u32) -> Answer {
        let length = engine.load(string + kindling_abi::LENGTH_OFFSET, Storage::U32) as usize;
        let reply = self.replies.borrow_mut().pop().unwrap_or_default();
        engine.write(string + kindling_abi::CHARS_OFFSET, &reply[..length.min(reply.len())]);
        Answer::DONE
    }

    fn poll(&self, engine: &mut dyn Engine) -> Result<Answer, Stop> {
        engine.store(cell::COUNTDOWN, Storage::U32, COUNTDOWN);
        self.grants.review(engine);
        let now = self.system.now_ms();
        if now - self.flushed_ms.get() >= FLUSH_INTERVAL_MS {
            self.flushed_ms.set(now);
            self.system.flush();
        }
        self.go_on(now).map(|()| Answer::DONE)
    }

    fn go_on(&self, now: f64) -> Result<(), Stop> {
        match self.deadline_ms.get() {
            _ if self.system.is_interrupted() => Err(Stop::Exit(INTERRUPTED)),
            Some(deadline) if now >= deadline => Err(Stop::Timeout),
            _ => Ok(()),
        }
    }

    fn sleep(&self, seconds: f64) -> Result<Answer, Stop> {
        const LONGEST: f64 = 1e9;
        let left =
            self.deadline_ms.get().map(|deadline| (deadline - self.system.now_ms()) / 1000.0);
        self.process.borrow_mut().sleep(seconds.min(left.unwrap_or(LONGEST)).max(0.0));
        self.check_time()?;
        if left.is_some_and(|left| left <= seconds) { Err(Stop::Timeout) } else { Ok(Answer::DONE) }
    }

    fn print_item(&self, engine: &mut dyn Engine, string: u64) -> Result<Answer, Errno> {
        let mut line = self.line.borrow_mut();
        append_string(engine, string, &mut line);
        let mut outcome = Ok(());
        if line.len() > LONGEST_LINE {
            outcome = self.process.borrow_mut().write(STDOUT, &line);
            line.clear();
        }
        line.push(b' ');
        outcome.map(|()| Answer::DONE)
    }

    fn print_line(&self) -> Result<Answer, Errno> {
        self.end_line(|line| line.push(b'\n'))
    }

    /// Writes the items so far, with what `ending` appends in place of the last space.
    fn end_line(&self, ending: impl FnOnce(&mut Vec<u8>)) -> Result<Answer, Errno> {
        let mut line = self.line.borrow_mut();
        line.pop();
        ending(&mut line);
        let outcome = self.process.borrow_mut().write(STDOUT, &line);
        line.clear();
        outcome.map(|()| Answer::DONE)
    }
}

fn append_string(engine: &mut dyn Engine, string: u64, bytes: &mut Vec<u8>) {
    let (string, start) = (string as u32, bytes.len());
    let length = engine.load(string + kindling_abi::LENGTH_OFFSET, Storage::U32) as usize;
    bytes.resize(start + length, 0);
    engine.read(string + kindling_abi::CHARS_OFFSET, &mut bytes[start..]);
}

pub fn read_string(engine: &mut dyn Engine, string: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    append_string(engine, string, &mut bytes);
    bytes
}
