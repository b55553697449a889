//! A program that translation has finished with: all that an instance needs, and no IR but jitcodes.

use std::rc::Rc;

use kindling_emit::OriginMap;
use kindling_ir::{Declarations, LayoutId, Mutability, Origin, Program};
use kindling_jitcodes::JitCodes;
use kindling_source::Sources;

use crate::wire::{Reader, Writer};
use crate::{Refusal, VERSION, program};

const RELEASE: &str = env!("CARGO_PKG_VERSION");

pub struct Executable {
    /// The program module, with the prebuilt heap in its data.
    pub module: Vec<u8>,
    /// The pages that the module's memory may grow to.
    pub max_pages: u32,
    /// Where the module's code comes from, for tracebacks.
    pub origins: OriginMap,
    pub declarations: Rc<Declarations>,
    /// Nothing if the JIT is off, or the program has no portal.
    pub jitcodes: Option<Rc<JitCodes>>,
    pub sources: Sources,
}

impl Executable {
    /// Emits a program that has been through the back end.
    pub fn new(
        program: Program,
        jitcodes: Option<Rc<JitCodes>>,
        sources: Sources,
        max_pages: u32,
    ) -> Executable {
        let (module, origins) = kindling_emit::program_module(&program, max_pages);
        let declarations = Rc::new(Declarations::of(program));
        Executable { module, max_pages, origins, declarations, jitcodes, sources }
    }

    /// Like a built file, the bytes hold positions in place of the sources' texts.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (mut writer, program) = (Writer::default(), &**self.declarations);
        writer.word(RELEASE);
        program::write(&mut writer, program, &self.sources);
        let mutability = |layout| (layout, program.item_mutability[layout]);
        writer.put(&program.layouts.keys().map(mutability).collect::<Vec<_>>());
        writer.put(&program.polls);
        writer.blob(&self.module);
        writer.put(&self.max_pages);
        writer.put(&self.origins.0);
        writer.list(self.jitcodes.as_deref().map(std::slice::from_ref).unwrap_or_default());
        writer.bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Executable, Refusal> {
        let reader = &mut Reader::new(bytes, VERSION);
        reader.choice(&[RELEASE], |release| release)?;
        let (mut program, sources) = program::read(reader)?;
        for (layout, mutability) in reader.get::<Vec<(LayoutId, Mutability)>>()? {
            program.item_mutability[layout] = mutability;
        }
        program.polls = reader.get()?;
        let executable = Executable {
            module: reader.blob()?.to_vec(),
            max_pages: reader.get()?,
            origins: OriginMap(reader.get::<Vec<(u32, Option<Origin>)>>()?),
            declarations: Rc::new(Declarations::of(program)),
            jitcodes: reader.get::<Option<JitCodes>>()?.map(Rc::new),
            sources,
        };
        reader.finish().map(|()| executable)
    }
}
