//! Gives a job its input: the bytes, the tokens or the tree of a file or of each cell in it.

use std::io::{self, Read};

use super::job::Job;
use crate::batch::{Code, Loader, Sources, is_notebook};
use crate::{Lexer, Parser, Tokens, Tree};

/// Standard input beyond this is lexed as it streams by.
const MAX_BUFFERED_STDIN: u64 = 1 << 20;
/// The tokens of a larger file are not held unless they are sure to be needed all at once.
const LARGE_FILE: usize = 8 << 20;

/// Where the source that a job is at can be had.
pub(super) enum Supply<'s> {
    /// It is yet to be read, and may be streamed.
    File(&'s mut Loader),
    Loaded(Code<'s>),
}

impl Job<'_, '_, '_> {
    /// Calls `work` for the file or, if it is a notebook, for each of its Python cells.
    pub fn for_each_source(
        &mut self,
        loader: &mut Loader,
        mut work: impl FnMut(&mut Self, Supply),
    ) {
        if !is_notebook(self.path) {
            return work(self, Supply::File(loader));
        }
        let sources =
            self.load(Supply::File(loader)).and_then(|json| Sources::of(self.path, json.bytes()));
        let Ok(sources) = sources.inspect_err(|cause| self.fail(cause)) else { return };
        if sources.is_python() {
            self.count_file();
        }
        for code in sources.iter() {
            self.begin_cell(code.cell());
            work(self, Supply::Loaded(code));
        }
        self.begin_cell(None);
    }

    /// Fails a notebook, for a command that takes none.
    pub fn only_source<'l>(&mut self, command: &str, loader: &'l mut Loader) -> Option<Supply<'l>> {
        if is_notebook(self.path) {
            self.fail(&io::Error::other(format!("`pylex {command}` does not take notebooks")));
            return None;
        }
        Some(Supply::File(loader))
    }

    /// Calls `take` with the whole input.
    pub fn read(&mut self, supply: Supply, take: impl FnOnce(&mut Self, Code) -> io::Result<()>) {
        let outcome = self.load(supply).and_then(|code| take(self, code));
        self.conclude(outcome);
    }

    /// Calls `take` with the whole input and its tokens. Without recovery, a faulty file may come
    /// with its error alone.
    pub fn lex_whole(
        &mut self,
        supply: Supply,
        lexer: Lexer,
        take: impl FnOnce(&mut Self, &[u8], &Tokens) -> io::Result<()>,
    ) {
        if self.is_unread() {
            return self.lex(supply, lexer, |_, _| Ok(()));
        }
        self.read(supply, |job, code| {
            let tokens = early_error(lexer, code).unwrap_or_else(|| code.lex(lexer));
            job.count(&tokens)?;
            take(job, code.bytes(), &tokens)
        });
    }

    /// Calls `take` with the tokens of the whole input, and its tree if it has one.
    pub fn parse(
        &mut self,
        supply: Supply,
        parser: Parser,
        take: impl FnOnce(&mut Self, &Tokens, Option<&Tree>),
    ) {
        self.read(supply, |job, code| {
            let parsed = code.parse(parser);
            let tokens = parsed.as_ref().map_or_else(|tokens| &**tokens, Tree::tokens);
            job.count(tokens).map(|()| take(job, tokens, parsed.as_ref().ok()))
        });
    }

    /// Calls `take` with each batch of tokens. Only a long input has more than one.
    pub fn lex(
        &mut self,
        supply: Supply,
        lexer: Lexer,
        mut take: impl FnMut(&mut Self, &Tokens) -> io::Result<()>,
    ) {
        // If no one reads on, only the exit status is wanted.
        let lexer = lexer.errors_only(lexer.is_errors_only() || self.is_unread());
        let is_stdin = self.is_stdin();
        let head = match supply {
            Supply::File(loader) if is_stdin => {
                loader.read_unsized(io::stdin().take(MAX_BUFFERED_STDIN)).map(Code::File)
            }
            supply => self.load(supply),
        };
        let holds_tokens = !lexer.is_errors_only() && !lexer.recovers();
        let outcome = head.and_then(|head| match head {
            Code::File(head) if is_stdin && head.len() as u64 == MAX_BUFFERED_STDIN => {
                self.stream(lexer, head.chain(io::stdin()), take)
            }
            Code::File(all) if holds_tokens && all.len() >= LARGE_FILE => {
                self.stream(lexer, all, take)
            }
            _ => {
                let tokens = head.lex(lexer);
                self.count(&tokens).and_then(|()| take(self, &tokens))
            }
        });
        self.conclude(outcome);
    }

    fn load<'l>(&self, supply: Supply<'l>) -> io::Result<Code<'l>> {
        match supply {
            Supply::Loaded(code) => Ok(code),
            Supply::File(loader) if self.is_stdin() => {
                loader.read_unsized(io::stdin()).map(Code::File)
            }
            Supply::File(loader) => loader.load(self.path).map(Code::File).map_err(|it| it.cause),
        }
    }

    fn stream(
        &mut self,
        lexer: Lexer,
        input: impl Read,
        mut take: impl FnMut(&mut Self, &Tokens) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut reader = lexer.reader(input);
        while let Some(batch) = reader.next_batch()? {
            self.count(batch)?;
            if !self.is_unread() {
                take(self, batch)?;
            } else if self.is_stdin() && !self.has_errors() {
                // It may never end, so it stays unchecked.
                return Err(io::ErrorKind::BrokenPipe.into());
            } else if !self.is_wanted || self.has_errors() {
                break;
            }
        }
        Ok(())
    }

    fn conclude(&mut self, outcome: io::Result<()>) {
        if let Err(cause) = outcome {
            self.fail(&cause);
        }
    }
}

/// Finds out at no cost in memory whether a large file stops the lexer.
fn early_error(lexer: Lexer, code: Code<'_>) -> Option<Tokens<'_>> {
    let is_worth_it = code.bytes().len() >= LARGE_FILE && !lexer.recovers();
    let checked = is_worth_it.then(|| code.lex(lexer.errors_only(true)));
    checked.filter(|checked| !checked.errors().is_empty())
}
