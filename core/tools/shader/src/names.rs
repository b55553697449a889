//! Names for prebuilt objects, and identifiers that GLSL takes.

use std::collections::VecDeque;

use kindling_load::rpython::Mark;
use kindling_load::{Identity, Module, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::glsl::helpers;

/// How Python reaches the object at each address, such as `shader.lights[0]`.
pub type Paths = FxHashMap<u32, String>;

/// Objects that lie deeper, or come later, than this go without a name.
const MAX_PATH: usize = 200;
const MAX_OBJECTS: usize = 50_000;
const MAX_IDENTIFIER: usize = 60;

/// Gives each prebuilt object its shortest path from `shader`, or else from another global.
pub fn paths(module: &Module, addresses: &FxHashMap<Identity, u32>) -> Paths {
    let (mut paths, mut seen) = (Paths::default(), FxHashSet::default());
    let globals = module.dict.named_items().into_iter().map(|(name, it)| (name.to_string(), it));
    let (shader, others) = globals.partition(|(name, _)| name == crate::object::GLOBAL);
    for mut queue in [shader, others] as [VecDeque<(String, Value)>; 2] {
        while let Some((path, value)) = queue.pop_front().filter(|_| seen.len() < MAX_OBJECTS) {
            if path.len() > MAX_PATH || value.object_id().is_some_and(|id| !seen.insert(id)) {
                continue;
            }
            let attributes = match &value {
                Value::Instance(instance) => instance.dict().named_items(),
                Value::Class(class) => class.dict.named_items(),
                _ => Vec::new(),
            };
            queue.extend(attributes.into_iter().map(|(name, it)| (attribute(&path, &name), it)));
            let items = value.as_sequence().unwrap_or_default().into_iter().enumerate();
            let objects = items.filter(|(_, item)| item.object_id().is_some());
            queue.extend(objects.map(|(index, item)| (format!("{path}[{index}]"), item)));
            if let Some(&address) = addresses.get(&value.identity()) {
                paths.entry(address).or_insert(path);
            }
        }
    }
    paths
}

/// The path of an attribute. A vector and the value inside it share one path.
pub fn attribute(path: &str, name: &str) -> String {
    if name == Mark::GlslValue.name() { path.to_owned() } else { format!("{path}.{name}") }
}

/// The keywords and reserved words of GLSL ES 3.00, and those that its compilers take from later
/// versions. Python's own keywords are among them, since `in_` loses its underscore.
const KEYWORDS: &str = "active asm atomic_uint attribute bool break buffer case cast centroid \
    class coherent common const continue default discard do double else enum extern external \
    false filter fixed flat float for goto half highp if in inline inout input int interface \
    invariant layout long lowp mediump namespace noinline noperspective out output packed \
    partition patch precise precision public readonly resource restrict return sample shared \
    short sizeof smooth static struct subroutine superp switch template this true typedef uint \
    uniform union unsigned using varying void volatile while writeonly";

/// The built-in functions, which no global may redeclare, and which a local would hide.
const FUNCTIONS: &str = "radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh \
    atanh pow exp log exp2 log2 sqrt inversesqrt abs sign floor trunc round roundEven ceil fract \
    mod modf min max clamp mix step smoothstep isnan isinf floatBitsToInt floatBitsToUint \
    intBitsToFloat uintBitsToFloat packSnorm2x16 unpackSnorm2x16 packUnorm2x16 unpackUnorm2x16 \
    packHalf2x16 unpackHalf2x16 length distance dot cross normalize faceforward reflect refract \
    matrixCompMult outerProduct transpose determinant inverse lessThan lessThanEqual greaterThan \
    greaterThanEqual equal notEqual any all not texture dFdx dFdy fwidth";

/// Functions and keywords of extensions, which Khronos's compiler reserves though they are off.
const EXTENSIONS: &str = "absoluteDifference addSaturate average averageRounded controlBarrier \
    countLeadingZeros countTrailingZeros memoryBarrier multiply32x16 subtractSaturate nonprivate \
    devicecoherent queuefamilycoherent shadercallcoherent subgroupcoherent workgroupcoherent \
    beginInvocationInterlockARB endInvocationInterlockARB debugPrintfEXT helperInvocationEXT \
    shadow2DEXT shadow2DProjEXT";

/// The names that every shader of ours has.
const INTERFACE: &str = "main position corner frag_color";

/// Each of these starts the names of several types or functions.
const STEMS: [&str; 6] = ["vec", "mat", "sampler", "image", "texture", "texel"];

fn is_reserved(name: &str) -> bool {
    let has_stem = |name: &str| {
        let mut rests = STEMS.iter().filter_map(|stem| name.strip_prefix(stem));
        rests.any(|rest| rest.starts_with(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase()))
    };
    let words =
        [KEYWORDS, FUNCTIONS, EXTENSIONS, INTERFACE].into_iter().flat_map(|words| words.split(' '));
    has_stem(name) || has_stem(&name[1..]) || words.chain(helpers::names()).any(|it| it == name)
}

/// Hands out identifiers, each once.
#[derive(Default)]
pub struct Identifiers {
    /// The identifiers in use, each with the last number that was appended to make another unique.
    taken: FxHashMap<String, u32>,
}

impl Identifiers {
    /// Takes an identifier that was handed out for another stage, exactly as it is.
    pub fn keep(&mut self, name: &str) {
        self.taken.insert(name.to_owned(), 1);
    }

    pub fn fresh(&mut self, wish: &str) -> String {
        let words = wish.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
        let mut stem = words.collect::<Vec<_>>().join("_");
        stem.truncate(MAX_IDENTIFIER);
        stem.truncate(stem.trim_end_matches('_').len());
        let first_word = stem.split('_').next().unwrap_or_default().to_ascii_lowercase();
        if !stem.starts_with(char::is_alphabetic) || first_word == "gl" || first_word == "webgl" {
            stem.insert(0, 'v');
        }
        let mut name = if is_reserved(&stem) { format!("{stem}_") } else { stem.clone() };
        let mut number = self.taken.get(&name).copied().unwrap_or(1);
        let first = name.clone();
        while self.taken.contains_key(&name) {
            number += 1;
            name = format!("{stem}_{number}");
        }
        self.taken.insert(name.clone(), 1);
        self.taken.insert(first, number);
        name
    }
}
