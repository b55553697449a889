//! A program that translation has finished with: all that an instance needs, and no IR but jitcodes.

use std::rc::Rc;

use kindling_abi::interface::Interface;
use kindling_emit::OriginMap;
use kindling_ir::{Declarations, Gc, LayoutId, Mutability, Op, Origin, Program};
use kindling_jitcodes::JitCodes;
use kindling_source::Sources;

use crate::wire::{Read, Reader, Stored, Writer, records, require, stored};
use crate::{BUILD, Refusal, VERSION, program};

pub struct Executable {
    /// The program module, with the prebuilt heap in its data.
    pub module: Vec<u8>,
    /// Where the module's code comes from, for tracebacks.
    pub origins: OriginMap,
    pub declarations: Rc<Declarations>,
    /// Nothing if the JIT is off, the program has no portal, or only [the base](Parts::base) was read.
    pub jitcodes: Option<Rc<JitCodes>>,
    pub sources: Sources,
    pub summary: Summary,
}

/// What an instance needs of its executable until a call fails or a loop is hot. It is quick to read.
#[derive(Clone)]
pub struct Summary {
    pub interface: Rc<Interface>,
    pub counts_references: bool,
    pub polls: bool,
    pub image_end: u32,
    /// For each driver of a module that counts for the JIT: the pointer of the function that interprets on.
    pub resumes: Vec<u32>,
    /// Tells this program from others, once it has been stored.
    checksum: u32,
}

records! {
    Summary { interface, counts_references, polls, image_end, resumes, checksum }
}

impl Summary {
    /// Takes [`Parts::base`].
    pub fn from_base(bytes: &[u8]) -> Result<Summary, Refusal> {
        Summary::read_first(&mut Reader::new(bytes, VERSION))
    }

    fn read_first(reader: &mut Reader) -> Read<Summary> {
        reader.choice(&[BUILD], |build| build)?;
        reader.get()
    }
}

/// An executable as bytes, which only this build of Kindling reads. They hold positions in place of source.
#[derive(Clone, Copy)]
pub struct Parts<B> {
    pub module: B,
    /// What a run without the JIT needs besides.
    pub base: B,
    /// What only the JIT needs. It is empty if there are no jitcodes.
    pub jit: B,
}

impl<B: AsRef<[u8]>> Parts<B> {
    pub fn borrowed(&self) -> Parts<&[u8]> {
        Parts { module: self.module.as_ref(), base: self.base.as_ref(), jit: self.jit.as_ref() }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::default();
        writer.word(BUILD);
        [&self.module, &self.base, &self.jit].iter().for_each(|part| writer.blob(part.as_ref()));
        writer.bytes
    }
}

impl<'b> Parts<&'b [u8]> {
    pub fn from_bytes(bytes: &'b [u8]) -> Result<Parts<&'b [u8]>, Refusal> {
        let reader = &mut Reader::new(bytes, VERSION);
        reader.choice(&[BUILD], |build| build)?;
        let parts = Parts { module: reader.blob()?, base: reader.blob()?, jit: reader.blob()? };
        reader.finish().map(|()| parts)
    }

    pub fn to_owned(self) -> Parts<Vec<u8>> {
        Parts { module: self.module.into(), base: self.base.into(), jit: self.jit.into() }
    }
}

impl Executable {
    /// Emits a program that has been through the back end.
    pub fn new(program: Program, jitcodes: Option<Rc<JitCodes>>, sources: Sources) -> Executable {
        let (module, origins) = kindling_emit::program_module(&program);
        let mut resumes = vec![0; jitcodes.as_ref().map_or(0, |_| program.drivers.len())];
        for (driver, &(_, pointer)) in jitcodes.iter().flat_map(|codes| &codes.glue.resume) {
            resumes[driver.as_u32() as usize] = pointer;
        }
        let summary = Summary {
            interface: program.interface.clone(),
            counts_references: program.gc() == Gc::Refcount,
            polls: program.polls,
            image_end: program.image.end(),
            resumes,
            checksum: 0,
        };
        // The log quotes the prebuilt string of a `jit_debug`.
        let codes = jitcodes.iter().flat_map(|codes| codes.calls.codes.values());
        let mut insts = codes.flat_map(|code| code.function.insts.values());
        let declarations =
            Rc::new(Declarations::of(program, insts.any(|it| it.op == Op::JitDebug)));
        Executable { module, origins, declarations, jitcodes, sources, summary }
    }

    pub fn to_parts(&self) -> Parts<Vec<u8>> {
        let (mut base, mut jit) = (Writer::default(), Writer::default());
        let (program, checksum) = (&**self.declarations, adler2::adler32_slice(&self.module));
        base.word(BUILD);
        base.put(&Summary { checksum, ..self.summary.clone() });
        program::write_objects(&mut base, program, &self.sources);
        program::write_routines(&mut base, program);
        write_origin_map(&mut base, &self.origins);
        if let Some(codes) = &self.jitcodes {
            jit.word(BUILD);
            jit.put(&checksum);
            program::write_counts(&mut jit, program);
            jit.count(program.origins.len());
            program::write_code(&mut jit, program);
            jit.put(&(program.memory_error, program.stack_overflow));
            let mutability = |layout| (layout, program.item_mutability[layout]);
            jit.put(&program.layouts.keys().map(mutability).collect::<Vec<_>>());
            jit.put(&program.image);
            jit.put(&**codes);
        }
        Parts { module: self.module.clone(), base: base.bytes, jit: jit.bytes }
    }

    /// `polls` says whether traces must visit the host, which they can only if the module does.
    pub fn from_parts(parts: Parts<&[u8]>, polls: bool) -> Result<Executable, Refusal> {
        let mut executable = Executable::from_base(parts.base)?;
        executable.module = parts.module.to_vec();
        if !parts.jit.is_empty() {
            let (declarations, codes) = executable.read_jit_part(parts.jit, polls)?;
            (executable.declarations, executable.jitcodes) = (declarations, Some(codes));
        }
        Ok(executable)
    }

    /// An executable with no module and no jitcodes, whose declarations have no functions.
    pub fn from_base(bytes: &[u8]) -> Result<Executable, Refusal> {
        let reader = &mut Reader::new(bytes, VERSION);
        let summary = Summary::read_first(reader)?;
        let (mut program, sources) = program::read_objects(reader)?;
        program::read_routines(reader, &mut program)?;
        (program.interface, program.polls) = (summary.interface.clone(), summary.polls);
        let declarations = Rc::new(Declarations::new(program, summary.image_end));
        let (module, jitcodes, origins) = (Vec::new(), None, read_origin_map(reader)?);
        let executable = Executable { module, origins, declarations, jitcodes, sources, summary };
        reader.finish().map(|()| executable)
    }

    /// Gives the whole declarations and the jitcodes, unless the bytes are another program's.
    pub fn read_jit_part(
        &self,
        bytes: &[u8],
        polls: bool,
    ) -> Result<(Rc<Declarations>, Rc<JitCodes>), Refusal> {
        let reader = &mut Reader::new(bytes, VERSION);
        reader.choice(&[BUILD], |build| build)?;
        require(reader.get::<u32>()? == self.summary.checksum)?;
        program::read_counts(reader)?;
        reader.counts.origins = reader.get()?;
        let mut program = Program::clone(&self.declarations);
        program::read_code(reader, &mut program)?;
        (program.memory_error, program.stack_overflow) = reader.get()?;
        for (layout, mutability) in reader.get::<Vec<(LayoutId, Mutability)>>()? {
            program.item_mutability[layout] = mutability;
        }
        program.image = reader.get()?;
        program.polls &= polls;
        let read = (Declarations::new(program, self.declarations.image_end), reader.get()?);
        reader.finish().map(|()| (Rc::new(read.0), Rc::new(read.1)))
    }
}

/// As two columns of differences, which compress to a fraction of the pairs.
fn write_origin_map(writer: &mut Writer, OriginMap(entries): &OriginMap) {
    writer.differences(entries.iter().map(|entry| entry.0));
    writer.differences(entries.iter().map(|entry| entry.1.map_or(0, |it| it.as_u32() + 1)));
}

fn read_origin_map(reader: &mut Reader) -> Read<OriginMap> {
    let (offsets, origins) = (reader.differences()?, reader.differences()?);
    require(origins.iter().all(|&origin| origin <= reader.counts.origins))?;
    let origins = origins.into_iter().map(|origin| origin.checked_sub(1).map(Origin::from_u32));
    Ok(OriginMap(offsets.into_iter().zip(origins).collect()))
}
