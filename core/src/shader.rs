//! A module's `shader` as GLSL, and as a running program that gives the uniforms of each frame.

use std::cell::RefCell;
use std::rc::Rc;

use kindling_ir::{Function, Program, Storage};
use kindling_runtime::{Engine, Stop};
pub use kindling_shader::GlslType as UniformType;
use kindling_shader::serializer::{self, MAILBOX, VALUES};
use kindling_shader::{CompiledShader, GlslType};
use kindling_source::{Diagnostic, Report, Sources};
use kindling_system::System;
use kindling_system::process::Process;
use kindling_vm::{Ending, Executable, Instance, RunError, cause};
use serde::Serialize;

use crate::translate::{Checked, Translation, optimize};
use crate::{Options, Runtime, Target, Variant};

const LAYOUT_VERSION: u32 = 1;
/// The cells along each side of the square, for a shader that has a `vertex`.
const GRID: u32 = 64;
const LARGEST_PICTURE: u32 = 4096;

/// As `kindling/shader/stages.py` numbers them.
enum Command {
    Animate = 1,
    Render,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct UniformLayout {
    #[cfg_attr(feature = "typescript", ts(type = "1"))]
    pub version: u32,
    /// The geometry: so many cells along each side of the square from (-1, -1) to (1, 1).
    pub grid: u32,
    pub uniforms: Vec<Uniform>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Uniform {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: UniformType,
    /// What it holds, as Python would write that.
    pub path: String,
    /// For a type id: what each value stands for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>", optional))]
    pub classes: Vec<UniformClass>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct UniformClass {
    pub id: u32,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum UniformValue {
    /// The components, those of a matrix column by column. A bool is 0 or 1.
    Numbers(Vec<f64>),
    /// Rows of RGBA, that of `v = 0` first.
    Texture { width: u32, height: u32, texels: Vec<u8> },
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "ShaderCode"))]
pub struct Shader {
    pub fragment: String,
    pub vertex: String,
    pub layout: UniformLayout,
    pub warnings: Vec<Report>,
    #[serde(skip)]
    recipe: Recipe,
}

/// All that starting it needs.
struct Recipe {
    /// Lowered, with the serializer.
    program: Program,
    sources: Sources,
    options: Options,
    system: Rc<dyn System>,
}

/// Imports the target and compiles its `shader`. The timeout holds for this, and then anew for
/// each call of the [`LiveShader`].
pub fn compile_shader(
    target: &Target,
    options: &Options,
    system: Rc<dyn System>,
    runtime: &dyn Runtime,
) -> Result<Shader, Vec<Report>> {
    let mut translation = Translation::new(target, options, system.clone(), runtime);
    let translated = translate(&mut translation, &mut |_, _, _| {});
    let (mut program, compiled) = translated.map_err(|errors| translation.reports(&errors))?;
    serializer::add(&mut program, &compiled.uniforms);
    let describe = |uniform: kindling_shader::Uniform| Uniform {
        name: uniform.name,
        ty: uniform.kind,
        path: uniform.path,
        classes: uniform.classes.into_iter().map(|(id, name)| UniformClass { id, name }).collect(),
    };
    let layout = UniformLayout {
        version: LAYOUT_VERSION,
        grid: if compiled.has_vertex { GRID } else { 1 },
        uniforms: compiled.uniforms.into_iter().map(describe).collect(),
    };
    let warnings = translation.warnings();
    let sources = translation.take_sources();
    let recipe = Recipe { program, sources, options: options.clone(), system };
    Ok(Shader { fragment: compiled.fragment, vertex: compiled.vertex, layout, warnings, recipe })
}

/// What [`dump`](super::dump) and [`shader_pipeline`](super::shader_pipeline) show of `fragment`.
pub fn shader_stages() -> Vec<&'static str> {
    kindling_shader::STAGES.into()
}

/// All that is wrong with a program. Of a shader, that takes in what a GPU can't do.
pub(crate) fn errors_of(
    translation: &mut Translation,
    program: Checked<Program>,
) -> Vec<Diagnostic> {
    match program {
        Ok(program) if translation.shader.is_none() => {
            translation.review(program);
            Vec::new()
        }
        Ok(program) => for_gpu(translation, &program, &mut |_, _, _| {}).err().unwrap_or_default(),
        Err(errors) => errors,
    }
}

type StageObserver<'o> = &'o mut dyn FnMut(&'static str, &Program, &Function);

/// The lowered program, and what the GPU gets of it.
pub(crate) fn translate(
    translation: &mut Translation,
    observer: StageObserver,
) -> Checked<(Program, CompiledShader)> {
    translation.wants_shader = true;
    let program = translation.checked_program()?;
    let compiled = for_gpu(translation, &program, observer)?;
    Ok((program, compiled))
}

fn for_gpu(
    translation: &mut Translation,
    program: &Program,
    observer: StageObserver,
) -> Checked<CompiledShader> {
    let (sources, paths) = (&translation.interpreter.sources, &translation.paths);
    let compiled = kindling_shader::compile(program.clone(), sources, paths, observer);
    compiled.map_err(|error| translation.placed_in_shader(vec![*error]))
}

impl Shader {
    /// Compiles `animate`, the serializer and `fragment` to WebAssembly, with the objects as import
    /// time left them.
    pub fn start(&self, runtime: &dyn Runtime) -> Result<LiveShader, String> {
        let Recipe { program, sources, options, system } = &self.recipe;
        let (mut program, variant) = (program.clone(), Variant::new(options, runtime));
        optimize(
            &mut program,
            false,
            &kindling_backend::Options { poll: variant.polls, sample: false },
            &mut (),
        );
        let executable = Rc::new(Executable::new(program, None, sources.clone()));
        let process = RefCell::new(Process::new(system.clone())).into();
        let (setup, observation) = (options.setup(runtime), Default::default());
        let instance =
            Instance::new(executable, process, setup, observation, None, |module, host| {
                runtime.instantiate(module, host)
            });
        Ok(LiveShader {
            instance: instance.map_err(|stop| cause(&stop, options.timeout))?,
            uniforms: self.layout.uniforms.clone(),
            options: options.clone(),
            system: system.clone(),
            failure: None,
        })
    }
}

/// The shader's objects, alive in an instance. An error is a traceback, and once there has been one
/// every call gives it again.
pub struct LiveShader {
    instance: Instance,
    uniforms: Vec<Uniform>,
    options: Options,
    system: Rc<dyn System>,
    failure: Option<RunError>,
}

impl LiveShader {
    /// Calls `animate`, and gives a value for each uniform of the layout.
    pub fn animate(&mut self, time: f64) -> Result<Vec<UniformValue>, String> {
        let count: usize = self.uniforms.iter().map(|uniform| uniform.ty.components()).sum();
        self.instance.engine().write(VALUES, &vec![0; count * 8]);
        self.command(Command::Animate, [time.to_bits(), 0])?;
        let (engine, mut addresses) = (self.instance.engine(), (VALUES..).step_by(8));
        let mut values = Vec::new();
        for Uniform { ty, path, .. } in &self.uniforms {
            let slots = addresses.by_ref().take(ty.components());
            let bits: Vec<u64> = slots.map(|address| engine.load(address, Storage::I64)).collect();
            values.push(match (ty, bits[0] as i64) {
                (GlslType::Sampler2D, address) => texture(engine, address as u32),
                (GlslType::Int | GlslType::Bool, number) => match i32::try_from(number) {
                    Ok(number) => UniformValue::Numbers(vec![number.into()]),
                    Err(_) => {
                        let why =
                            format!("`{path}` is {number}, and a GPU's integers have 32 bits");
                        return Err(self.failure.insert(RunError::new(why)).traceback.clone());
                    }
                },
                _ => UniformValue::Numbers(bits.into_iter().map(f64::from_bits).collect()),
            });
        }
        Ok(values)
    }

    /// Calls `fragment` for each pixel of the square. Gives rows of RGBA, bottom first.
    pub fn render(&mut self, width: u32, height: u32) -> Result<Vec<u8>, String> {
        if [width, height].iter().any(|side| !(1..=LARGEST_PICTURE).contains(side)) {
            return Err(format!("each side of a picture has from 1 to {LARGEST_PICTURE} pixels"));
        }
        let address = self.command(Command::Render, [width.into(), height.into()])? as u32;
        let mut pixels = vec![0; (width * height * 4) as usize];
        self.instance.engine().read(address + kindling_abi::CHARS_OFFSET, &mut pixels);
        Ok(pixels)
    }

    /// Why a call has failed, if one has. Every later call fails with the same traceback.
    pub fn failure(&self) -> Option<&RunError> {
        self.failure.as_ref()
    }

    fn command(&mut self, command: Command, args: [u64; 2]) -> Result<u64, String> {
        self.failure().map_or(Ok(()), |error| Err(error.traceback.clone()))?;
        for (address, bits) in (MAILBOX..).step_by(8).zip([command as u64, args[0], args[1]]) {
            self.instance.engine().store(address, Storage::I64, bits);
        }
        let deadline_ms = self.options.start_deadline(&*self.system);
        // A shader prints only to be debugged, so lost output is no reason to stop it.
        let why =
            match self.instance.run_main(self.options.invocation(Vec::new(), deadline_ms)).ending {
                Ending::Returned(result) => return Ok(result),
                Ending::Exited(status) => RunError::new(cause(&Stop::Exit(status), None)),
                Ending::Interrupted(why) | Ending::TimedOut(why) | Ending::Failed(why) => why,
            };
        Err(self.failure.insert(why).traceback.clone())
    }
}

/// `kindling/shader/texels.py` has the format. One that does not exist on this frame is black.
fn texture(engine: &mut dyn Engine, address: u32) -> UniformValue {
    if address == 0 {
        return UniformValue::Texture { width: 1, height: 1, texels: vec![0; 4] };
    }
    let start = address + kindling_abi::CHARS_OFFSET;
    let [width, height] = [start, start + 2].map(|at| engine.load(at, Storage::U16) as u32);
    let mut texels = vec![0; (width * height * 4) as usize];
    engine.read(start + 4, &mut texels);
    UniformValue::Texture { width, height, texels }
}
