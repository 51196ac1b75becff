//! What `compile()` rejects in a tree that has parsed, in CPython's words.

/// The cause of an error that is found after parsing. Each variant shows a source that gives it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages show what the fields mean")]
pub enum CompileError {
    /// `from __future__ import nope`
    #[error("future feature {0:.100} is not defined")]
    UnknownFeature(String),
    /// `from __future__ import braces`
    #[error("not a chance")]
    Braces,
    /// `x; from __future__ import annotations`
    #[error("from __future__ imports must occur at the beginning of the file")]
    LateFuture,
    /// `def f(): from a import *`
    #[error("import * only allowed at module level")]
    NestedStarImport,
    /// `def f(): lazy import a`
    #[error("lazy {} not allowed inside {inside}", if *is_from { "from ... import" } else { "import" })]
    #[non_exhaustive]
    NestedLazyImport { is_from: bool, inside: Enclosure },
    /// `lazy from a import *`
    #[error("lazy from ... import * is not allowed")]
    LazyStarImport,

    /// `return`
    #[error("'{0}' outside function")]
    OutsideFunction(Construct),
    /// `def f(): await a`
    #[error("'{0}' outside async function")]
    OutsideAsyncFunction(Construct),
    /// `[a async for a in b]`
    #[error("asynchronous comprehension outside of an asynchronous function")]
    AsyncComprehension,
    /// `async def f(): yield from a`
    #[error("'yield from' inside async function")]
    YieldFromInAsync,
    /// `async def f(): yield; return 1`
    #[error("'return' with value in async generator")]
    ReturnInAsyncGenerator,
    /// `[(yield) for a in b]`
    #[error("'yield' inside {0}")]
    YieldInComprehension(Enclosure),
    /// `type A = (yield)`
    #[error("{0} expression cannot be used within {1}")]
    InTypeScope(Construct, Enclosure),
    /// `class A: type B = lambda: 0`, on 3.12.
    #[error("Cannot use {0} in annotation scope within class scope")]
    InClassTypeScope(Construct),
    /// `break`
    #[error("'break' outside loop")]
    BreakOutsideLoop,
    /// `continue`
    #[error("'continue' not properly in loop")]
    ContinueOutsideLoop,
    /// A `return` under `except* A:`.
    #[error("'break', 'continue' and 'return' cannot appear in an except* block")]
    LeavesGroupHandler,
    /// A handler after `except:`.
    #[error("default 'except:' must be last")]
    BareHandlerNotLast,
    /// Too many nested loops, `with` items and parts of `try`.
    #[error("too many statically nested blocks")]
    TooManyBlocks,

    /// `def f(a, a): pass`. From 3.15 on, it is called a parameter.
    #[error("duplicate {} '{name}' in function definition", if *says_parameter { "parameter" } else { "argument" })]
    #[non_exhaustive]
    DuplicateParameter { name: String, says_parameter: bool },
    /// `type A[T, T] = 0`
    #[error("duplicate type parameter '{0}'")]
    DuplicateTypeParameter(String),
    /// `type A[__classdict__] = 0`
    #[error("reserved name '{0}' cannot be used for type parameter")]
    ReservedTypeParameter(String),
    /// `type A[T = 0, U] = 0`
    #[error("non-default type parameter '{0}' follows default type parameter")]
    TypeDefaultOrder(String),
    /// `f(a=1, a=2)`
    #[error("keyword argument repeated: {0}")]
    RepeatedKeyword(String),
    /// `__debug__ = 1`
    #[error("cannot assign to __debug__")]
    AssignsDebug,
    /// `del __debug__`
    #[error("cannot delete __debug__")]
    DeletesDebug,
    /// `x = *a`
    #[error("can't use starred expression here")]
    LoneStar,
    /// `*a = x`
    #[error("starred assignment target must be in a list or tuple")]
    LoneStarTarget,
    /// `*a, *b = x`
    #[error("multiple starred expressions in assignment")]
    SeveralStarTargets,
    /// 256 targets before a starred one.
    #[error("too many expressions in star-unpacking assignment")]
    TooManyTargets,

    /// `def f(a): global a`
    #[error("name '{0}' is parameter and {1}")]
    DeclaredParameter(String, Construct),
    /// `a; global a`
    #[error("name '{0}' is used prior to {1} declaration")]
    UsedBeforeDeclaration(String, Construct),
    /// `a = 1; global a`
    #[error("name '{0}' is assigned to before {1} declaration")]
    AssignedBeforeDeclaration(String, Construct),
    /// `def f(): global a; a: int`
    #[error("annotated name '{0}' can't be {1}")]
    DeclaredAnnotated(String, Construct),
    /// `def f(): global a; nonlocal a`
    #[error("name '{0}' is nonlocal and global")]
    NonlocalAndGlobal(String),
    /// `nonlocal a`
    #[error("nonlocal declaration not allowed at module level")]
    NonlocalInModule,
    /// `def f(): nonlocal a`
    #[error("no binding for nonlocal '{0}' found")]
    UnboundNonlocal(String),
    /// `def f[T](): nonlocal T`
    #[error("nonlocal binding not allowed for type parameter '{0}'")]
    NonlocalTypeParameter(String),

    /// `[a for a in (b := c)]`
    #[error("assignment expression cannot be used in a comprehension iterable expression")]
    WalrusInIterable,
    /// `[a := 1 for a in b]`
    #[error("assignment expression cannot rebind comprehension iteration variable '{0}'")]
    WalrusRebindsVariable(String),
    /// `[0 for a in b if (c := 1) for c in d]`
    #[error("comprehension inner loop cannot rebind assignment expression target '{0}'")]
    LoopRebindsWalrus(String),
    /// `class A: [b := 1 for c in d]`
    #[error("assignment expression within a comprehension cannot be used {word} {0}", word = if *.0 == Enclosure::Generic { "within" } else { "in" })]
    WalrusInComprehension(Enclosure),

    /// `case a:` before another case.
    #[error("name capture '{0}' makes remaining patterns unreachable")]
    EarlyCapture(String),
    /// `case _:` before another case.
    #[error("wildcard makes remaining patterns unreachable")]
    EarlyWildcard,
    /// `case a, a:`
    #[error("multiple assignments to name '{0}' in pattern")]
    RepeatedCapture(String),
    /// `case [a] | [b]:`
    #[error("alternative patterns bind different names")]
    UnlikeAlternatives,
    /// `case *a, *b:`
    #[error("multiple starred names in sequence pattern")]
    SeveralStarPatterns,
    /// 256 patterns before a starred one.
    #[error("too many expressions in star-unpacking sequence pattern")]
    TooManyPatterns,
    /// `case {1: a, 1: b}:`, with the key's `repr`.
    #[error("mapping pattern checks duplicate key ({0})")]
    RepeatedKey(String),
    /// `case {f"": a}:`
    #[error("mapping pattern keys may only match literals and attribute lookups")]
    TemplateAsKey,
    /// `case f"":`
    #[error("patterns may only match literals and attribute lookups")]
    TemplateAsPattern,
    /// `case A(b=1, b=2):`
    #[error("attribute name repeated in class pattern: {0}")]
    RepeatedAttribute(String),
}

/// Declares an enum whose `Display` is the word that CPython's messages have for each variant.
macro_rules! worded {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name { $(#[doc = $word] $variant,)* }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad([$($word),*][*self as usize])
            }
        }
    };
}

worded! {
    /// What is out of place.
    Construct {
        Return = "return",
        Break = "break",
        Continue = "continue",
        Yield = "yield",
        YieldFrom = "yield from",
        Await = "await",
        AsyncFor = "async for",
        AsyncWith = "async with",
        Named = "named",
        Lambda = "lambda",
        Comprehension = "comprehension",
        Global = "global",
        Nonlocal = "nonlocal",
    }
}

worded! {
    /// What it stands in.
    Enclosure {
        Functions = "functions",
        Classes = "classes",
        TryBlocks = "try/except blocks",
        ClassBody = "a class body",
        ListComprehension = "list comprehension",
        SetComprehension = "set comprehension",
        DictComprehension = "dict comprehension",
        Generator = "generator expression",
        Annotation = "an annotation",
        Alias = "a type alias",
        Generic = "the definition of a generic",
        Bound = "a TypeVar bound",
        Constraint = "a TypeVar constraint",
        TypeVarDefault = "a TypeVar default",
        TupleDefault = "a TypeVarTuple default",
        ParamSpecDefault = "a ParamSpec default",
    }
}
