//! The tree of a Python 2.7 program, with every variable resolved.
//!
//! The parser spells some constructs with others, so that later stages meet fewer:
//!
//! - `def` and `class` are an [`StmtKind::Assign`] of an [`ExprKind::Function`] or
//!   [`ExprKind::Class`], inside one call for each decorator.
//! - A lambda is a function whose body is one `return`.
//! - A tuple parameter is a parameter named `.N`, which the body's first statements unpack.
//! - Generator expressions and set and dict comprehensions are generator functions.
//! - `with a, b:` is two nested statements, and `import a, b` two statements in a row.
//! - `super()` is `super(__class__, self)`; see [`Class::class_cell`].
//! - Annotations and the cause of `raise ... from` are dropped, and `__private` names are mangled.
//!
//! **[`MAX_NESTING`](super::MAX_NESTING) bounds the depth of the tree**, so a walk may recurse.
//! Chains of operators and of `elif` are flat, and can be of any length.

use std::rc::Rc;

use kindling_source::{Diagnostic, Span};
use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use crate::Name;

/// A file, or the text given to `exec` or `eval`. The body for `eval` is one `return` statement.
#[derive(Debug)]
pub struct Module {
    /// Its variables are [`Binding::Dynamic`] or [`Binding::Global`]: it has no slots or cells.
    pub body: Vec<Stmt>,
    pub doc: Option<Rc<[u8]>>,
    pub future: Future,
    pub warnings: Vec<Diagnostic>,
    /// Each mention of a variable that is or may be a global, and whether it assigns or deletes.
    pub global_uses: Vec<(Name, bool)>,
}

/// What `from __future__ import` has switched on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Future {
    /// Already applied: `/` is parsed as [`BinaryOp::TrueDiv`].
    pub division: bool,
    pub absolute_import: bool,
    pub print_function: bool,
    pub unicode_literals: bool,
}

/// The code of a `def`, a lambda or a comprehension.
#[derive(Debug)]
pub struct Function {
    /// `<lambda>`, `<genexpr>`, `<setcomp>` or `<dictcomp>` if it has none.
    pub name: Name,
    /// From `def` to the closing parenthesis.
    pub span: Span,
    /// Parameter `i` arrives in slot `i`. Then come `*args` and `**kwargs`, if present.
    pub params: Vec<Param>,
    pub star: Option<Param>,
    pub double_star: Option<Param>,
    pub body: Vec<Stmt>,
    pub doc: Option<Rc<[u8]>>,
    pub scope: Scope,
}

#[derive(Clone, Copy, Debug)]
pub struct Param {
    pub name: Name,
    pub span: Span,
}

/// The code of a `class` statement. Its own variables are [`Binding::Dynamic`].
#[derive(Debug)]
pub struct Class {
    pub name: Name,
    /// From `class` to the end of the bases.
    pub span: Span,
    pub body: Vec<Stmt>,
    pub doc: Option<Rc<[u8]>>,
    pub scope: Scope,
    /// The cell of `scope` that is to hold the finished class, if a method calls `super()`.
    pub class_cell: Option<u32>,
}

/// Where the variables of a function or a class body live.
///
/// A frame has one slot for each of `locals`, and an array of cells: first a new one for each of
/// `cells`, then the closure's, one for each of `free`.
#[derive(Debug, Default)]
pub struct Scope {
    pub locals: Vec<Name>,
    pub cells: Vec<CellVariable>,
    pub free: Vec<FreeVariable>,
    /// The slots that each loop assigns or deletes. The key is the offset of the loop's statement,
    /// or of its target in a list comprehension.
    pub assigned_in_loops: FxHashMap<u32, Vec<u32>>,
    pub is_generator: bool,
    pub future: Future,
}

/// A variable that an inner scope uses.
#[derive(Clone, Copy, Debug)]
pub struct CellVariable {
    pub name: Name,
    /// For a parameter, the slot whose value the cell starts with.
    pub param: Option<u32>,
}

/// A variable of an outer function.
#[derive(Clone, Copy, Debug)]
pub struct FreeVariable {
    pub name: Name,
    /// Its index among the cells of the frame that runs the `def` or `class`.
    pub outer: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub name: Name,
    pub binding: Binding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    /// A slot of the frame.
    Local(u32),
    /// An index into the frame's cells: [`Scope::cells`], then [`Scope::free`].
    Cell(u32),
    /// In the globals, or else a builtin.
    Global,
    /// In the frame's dictionary of locals, or else as `Global`. Stores go to that dictionary.
    Dynamic,
}

#[derive(Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    /// For a compound statement, the span covers only the first line.
    pub span: Span,
    /// The `yield`s in its own expressions, without those of the statements within it.
    pub yields: u32,
    /// Likewise its list comprehensions, the only expressions that assign to variables.
    pub list_comprehensions: u32,
}

impl Stmt {
    /// Its counts are taken once its scope is resolved.
    pub(crate) fn new(span: Span, kind: StmtKind) -> Stmt {
        Stmt { kind, span, yields: 0, list_comprehensions: 0 }
    }
}

/// A *target* is a `Variable`, `Attribute` or `Subscript`, or a `Tuple` or `List` of targets.
#[derive(Debug)]
pub enum StmtKind {
    Expr(Expr),
    /// `a = b = value`: targets are assigned from left to right.
    Assign {
        targets: Vec<Expr>,
        value: Expr,
    },
    AugAssign {
        target: Box<Expr>,
        op: BinaryOp,
        value: Box<Expr>,
    },
    Delete(Vec<Expr>),
    /// `print >>dest, values`; a trailing comma clears `newline`.
    Print {
        dest: Option<Box<Expr>>,
        values: Vec<Expr>,
        newline: bool,
    },
    Pass,
    Break,
    Continue,
    Return(Option<Expr>),
    /// `raise`, `raise a`, `raise a, b` or `raise a, b, c`.
    Raise(Vec<Expr>),
    Assert {
        test: Box<Expr>,
        message: Option<Box<Expr>>,
    },
    /// The `if` and each `elif`.
    If {
        branches: Vec<(Expr, Vec<Stmt>)>,
        orelse: Vec<Stmt>,
    },
    While {
        test: Box<Expr>,
        body: Vec<Stmt>,
        orelse: Vec<Stmt>,
    },
    For {
        target: Box<Expr>,
        iterable: Box<Expr>,
        body: Vec<Stmt>,
        orelse: Vec<Stmt>,
    },
    /// With `finally` too, this is the body of a `TryFinally`.
    TryExcept {
        body: Vec<Stmt>,
        handlers: Vec<Handler>,
        orelse: Vec<Stmt>,
    },
    TryFinally {
        body: Vec<Stmt>,
        finally: Vec<Stmt>,
    },
    With {
        manager: Box<Expr>,
        target: Option<Box<Expr>>,
        body: Vec<Stmt>,
    },
    /// `import a.b.c` binds `a` to `target`; with `as` it is `aliased`, and binds `a.b.c`.
    Import {
        path: Vec<Name>,
        target: Variable,
        aliased: bool,
    },
    /// `from ..path import names`, where `level` counts the dots.
    ImportFrom {
        level: u32,
        path: Vec<Name>,
        names: Vec<ImportedName>,
    },
    ImportStar {
        level: u32,
        path: Vec<Name>,
    },
    /// `exec code in globals, locals`; also spelt `exec(code, globals, locals)`.
    Exec {
        code: Box<Expr>,
        globals: Option<Box<Expr>>,
        locals: Option<Box<Expr>>,
    },
    /// `global` does nothing when run, since the [`Binding`]s already reflect it.
    Global(Vec<Name>),
}

#[derive(Debug)]
pub struct Handler {
    pub span: Span,
    pub class: Option<Expr>,
    pub target: Option<Expr>,
    pub body: Vec<Stmt>,
}

#[derive(Debug)]
pub struct ImportedName {
    pub name: Name,
    pub span: Span,
    pub target: Variable,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum ExprKind {
    Literal(Literal),
    /// `True` and `False` are variables, as in Python 2.
    Variable(Variable),
    Attribute(Box<Expr>, Name),
    /// `a[index]`, where the index may be a `Slice`, or a `Tuple` that holds some.
    Subscript(Box<Expr>, Box<Expr>),
    Slice(Box<Slice>),
    Call(Box<Call>),
    Unary(UnaryOp, Box<Expr>),
    Not(Box<Expr>),
    /// Folded from the left: `a * b + c` is `a`, then `* b`, then `+ c`.
    Binary(Box<Expr>, Vec<(BinaryOp, Expr)>),
    /// `a < b <= c`
    Compare(Box<Expr>, Vec<(CompareOp, Expr)>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    Conditional {
        test: Box<Expr>,
        then: Box<Expr>,
        orelse: Box<Expr>,
    },
    Tuple(Vec<Expr>),
    List(Vec<Expr>),
    Set(Vec<Expr>),
    Dict(Vec<(Expr, Expr)>),
    /// Runs in the scope around it, where its targets stay bound.
    ListComprehension(Box<Expr>, Vec<Clause>),
    /// Calls the generator `function` with `iter(iterable)` as its one argument. For a dict, it
    /// yields `(key, value)` tuples.
    Comprehension {
        kind: ComprehensionKind,
        function: Rc<Function>,
        iterable: Box<Expr>,
    },
    /// `defaults` are those of the last parameters.
    Function {
        function: Rc<Function>,
        defaults: Vec<Expr>,
    },
    Class {
        class: Rc<Class>,
        bases: Vec<Expr>,
    },
    Yield(Option<Box<Expr>>),
    /// Backquotes.
    Repr(Box<Expr>),
    /// An f-string. It gives a `str`.
    Format(Vec<FormatPart>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    None,
    Ellipsis,
    Int(i64),
    /// Has the suffix `L`, or is too large for an `int`.
    Long(Rc<BigInt>),
    Float(f64),
    Imaginary(f64),
    Str(Rc<[u8]>),
    /// Code points, which may be surrogates.
    Unicode(Rc<[u32]>),
}

impl Function {
    /// From its `def` to its last statement.
    pub fn extent(&self) -> Span {
        self.span.to(self.body.last().map_or(self.span, |last| last.span))
    }
}

#[derive(Debug)]
pub struct Slice {
    pub start: Option<Expr>,
    pub stop: Option<Expr>,
    pub step: Option<Expr>,
}

#[derive(Debug)]
pub struct Call {
    pub callee: Expr,
    pub args: Vec<Expr>,
    pub keywords: Vec<(Name, Expr)>,
    pub star: Option<Expr>,
    pub double_star: Option<Expr>,
}

/// `for target in iterable if condition if ...`
#[derive(Debug)]
pub struct Clause {
    pub target: Expr,
    pub iterable: Expr,
    pub conditions: Vec<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ComprehensionKind {
    Generator,
    Set,
    Dict,
}

#[derive(Debug)]
pub enum FormatPart {
    Text(Rc<[u8]>),
    /// `{value!r:spec}`, where `conversion` is `b'r'` or `b's'`.
    Field {
        value: Expr,
        conversion: Option<u8>,
        spec: Vec<FormatPart>,
    },
}

macro_rules! operators {
    ($($name:ident { $($(#[$doc:meta])* $variant:ident $symbol:literal,)* })*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($(#[$doc])* $variant,)*
        }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant),*];

            /// As it is written in a program.
            pub fn symbol(self) -> &'static str {
                match self {
                    $(Self::$variant => $symbol,)*
                }
            }
        }
    )*};
}

operators! {
    UnaryOp {
        Neg "-",
        Pos "+",
        Invert "~",
    }
    BinaryOp {
        Add "+",
        Sub "-",
        Mul "*",
        /// Python 2's `/`, which floors on integers.
        Div "/",
        /// `/` under `from __future__ import division`.
        TrueDiv "/",
        FloorDiv "//",
        Mod "%",
        Pow "**",
        LShift "<<",
        RShift ">>",
        And "&",
        Or "|",
        Xor "^",
    }
    CompareOp {
        Eq "==",
        Ne "!=",
        Lt "<",
        Le "<=",
        Gt ">",
        Ge ">=",
        Is "is",
        IsNot "is not",
        In "in",
        NotIn "not in",
    }
}
