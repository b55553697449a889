//! The built-in classes and how they derive from each other.

macro_rules! types {
    (
        named { $($named:ident $name:literal $named_base:ident,)* }
        hidden { $($hidden:ident $hidden_name:literal,)* }
        exceptions { $($exception:ident $exception_base:ident,)* }
    ) => {
        /// A built-in class. `Interpreter::class` gives the object.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Type {
            $($named,)* $($hidden,)* $($exception,)*
        }

        impl Type {
            /// A base comes before its subclasses.
            pub const ALL: &[Type] =
                &[$(Type::$named,)* $(Type::$hidden,)* $(Type::$exception,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Type::$named => $name,)*
                    $(Type::$hidden => $hidden_name,)*
                    $(Type::$exception => stringify!($exception),)*
                }
            }

            pub fn base(self) -> Option<Type> {
                let base = match self {
                    $(Type::$named => Type::$named_base,)*
                    $(Type::$exception => Type::$exception_base,)*
                    _ => Type::Object,
                };
                (base != self).then_some(base)
            }

            pub fn is_exception(self) -> bool {
                self >= Type::BaseException
            }

            /// Whether `__builtin__` has it under its name.
            pub fn is_named(self) -> bool {
                !matches!(self, $(Type::$hidden)|*)
            }
        }
    };
}

types! {
    named {
        Object "object" Object,
        Type "type" Object,
        Int "int" Object,
        Bool "bool" Int,
        Long "long" Object,
        Float "float" Object,
        BaseString "basestring" Object,
        Str "str" BaseString,
        Unicode "unicode" BaseString,
        ByteArray "bytearray" Object,
        Tuple "tuple" Object,
        List "list" Object,
        Dict "dict" Object,
        Set "set" Object,
        FrozenSet "frozenset" Object,
        XRange "xrange" Object,
        Slice "slice" Object,
        Property "property" Object,
        StaticMethod "staticmethod" Object,
        ClassMethod "classmethod" Object,
        Super "super" Object,
        Enumerate "enumerate" Object,
        Reversed "reversed" Object,
    }
    hidden {
        NoneType "NoneType",
        NotImplementedType "NotImplementedType",
        Ellipsis "ellipsis",
        Function "function",
        Method "instancemethod",
        Builtin "builtin_function_or_method",
        Module "module",
        WeakRef "weakref",
        Code "code",
        Cell "cell",
        Frame "frame",
        Generator "generator",
        Iterator "iterator",
    }
    exceptions {
        BaseException Object,
        SystemExit BaseException,
        KeyboardInterrupt BaseException,
        GeneratorExit BaseException,
        Exception BaseException,
        StopIteration Exception,
        StandardError Exception,
        ArithmeticError StandardError,
        FloatingPointError ArithmeticError,
        OverflowError ArithmeticError,
        ZeroDivisionError ArithmeticError,
        AssertionError StandardError,
        AttributeError StandardError,
        BufferError StandardError,
        EnvironmentError StandardError,
        IOError EnvironmentError,
        OSError EnvironmentError,
        EOFError StandardError,
        ImportError StandardError,
        LookupError StandardError,
        IndexError LookupError,
        KeyError LookupError,
        MemoryError StandardError,
        NameError StandardError,
        UnboundLocalError NameError,
        ReferenceError StandardError,
        RuntimeError StandardError,
        NotImplementedError RuntimeError,
        SyntaxError StandardError,
        IndentationError SyntaxError,
        TabError IndentationError,
        SystemError StandardError,
        TypeError StandardError,
        ValueError StandardError,
        UnicodeError ValueError,
        UnicodeDecodeError UnicodeError,
        UnicodeEncodeError UnicodeError,
        UnicodeTranslateError UnicodeError,
        Warning Exception,
        BytesWarning Warning,
        DeprecationWarning Warning,
        FutureWarning Warning,
        ImportWarning Warning,
        PendingDeprecationWarning Warning,
        RuntimeWarning Warning,
        SyntaxWarning Warning,
        UnicodeWarning Warning,
        UserWarning Warning,
    }
}

impl Type {
    /// Whether it is `other` or derives from it.
    pub fn extends(self, other: Type) -> bool {
        self == other || self.base().is_some_and(|base| base.extends(other))
    }
}
