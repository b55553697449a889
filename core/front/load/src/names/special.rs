//! The methods that Python's operators and protocols call.

use std::cell::Cell;

use kindling_syntax::Name;
use kindling_syntax::ast::{BinaryOp, CompareOp, UnaryOp};

crate::name_table! {
    pub enum SpecialMethod {
        Abs = "__abs__",
        Bool = "__bool__",
        Call = "__call__",
        Cmp = "__cmp__",
        Contains = "__contains__",
        Del = "__del__",
        DelAttr = "__delattr__",
        Delete = "__delete__",
        DelItem = "__delitem__",
        DelSlice = "__delslice__",
        Dir = "__dir__",
        Enter = "__enter__",
        Exit = "__exit__",
        Float = "__float__",
        Format = "__format__",
        Get = "__get__",
        GetAttr = "__getattr__",
        GetAttribute = "__getattribute__",
        GetItem = "__getitem__",
        GetSlice = "__getslice__",
        Hash = "__hash__",
        Hex = "__hex__",
        Index = "__index__",
        Init = "__init__",
        InstanceCheck = "__instancecheck__",
        Int = "__int__",
        Invert = "__invert__",
        Iter = "__iter__",
        Len = "__len__",
        Long = "__long__",
        Missing = "__missing__",
        Neg = "__neg__",
        New = "__new__",
        NonZero = "__nonzero__",
        Oct = "__oct__",
        Pos = "__pos__",
        Repr = "__repr__",
        Reversed = "__reversed__",
        Set = "__set__",
        SetAttr = "__setattr__",
        SetItem = "__setitem__",
        SetSlice = "__setslice__",
        Str = "__str__",
        SubclassCheck = "__subclasscheck__",
        Trunc = "__trunc__",
        Unicode = "__unicode__",
        Next = "next",
        /// Python 3's spelling of `next`.
        DunderNext = "__next__",

        Eq = "__eq__", Ne = "__ne__", Lt = "__lt__", Le = "__le__", Gt = "__gt__", Ge = "__ge__",

        Add = "__add__", RAdd = "__radd__", IAdd = "__iadd__",
        Sub = "__sub__", RSub = "__rsub__", ISub = "__isub__",
        Mul = "__mul__", RMul = "__rmul__", IMul = "__imul__",
        Div = "__div__", RDiv = "__rdiv__", IDiv = "__idiv__",
        TrueDiv = "__truediv__", RTrueDiv = "__rtruediv__", ITrueDiv = "__itruediv__",
        FloorDiv = "__floordiv__", RFloorDiv = "__rfloordiv__", IFloorDiv = "__ifloordiv__",
        Mod = "__mod__", RMod = "__rmod__", IMod = "__imod__",
        Pow = "__pow__", RPow = "__rpow__", IPow = "__ipow__",
        LShift = "__lshift__", RLShift = "__rlshift__", ILShift = "__ilshift__",
        RShift = "__rshift__", RRShift = "__rrshift__", IRShift = "__irshift__",
        And = "__and__", RAnd = "__rand__", IAnd = "__iand__",
        Or = "__or__", ROr = "__ror__", IOr = "__ior__",
        Xor = "__xor__", RXor = "__rxor__", IXor = "__ixor__",
        DivMod = "__divmod__", RDivMod = "__rdivmod__",
    }
}

/// The methods of a binary operator: `__add__`, `__radd__` and `__iadd__` for `+`.
#[derive(Clone, Copy)]
pub struct OperatorMethods {
    pub plain: SpecialMethod,
    pub reflected: SpecialMethod,
    pub in_place: SpecialMethod,
}

impl SpecialMethod {
    pub fn unary(op: UnaryOp) -> SpecialMethod {
        match op {
            UnaryOp::Neg => SpecialMethod::Neg,
            UnaryOp::Pos => SpecialMethod::Pos,
            UnaryOp::Invert => SpecialMethod::Invert,
        }
    }

    pub fn binary(op: BinaryOp) -> OperatorMethods {
        use SpecialMethod::*;
        let (plain, reflected, in_place) = match op {
            BinaryOp::Add => (Add, RAdd, IAdd),
            BinaryOp::Sub => (Sub, RSub, ISub),
            BinaryOp::Mul => (Mul, RMul, IMul),
            BinaryOp::Div => (Div, RDiv, IDiv),
            BinaryOp::TrueDiv => (TrueDiv, RTrueDiv, ITrueDiv),
            BinaryOp::FloorDiv => (FloorDiv, RFloorDiv, IFloorDiv),
            BinaryOp::Mod => (Mod, RMod, IMod),
            BinaryOp::Pow => (Pow, RPow, IPow),
            BinaryOp::LShift => (LShift, RLShift, ILShift),
            BinaryOp::RShift => (RShift, RRShift, IRShift),
            BinaryOp::And => (And, RAnd, IAnd),
            BinaryOp::Or => (Or, ROr, IOr),
            BinaryOp::Xor => (Xor, RXor, IXor),
        };
        OperatorMethods { plain, reflected, in_place }
    }

    /// The method of a rich comparison, and the method for swapped operands. `is` and `in` have none.
    pub fn comparison(op: CompareOp) -> Option<(SpecialMethod, SpecialMethod)> {
        use SpecialMethod::{Eq, Ge, Gt, Le, Lt, Ne};
        Some(match op {
            CompareOp::Eq => (Eq, Eq),
            CompareOp::Ne => (Ne, Ne),
            CompareOp::Lt => (Lt, Gt),
            CompareOp::Le => (Le, Ge),
            CompareOp::Gt => (Gt, Lt),
            CompareOp::Ge => (Ge, Le),
            CompareOp::Is | CompareOp::IsNot | CompareOp::In | CompareOp::NotIn => return None,
        })
    }

    /// Whether a [`BinaryOp`] calls it, in any of its three forms.
    pub fn is_binary_operator(self) -> bool {
        BinaryOp::ALL
            .iter()
            .map(|&op| SpecialMethod::binary(op))
            .any(|methods| [methods.plain, methods.reflected, methods.in_place].contains(&self))
    }
}

impl From<SpecialMethod> for Name {
    #[inline]
    fn from(method: SpecialMethod) -> Name {
        const COUNT: usize = SpecialMethod::ALL.len();
        thread_local!(static NAMES: [Cell<Option<Name>>; COUNT] = const { [const { Cell::new(None) }; COUNT] });
        NAMES.with(|names| {
            let known = &names[method as usize];
            let name = known.get().unwrap_or_else(|| Name::new(method.name()));
            known.set(Some(name));
            name
        })
    }
}
