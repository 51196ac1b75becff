//! What `compile()` rejects after parsing, and what it warns of: one pass over the tree.

mod definitions;
mod doubts;
mod flow;
mod names;
mod patterns;
mod scopes;
mod suspects;
mod walk;

use std::ops::Range;

use self::names::Names;
use self::scopes::{Context, Scopes};
use self::suspects::{Sketch, Suspects};
use crate::hardware::memory::OutOfMemory;
use crate::language::compile_error::CompileError;
use crate::language::dialect::Dialect;
use crate::language::error::{Error, ErrorKind};
use crate::tokens::findings::Doubts;
use crate::tree::Tree;
use crate::tree::node::Node;

/// CPython goes over a source several times, and the first pass that finds a fault reports it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Pass {
    Futures,
    Scopes,
    Bindings,
    Code,
}

struct Validator<'t> {
    tree: &'t Tree<'t>,
    dialect: Dialect,
    scopes: Scopes<'t>,
    names: Names<'t>,
    /// Where the imports from `__future__` end, and whether they make annotations strings.
    futures_end: usize,
    quotes_annotations: bool,
    /// Whether any name can be `__debug__`.
    may_name_debug: bool,
    /// The fault that CPython would meet first, of those so far, with its pass and place in that.
    first: Option<((Pass, usize), Range<usize>, CompileError)>,
    doubts: Doubts,
}

impl Tree<'_> {
    /// Makes the checks that `compile()` makes after parsing.
    ///
    /// ```
    /// let error = pylex::parse("def f(a, a): pass")?.validate().unwrap_err();
    /// assert_eq!(error.kind.to_string(), "duplicate argument 'a' in function definition");
    /// # Ok::<(), pylex::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The one that `compile()` gives, or a [refusal](Error::is_refusal).
    pub fn validate(&self) -> Result<(), Error> {
        findings(self).0.map_or(Ok(()), Err)
    }
}

/// The error, if any, and what is to be warned of.
pub(crate) fn findings(tree: &Tree) -> (Option<Error>, Doubts) {
    let refusal = || Error::on_line(ErrorKind::OutOfMemory, 0..0, 1);
    try_findings(tree).unwrap_or_else(|OutOfMemory| (Some(refusal()), Doubts::default()))
}

fn try_findings(tree: &Tree) -> Result<(Option<Error>, Doubts), OutOfMemory> {
    let has_debug =
        || memchr::memmem::find(tree.tokens.source().as_bytes(), b"__debug__").is_some();
    let mut validator = Validator {
        tree,
        dialect: tree.tokens.dialect,
        scopes: Scopes::new(tree.root()),
        names: Names::wanted_in(tree)?,
        futures_end: 0,
        quotes_annotations: false,
        may_name_debug: tree.significant.has_non_ascii_names || has_debug(),
        first: None,
        doubts: Doubts::default(),
    };
    validator.read_futures();
    let wanted = if validator.may_name_debug { Sketch::ALL } else { validator.names.sketch };
    validator.walk(&Suspects { tree, wanted }.find()?)?;
    validator.judge_scopes();
    validator.judge_names();
    let Validator { first, doubts, .. } = validator;
    let error =
        first.map(|(_, span, cause)| tree.tokens.error_over(span, ErrorKind::Compile(cause)));
    Ok((error, doubts))
}

impl<'t> Validator<'t> {
    fn read_futures(&mut self) {
        for import in self.tree.opening_futures() {
            self.futures_end = import.span().end;
            self.quotes_annotations |= import.names().any(|alias| alias.name() == "annotations");
        }
        if self.futures_end > 0
            && let Some((span, cause)) = self.tree.unknown_feature()
        {
            self.first = Some(((Pass::Futures, span.start), span, cause));
        }
    }

    /// Whether earlier statements have no bearing here. That is true only of other top-level ones,
    /// but we let the rest of the same one pass too.
    fn stands_apart(&self, context: &Context) -> bool {
        context.scope == 0 && self.dialect.compiles_statements_apart()
    }

    #[cold]
    fn report(&mut self, pass: Pass, node: Node, cause: CompileError) {
        let span = node.span();
        let is_met_on_leaving = pass == Pass::Scopes
            && matches!(
                cause,
                CompileError::AsyncComprehension | CompileError::YieldInComprehension(_)
            );
        let turn = (pass, if is_met_on_leaving { span.end - 1 } else { span.start });
        // The walk goes backwards and outwards in, so of two at one place the later is the inner.
        if self.first.as_ref().is_none_or(|first| turn < first.0) {
            self.first = Some((turn, span, cause));
        }
    }

    /// For a fault that is found in making code, of which there is none for some annotations.
    #[cold]
    fn report_in_code(&mut self, context: &Context, node: Node, cause: CompileError) {
        if context.is_compiled {
            self.report(Pass::Code, node, cause);
        }
    }

    /// For a fault that CPython has since come to find along with the scopes.
    #[cold]
    fn report_moved(&mut self, context: &Context, node: Node, cause: CompileError) {
        match self.dialect.checks_more_with_scopes() {
            true => self.report(Pass::Scopes, node, cause),
            false => self.report_in_code(context, node, cause),
        }
    }
}
