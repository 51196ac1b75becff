//! Cuts the schema and the grammar into words, and reads those one by one.

use super::tokens::read::{Grammar, Targets};

/// The number of a line, and what is wrong there.
pub type Fault = (usize, String);

#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub text: &'a str,
    pub line: usize,
    pub starts_line: bool,
}

pub struct Words<'a> {
    /// The next one last.
    rest: Vec<Word<'a>>,
    /// Of the word that was taken last.
    pub line: usize,
}

impl<'a> Words<'a> {
    pub fn of(text: &'a str, comment: &str) -> Self {
        let mut words = Vec::new();
        for (index, line) in text.lines().enumerate() {
            let mut rest = line.trim_start();
            while !rest.is_empty() && !rest.starts_with(comment) {
                let starts_line = rest.len() == line.len();
                let (text, after) = rest.split_at(word_len(rest));
                words.push(Word { text, line: index + 1, starts_line });
                rest = after.trim_start();
            }
        }
        words.reverse();
        Self { rest: words, line: 1 }
    }

    pub fn peek(&self, ahead: usize) -> Option<Word<'a>> {
        self.rest.iter().rev().nth(ahead).copied()
    }

    pub fn is_next(&self, text: &str) -> bool {
        self.peek(0).is_some_and(|word| word.text == text)
    }

    pub fn take(&mut self) -> Result<&'a str, Fault> {
        let word = self.rest.pop().ok_or_else(|| self.fault("the file ends too early"))?;
        self.line = word.line;
        Ok(word.text)
    }

    pub fn take_if(&mut self, text: &str) -> bool {
        self.is_next(text) && self.take().is_ok()
    }

    pub fn expect(&mut self, text: &str) -> Result<(), Fault> {
        match self.take()? {
            found if found == text => Ok(()),
            found => Err(self.fault(format!("expected {text}, not {found}"))),
        }
    }

    pub fn name(&mut self) -> Result<&'a str, Fault> {
        match self.take()? {
            name if is_name(name) => Ok(name),
            found => Err(self.fault(format!("expected a name, not {found}"))),
        }
    }

    /// Takes a range such as `3.14..`, if one is next.
    pub fn targets(&mut self, tokens: &Grammar) -> Result<Option<Targets>, Fault> {
        if !self.peek(0).is_some_and(|word| is_range(word.text)) {
            return Ok(None);
        }
        tokens.target_range(self.take()?).map(Some).map_err(|cause| self.fault(cause))
    }

    pub fn fault(&self, cause: impl Into<String>) -> Fault {
        (self.line, cause.into())
    }
}

pub fn is_name(word: &str) -> bool {
    word.starts_with(|it: char| it.is_ascii_alphabetic())
}

pub fn is_range(word: &str) -> bool {
    word.contains("..") && word.trim_start_matches('.').starts_with(|it: char| it.is_ascii_digit())
}

fn word_len(text: &str) -> usize {
    let run = |allowed: fn(char) -> bool| text.find(|it| !allowed(it)).unwrap_or(text.len());
    match text.as_bytes() {
        [b'\'', ..] => text[1..].find('\'').map_or(text.len(), |end| end + 2),
        [b'`', ..] => text[1..].find('`').map_or(text.len(), |end| end + 2),
        [b'0'..=b'9', ..] | [b'.', b'.', b'0'..=b'9', ..] => {
            run(|it| it.is_ascii_digit() || it == '.')
        }
        [b'.', b'.', ..] | [b'%', b'%', ..] | [b'-' | b'^', b'>', ..] | [b'<', b'^' | b'<', ..] => {
            2
        }
        [b'?', b'?', ..] => 2,
        _ => run(|it| it.is_ascii_alphanumeric() || it == '_').max(text.ceil_char_boundary(1)),
    }
}

/// `type_params` as `TypeParams`.
pub fn camel_case(name: &str) -> String {
    name.split('_').map(|part| part[..1].to_uppercase() + &part[1..]).collect()
}
