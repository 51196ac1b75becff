//! The options as switches named for their behaviour, so that no other code tests a version.

use crate::hardware::vector::Level;
use crate::language::options::{Input, Mode, Target};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Dialect {
    pub mode: Mode,
    pub target: Target,
    pub input: Input,
    pub level: Level,
    pub recovers: bool,
    pub discards_tokens: bool,
    pub wants_type_comments: bool,
    pub leaves_symbols: bool,
}

/// Declares each switch as a method over the dialect named first.
macro_rules! switches {
    ($dialect:ident: $($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        impl Dialect {
            $($(#[$doc])* #[inline] pub fn $name(self) -> bool {
                let $dialect = self;
                $value
            })*
        }
    };
}

switches! { it:
    /// `012` and `1abc` are errors, and `1if` is a warning.
    checks_numbers = it.mode != Mode::Tokenize;
    /// `a€` is an error.
    checks_names = it.mode != Mode::Tokenize;
    /// `(]` and a lone `)` are errors.
    checks_closers = it.mode != Mode::Tokenize;
    /// `$`, `?` and a backtick are errors rather than OP.
    checks_symbols = it.mode != Mode::Tokenize && !it.leaves_symbols;
    /// Errors have the class, words and offsets that the `tokenize` module gives them.
    reports_like_module = it.mode == Mode::Tokenize;
    /// ENCODING, COMMENT and NL are delivered.
    keeps_trivia = it.mode != Mode::Parser;
    has_type_comments = it.mode == Mode::Parser && it.wants_type_comments;

    implies_line_end = it.input != Input::Expression;
    empty_line_closes_blocks = it.input == Input::Interactive;

    /// `"a\"` is answered with "perhaps you escaped the end quote?".
    hints_at_escaped_quote = it.target >= Target::Py313;
    /// A line end in `f"{a:x` is an error rather than the end of the format spec.
    rejects_line_end_in_spec = it.target >= Target::Py313;
    has_t_strings = it.target >= Target::Py314;
    /// `ub""` is an error rather than a name and a string.
    rejects_mixed_prefixes = it.target >= Target::Py314;
    /// The warning for `f"\{a}"` says how to mend it.
    explains_brace_escape = it.target >= Target::Py314;
    /// "expecting '}'" names the line of the `{` if that is another one.
    names_open_field = it.target >= Target::Py315;
}

#[cfg(feature = "parser")]
switches! { it:
    awaits_at_top_level = it.input == Input::Cell;
    /// `global a` or an import from `__future__` may follow any statement at the top.
    compiles_statements_apart = it.input == Input::Cell;

    /// `<>` is one token, which the parser must reject.
    lexes_diamond = it.target <= Target::Py312;
    /// `ast.parse`, and not only `compile()`, rejects `from __future__ import nope`.
    parser_checks_features = it.target >= Target::Py314;
    /// `Ｎone`, which is `None` in NFKC, is rejected.
    rejects_disguised_constants = it.target >= Target::Py313;
    /// `\N{...}` takes Tangut ideographs, and the names that are made by rule in any case.
    takes_all_ruled_names = it.target >= Target::Py313;
    /// For a missing comma after an item of several lines, the last of them is blamed.
    blames_end_of_long_item = it.target >= Target::Py315;
    /// `from . lazy import a` earns a warning.
    has_lazy_imports = it.target >= Target::Py315;
    /// The format spec of `rf"{x:\n}"` is raw too.
    keeps_spec_raw = it.target >= Target::Py313;
    /// Even `f"{x:\N{BULLET}}"`, whose second piece is empty, has a bare Constant as its spec.
    counts_empty_text_in_spec = it.target <= Target::Py312;
    /// In the text that `f'{"#"=}'` records, a `#` between quotes begins no comment.
    records_quoted_hash = it.target >= Target::Py313;
    /// A format spec that is a bare Constant starts at its colon.
    locates_lone_text_as_spec = it.target >= Target::Py314;
    /// `from .__future__ import a` is an import from `__future__`.
    takes_relative_future = it.target <= Target::Py312;
    /// The names in the `else` of a `try` count as coming before those in its handlers.
    notes_else_before_handlers = it.target <= Target::Py312;
    /// A list, set or dict comprehension that is `async` takes a block besides those of its clauses.
    blocks_comprehensions = it.target >= Target::Py313;
    /// `class A: type B = lambda: 0` is allowed.
    nests_in_class_type_scope = it.target >= Target::Py313;
    /// Errors tell `T: (a, b)` from a bound.
    names_constraints = it.target >= Target::Py313;
    /// Annotations have a scope of their own, and are evaluated later.
    defers_annotations = it.target >= Target::Py314;
    /// `__debug__`, `await` and late futures are checked with the scopes, before any code is made.
    checks_more_with_scopes = it.target >= Target::Py314;
    warns_of_leaving_finally = it.target >= Target::Py314;
    /// `-1` has become a constant by the time that `a is -1` could earn a warning.
    folds_before_warning = it.target <= Target::Py313;
    /// Errors say "parameter" where earlier ones say "argument".
    says_parameter = it.target >= Target::Py315;
    /// Any white space indents a docstring, and not only spaces and tabs.
    indents_docstrings_with_any_blank = it.target <= Target::Py312;
    /// `ast.dump` leaves out empty lists.
    dump_hides_empty_lists = it.target >= Target::Py313;
    /// It leaves out `ctx=Load()` with them.
    dump_hides_load = it.target >= Target::Py315;
}
