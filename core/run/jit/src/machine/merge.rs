//! Merge points: where the blackhole stops, and where a recording finds its loops and its end.

use kindling_abi::cell;
use kindling_ir::{Callback, Const, DriverId, FuncId, InstData, Value};
use kindling_runtime::Stop;

use super::{Flow, Machine, Reg};
use crate::finish::Finisher;
use crate::guest::read_string;
use crate::log::{AbortReason, DropReason};
use crate::record::Arrival;
use crate::state::Inlining;
use crate::sweep;
use crate::trace::{Close, KeyId, Operand, TraceOp, TraceStart};

impl Machine<'_> {
    pub(super) fn merge_point(&mut self, driver: DriverId, inst: &InstData) -> Flow {
        let (greens, reds) = inst.args.split_at(self.jit.program.drivers[driver].greens.len());
        let (looping, outermost) = (self.top().activation.looping, self.frames.len() == 1);
        let has_key = self.recorder.is_some() && !self.are_too_varied(greens);
        let key = if has_key { Some(self.promoted_key(driver, greens)?) } else { None };
        let stays = match key {
            Some(key) if outermost => self.pass_outermost(key, driver, reds)?,
            Some(key) if looping => self.unrolls_once(key, driver, greens)?,
            Some(key) => !self.meets_others(key),
            None => false,
        };
        if let Some((key, recorder)) = key.zip(self.recorder.as_mut()).filter(|_| stays) {
            recorder.effect(TraceOp::Location(key), &[], inst.origin);
            let activation = &mut self.top_mut().activation;
            (activation.latest, activation.looping) = (Some(key), false);
            self.advance(inst);
            return Ok(None);
        }
        let values = self.read_all(&inst.args);
        if !outermost {
            return self.call_rest_of_portal(driver, key, &values);
        }
        if self.recorder.is_some() {
            let (greens, reds) = values.split_at(greens.len());
            let values = reds.iter().chain(greens).map(|reg| reg.operand).collect();
            self.finish(Close::Dispatch { driver, values }, None)?;
        }
        let increment = if looping { self.guest.word(cell::LOOP_INCREMENT) } else { 0 };
        Ok(Some(self.resume(driver, &values, increment)))
    }

    /// Notes that the recording has come to a key, and says whether it should end there for a trace
    /// that others share. A trace that the interpreter enters is the main path, and is kept whole.
    fn meets_others(&mut self, key: KeyId) -> bool {
        let (jit, position) = (self.jit, self.top().surrounding.then(Some(key)));
        let recorder = self.recorder.as_ref().expect("only a recording has keys");
        let Ok(limit) = u32::try_from(jit.settings.get().max_versions) else { return false };
        // A trace that starts at a junction must get past it, and one within a new loop must close that.
        let is_start = !recorder.is_bridge && recorder.last_arrival.is_none();
        if matches!(recorder.source, TraceStart::Key(_)) || is_start || !recorder.headers.is_empty()
        {
            return false;
        }
        let mut registry = jit.registry.borrow_mut();
        if recorder.is_bridge {
            registry.arrive(recorder.trace, position);
        }
        let is_junction = registry.junctions.arrivals(position) > limit;
        if let Some((function, call)) = recorder.started_in.filter(|_| is_junction)
            && jit.keys.note_multiplying(function, call)
        {
            let copies =
                registry.traces.iter().filter(|it| it.1.holdings.inlined.contains(&function));
            let copies: Vec<_> = copies.map(|(id, _)| id).collect();
            drop(registry);
            sweep::drop_now(jit, &mut self.guest, copies, DropReason::TooManyPaths);
        }
        is_junction
    }

    pub(super) fn promoted_key(
        &mut self,
        driver: DriverId,
        greens: &[Value],
    ) -> Result<KeyId, Stop> {
        greens.iter().try_for_each(|&green| self.promote(green))?;
        self.key(driver, greens)
    }

    /// The key of greens that are constants.
    pub(super) fn key(&mut self, driver: DriverId, greens: &[Value]) -> Result<KeyId, Stop> {
        let (jit, function) = (self.jit, &self.top().code.function);
        let constant =
            |&green: &Value| Const { ty: function.ty(green), bits: self.read(green).bits };
        let now = jit.registry.borrow().clock;
        let (key, is_new) = jit.keys.intern(driver, greens.iter().map(constant).collect(), now);
        self.recorder.iter().for_each(|recorder| jit.hold_key(recorder.trace, key));
        let is_wanted = jit.listener().is_some() || self.guest.engine.is_profiled();
        if is_new
            && is_wanted
            && let Some(location) = self.printed_location(driver, greens)?
        {
            jit.keys.set_location(key, location);
        }
        if let Some(test) = jit.program.drivers[driver].callback(Callback::NeverInline)
            && is_new
            && let Some(1..) = self.ask(test, greens)?
        {
            jit.keys.set_inlining(key, Inlining::Never);
        }
        Ok(key)
    }

    /// What the driver's `get_printable_location` says, if it has one.
    pub(super) fn printed_location(
        &mut self,
        driver: DriverId,
        greens: &[Value],
    ) -> Result<Option<String>, Stop> {
        let printer = self.jit.program.drivers[driver].callback(Callback::PrintableLocation);
        let text = printer.map(|printer| self.ask(printer, greens)).transpose()?.flatten();
        Ok(text.filter(|&text| text != 0).map(|text| read_string(self.guest.engine, text as u32)))
    }

    /// Calls one of the driver's callbacks, whose exceptions the program must not see.
    fn ask(&mut self, callback: FuncId, greens: &[Value]) -> Result<Option<u64>, Stop> {
        let bits: Vec<u64> = greens.iter().map(|&green| self.read(green).bits).collect();
        let answer = self.collecting(&mut 0, |guest| guest.call(callback, &bits))?;
        Ok(self.guest.take_exception().is_none().then_some(answer))
    }

    fn unrolls_once(
        &mut self,
        key: KeyId,
        driver: DriverId,
        greens: &[Value],
    ) -> Result<bool, Stop> {
        let Some(callback) =
            self.jit.program.drivers[driver].callback(Callback::UnrollOneIteration)
        else {
            return Ok(false);
        };
        let is_first = self.recorder.as_mut().is_some_and(|recorder| recorder.unrolled.insert(key));
        Ok(is_first && self.ask(callback, greens)?.is_some_and(|answer| answer != 0))
    }

    /// Whether the recording goes on.
    fn pass_outermost(
        &mut self,
        key: KeyId,
        driver: DriverId,
        reds: &[Value],
    ) -> Result<bool, Stop> {
        let (jit, looping) = (self.jit, self.top().activation.looping);
        let snapshot = self.snapshot(false);
        let operands: Vec<Operand> = reds.iter().map(|&red| self.read(red).operand).collect();
        if !looping && self.meets_others(key) {
            self.finish(Close::Join { key, reds: operands, snapshot }, None)?;
            return Ok(false);
        }
        let recorder = self.recorder.as_mut().expect("only a recording has keys");
        let is_start =
            recorder.last_arrival.is_none() && matches!(recorder.source, TraceStart::Key(_));
        let arrival = Arrival { key, position: recorder.ops.len(), reds: operands, snapshot };
        let is_compiled = jit.registry.borrow().target(key).is_some();
        let seen = looping.then(|| recorder.closing_header(key)).flatten();
        if looping && (is_compiled || seen.is_some()) {
            self.finish(arrival.jump(), seen.filter(|_| !is_compiled))?;
            return Ok(false);
        }
        if recorder.is_long() {
            if recorder.culprit().is_some() {
                self.abort_too_long()?;
            } else {
                let first = (!recorder.headers.is_empty()).then_some(0);
                self.finish(Close::Leave(arrival.snapshot), first)?;
            }
            return Ok(false);
        }
        recorder.last_arrival = Some(arrival.clone());
        if looping || is_start {
            jit.anchor_key(recorder.trace, key);
            let names = recorder.start_header(arrival, is_start, self.origin);
            let greens = jit.keys.get(key).greens.clone();
            let code = self.top().code;
            let params = &code.function.blocks[self.top().activation.place.block].params;
            for (&param, green) in params.iter().zip(greens) {
                self.write(param, green.into());
            }
            for (&red, name) in reds.iter().zip(names) {
                self.write(red, Reg { operand: name.into(), ..self.read(red) });
            }
        }
        if let Some((red, class)) = jit.program.drivers[driver].virtualizable
            && let Some(token) = jit.program.layouts[class].token
        {
            let (object, origin) = (self.read(reds[red]), self.origin);
            self.recorder.as_mut().expect("tested").take_virtualizable(object, token, origin);
        }
        Ok(true)
    }

    /// Ends the recording. `header` is the one of its loop headers where a new loop starts.
    pub(super) fn finish(&mut self, close: Close, header: Option<usize>) -> Result<(), Stop> {
        match self.recorder.take() {
            Some(recorder) => {
                Finisher::new(self.jit, &mut self.guest).compile(*recorder, close, header)
            }
            None => Ok(()),
        }
    }

    pub(super) fn abort_too_long(&mut self) -> Result<(), Stop> {
        let recorder = self.recorder.as_mut().expect("only a recording grows");
        for frame in &self.frames[1..] {
            if let Some(key) = frame.activation.key {
                recorder.note_inlined(key, frame.entered_at);
            }
        }
        let culprit = recorder.culprit();
        self.abort(AbortReason::TooLong, culprit)
    }

    /// `culprit` is a guest function that had better not be inlined.
    pub(super) fn abort(
        &mut self,
        reason: AbortReason,
        culprit: Option<KeyId>,
    ) -> Result<(), Stop> {
        match self.recorder.take() {
            Some(recorder) => {
                Finisher::new(self.jit, &mut self.guest).give_up(*recorder, reason, culprit)
            }
            None => Ok(()),
        }
    }
}
