//! Reads `Grammar/Tokens`.

/// The targets that have an entry: bit `n` stands for the `n`th of the `targets` line.
pub type Targets = u8;

#[derive(Default)]
pub struct Grammar {
    pub targets: Vec<String>,
    pub tokens: Vec<Token>,
    pub operators: Vec<Operator>,
    pub keywords: Vec<Keyword>,
}

pub struct Token {
    pub name: String,
    pub targets: Targets,
}

pub struct Operator {
    pub token: String,
    pub spelling: String,
    pub targets: Targets,
}

pub struct Keyword {
    pub word: String,
    pub soft: bool,
    pub begins_statement: bool,
    pub targets: Targets,
}

impl Keyword {
    /// Its name in the enum `Word`.
    pub fn variant(&self) -> String {
        match self.word.as_str() {
            "_" => "Underscore".into(),
            word => word[..1].to_uppercase() + &word[1..],
        }
    }
}

/// Fails with the number of the first bad line and what is wrong with it.
pub fn parse(text: &str) -> Result<Grammar, (usize, String)> {
    let mut grammar = Grammar::default();
    for (index, line) in text.lines().enumerate() {
        let words: Vec<_> = line.split_whitespace().take_while(|w| !w.starts_with('#')).collect();
        grammar.add_line(&words).map_err(|cause| (index + 1, cause))?;
    }
    Ok(grammar)
}

impl Grammar {
    pub fn all_targets(&self) -> Targets {
        ((1_u32 << self.targets.len()) - 1) as Targets
    }

    /// The tokens in the order of `Kind`. Retired ones go last, so that a discriminant is the
    /// newest target's number.
    pub fn kinds(&self) -> Vec<&Token> {
        let newest = 1 << (self.targets.len() - 1);
        let mut tokens: Vec<&Token> = self.tokens.iter().collect();
        tokens.sort_by_key(|token| token.targets & newest == 0);
        tokens
    }

    fn add_line(&mut self, words: &[&str]) -> Result<(), String> {
        let (words, targets) = match words {
            [] => return Ok(()),
            [entry @ .., range] if range.contains("..") && !range.starts_with('\'') => {
                (entry, self.target_range(range)?)
            }
            _ => (words, self.all_targets()),
        };
        match *words {
            ["targets", ref names @ ..] if self.targets.is_empty() => {
                self.targets = names.iter().map(ToString::to_string).collect();
                Ok(())
            }
            ["keyword", word] => self.add_keyword(word, false, false, targets),
            ["keyword", word, "statement"] => self.add_keyword(word, false, true, targets),
            ["softkeyword", word] => self.add_keyword(word, true, false, targets),
            ["alias", name, spelling] => self.add_operator(name, spelling, targets),
            [name] => self.add_token(name, targets),
            [name, spelling] => {
                self.add_token(name, targets)?;
                self.add_operator(name, spelling, targets)
            }
            _ => Err("expected a token, an operator or a keyword".into()),
        }
    }

    /// Reads the likes of `3.14..` and `..3.12`.
    pub fn target_range(&self, range: &str) -> Result<Targets, String> {
        let index = |name: &str, if_open| match name {
            "" => Ok(if_open),
            _ => self.targets.iter().position(|t| t == name).ok_or(format!("no target {name}")),
        };
        let (first, last) = range.split_once("..").unwrap_or_default();
        let indices = index(first, 0)?..=index(last, self.targets.len().saturating_sub(1))?;
        match indices.map(|index| 1 << index).sum() {
            0 => Err(format!("{range} holds no target")),
            targets => Ok(targets),
        }
    }

    fn add_token(&mut self, name: &str, targets: Targets) -> Result<(), String> {
        if !name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_') {
            return Err(format!("{name} is not a token name in capitals"));
        }
        if self.tokens.iter().any(|token| token.name == name) {
            return Err(format!("duplicate token {name}"));
        }
        self.tokens.push(Token { name: name.into(), targets });
        Ok(())
    }

    fn add_operator(&mut self, name: &str, quoted: &str, targets: Targets) -> Result<(), String> {
        let spelling = unquote(quoted, |c| c.is_ascii_punctuation() && !"\"'#\\_".contains(c))?;
        if !self.tokens.iter().any(|token| token.name == name) {
            return Err(format!("no token {name}"));
        }
        if self.operators.iter().any(|operator| operator.spelling == spelling) {
            return Err(format!("duplicate operator {quoted}"));
        }
        self.operators.push(Operator { token: name.into(), spelling, targets });
        Ok(())
    }

    fn add_keyword(
        &mut self,
        quoted: &str,
        soft: bool,
        begins_statement: bool,
        targets: Targets,
    ) -> Result<(), String> {
        let word = unquote(quoted, |c| c.is_ascii_alphabetic() || c == '_')?;
        if self.keywords.iter().any(|keyword| keyword.word == word) {
            return Err(format!("duplicate keyword {quoted}"));
        }
        if word.len() > 8 {
            return Err(format!("{quoted} is longer than the eight bytes that a look-up reads"));
        }
        self.keywords.push(Keyword { word, soft, begins_statement, targets });
        Ok(())
    }
}

fn unquote(quoted: &str, allowed: fn(char) -> bool) -> Result<String, String> {
    let spelling = quoted.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
    spelling
        .filter(|spelling| !spelling.is_empty() && spelling.chars().all(allowed))
        .map(String::from)
        .ok_or(format!("{quoted} is not a valid spelling in single quotes"))
}
