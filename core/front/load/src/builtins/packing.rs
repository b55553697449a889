//! The module `_packing`, which `struct` is built on. The native layout is that of a 64-bit machine.

use std::rc::Rc;

use smallvec::SmallVec;

use super::Definitions;
use crate::protocols::numbers::Number;
use crate::{Exception, Interpreter, Module, Result, Tuple, Value};

/// So many values of one code, side by side.
#[derive(Clone, Copy)]
struct Run {
    code: u8,
    offset: u32,
    size: u32,
    count: u32,
}

struct Layout {
    runs: SmallVec<[Run; 4]>,
    size: usize,
    is_big_endian: bool,
}

/// A `struct.error`.
fn error(vm: &mut Interpreter, message: impl AsRef<str>) -> Exception {
    let made = vm.import_name("struct", "error");
    let made =
        made.and_then(|class| vm.instantiate_exception(&class, &Value::str(message.as_ref())));
    made.unwrap_or_else(|other| other)
}

impl Layout {
    fn of(vm: &mut Interpreter, format: &Value) -> Result<Layout> {
        Layout::parse(&vm.text::<u8>(format)?).map_err(|message| error(vm, message))
    }

    fn parse(format: &[u8]) -> std::result::Result<Layout, &'static str> {
        let (order, codes) = match format {
            [order @ (b'@' | b'=' | b'<' | b'>' | b'!'), codes @ ..] => (*order, codes),
            _ => (b'@', format),
        };
        let (mut runs, mut end, mut count) = (SmallVec::new(), 0usize, None::<usize>);
        for &code in codes.iter().filter(|code| !code.is_ascii_whitespace()) {
            let size = match code {
                b'0'..=b'9' => {
                    let tens = count.unwrap_or(0).saturating_mul(10);
                    count = Some(tens.saturating_add((code - b'0').into()));
                    continue;
                }
                b'x' | b'c' | b's' | b'?' | b'b' | b'B' => 1,
                b'h' | b'H' => 2,
                b'l' | b'L' if order == b'@' => 8,
                b'i' | b'I' | b'l' | b'L' | b'f' => 4,
                b'q' | b'Q' | b'd' | b'P' => 8,
                _ => return Err("bad char in struct format"),
            };
            let offset = if order == b'@' { end.next_multiple_of(size) } else { end };
            let repeats = count.take().unwrap_or(1);
            end = offset.saturating_add(size.saturating_mul(repeats));
            if end > i32::MAX as usize {
                return Err("total struct size too long");
            }
            let [offset, size, repeats] = [offset, size, repeats].map(|it| it as u32);
            match code {
                b'x' => {}
                b's' => runs.push(Run { code, offset, size: repeats, count: 1 }),
                _ => runs.push(Run { code, offset, size, count: repeats }),
            }
        }
        if count.is_some() {
            return Err("repeat count given without format specifier");
        }
        Ok(Layout { runs, size: end, is_big_endian: matches!(order, b'>' | b'!') })
    }

    fn count(&self) -> usize {
        self.runs.iter().map(|run| run.count as usize).sum()
    }

    /// Each value's code and bytes.
    fn fields(&self) -> impl Iterator<Item = (u8, std::ops::Range<usize>)> {
        self.runs.iter().flat_map(|&Run { code, offset, size, count }| {
            let [offset, size, count] = [offset, size, count].map(|it| it as usize);
            (0..count).map(move |index| (code, offset + index * size..offset + (index + 1) * size))
        })
    }
}

/// None if the code can't hold the value.
fn bits_of(vm: &mut Interpreter, code: u8, size: usize, value: &Value) -> Result<Option<u64>> {
    let integer = match (code, Number::of(value)) {
        (b'?', _) => return Ok(Some(vm.truth(value)?.into())),
        (b'd', _) => return Ok(Some(vm.float(value)?.to_bits())),
        (b'f', _) => return Ok(Some((vm.float(value)? as f32).to_bits().into())),
        (_, Some(Number::Int(number))) => Some(i128::from(number)),
        (_, Some(Number::Long(number))) => i128::try_from(&*number).ok(),
        _ => None,
    };
    let lowest = if code.is_ascii_lowercase() { -1 << (8 * size - 1) } else { 0 };
    Ok(integer.filter(|it| (lowest..lowest + (1 << (8 * size))).contains(it)).map(|it| it as u64))
}

fn pack(vm: &mut Interpreter, args: &[Value]) -> Result {
    let (layout, values) = (Layout::of(vm, &args[0])?, &args[1..]);
    if values.len() != layout.count() {
        let (wanted, given) = (layout.count(), values.len());
        return Err(error(vm, format!("pack expected {wanted} items for packing (got {given})")));
    }
    let mut data = vm.budget.repeated(&[0], layout.size as i64)?;
    for ((code, place), value) in layout.fields().zip(values) {
        let place = &mut data[place];
        if matches!(code, b'c' | b's') {
            place.iter_mut().zip(vm.text::<u8>(value)?.iter()).for_each(|(to, from)| *to = *from);
            continue;
        }
        let Some(bits) = bits_of(vm, code, place.len(), value)? else {
            let (code, shown) = (char::from(code), vm.repr(value)?);
            let shown = String::from_utf8_lossy(&shown);
            return Err(error(vm, format!("'{code}' format can't hold {shown}")));
        };
        place.copy_from_slice(&bits.to_le_bytes()[..place.len()]);
        if layout.is_big_endian {
            place.reverse();
        }
    }
    Ok(Value::str(data))
}

fn value_of(code: u8, bytes: &[u8], is_big_endian: bool) -> Value {
    let shift_in = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
    let bits = || match is_big_endian {
        true => bytes.iter().fold(0, shift_in),
        false => bytes.iter().rfold(0, shift_in),
    };
    match code {
        b'c' | b's' => Value::str(bytes),
        b'?' => Value::Bool(bits() != 0),
        b'd' => Value::Float(f64::from_bits(bits())),
        b'f' => Value::Float(f32::from_bits(bits() as u32).into()),
        b'a'..=b'z' => {
            let unused = 64 - 8 * bytes.len();
            Value::Int((bits() << unused) as i64 >> unused)
        }
        _ => i64::try_from(bits()).map_or_else(|_| Value::long(bits()), Value::Int),
    }
}

fn unpack(vm: &mut Interpreter, args: &[Value]) -> Result {
    let (layout, data) = (Layout::of(vm, &args[0])?, vm.text::<u8>(&args[1])?);
    if data.len() != layout.size {
        let message = format!("unpack requires a string argument of length {}", layout.size);
        return Err(error(vm, message));
    }
    vm.budget.reserve::<Value>(layout.count() as u64)?;
    let mut values = SmallVec::<[Value; 8]>::new();
    layout
        .fields()
        .for_each(|(code, at)| values.push(value_of(code, &data[at], layout.is_big_endian)));
    Ok(Value::Tuple(Tuple::taking(&mut values)))
}

pub(super) fn module() -> Rc<Module> {
    let module = Module::new("_packing");
    let table = Definitions::of_module(&module);
    table.def("calcsize(format)", |vm, args| Ok(Layout::of(vm, &args[0])?.size.into()));
    table.def("pack(format, *)", pack);
    table.def("unpack(format, data)", unpack);
    // The `(code, offset, size)` of each value, the whole size, and whether it is big-endian.
    table.def("layout(format)", |vm, args| {
        let layout = Layout::of(vm, &args[0])?;
        vm.budget.reserve::<[Value; 5]>(layout.count() as u64)?;
        let fields = layout.fields().map(|(code, at)| {
            Value::tuple([Value::character(code), at.start.into(), at.len().into()])
        });
        Ok(Value::tuple([Value::list(fields), layout.size.into(), layout.is_big_endian.into()]))
    });
    module
}
