//! Reads `Grammar/python.gram`, and looks up its tokens, nodes and fields.

use super::super::schema::read::Schema;
use super::super::tokens::read::Grammar;
use super::super::words::{Fault, Words, camel_case, is_name, is_range};
use super::syntax::{Alternative, Item, Level, Rule, Rules, Set};

const FIXITIES: [&str; 5] = ["boolean", "comparing", "left", "right", "prefix"];

struct Reader<'a> {
    words: Words<'a>,
    tokens: &'a Grammar,
    schema: &'a Schema,
    mistakes: Vec<(String, Vec<String>)>,
}

pub fn parse(text: &str, tokens: &Grammar, schema: &Schema) -> Result<Rules, Fault> {
    let mut reader = Reader { words: Words::of(text, "#"), tokens, schema, mistakes: Vec::new() };
    let mut rules = Rules::default();
    while reader.words.peek(0).is_some() {
        reader.entry(&mut rules)?;
    }
    let within_block = !(reader.token("DEDENT")? | reader.token("ENDMARKER")?);
    Ok(Rules { within_block, mistakes: reader.mistakes, ..rules })
}

impl Reader<'_> {
    fn entry(&mut self, rules: &mut Rules) -> Result<(), Fault> {
        let (name, line) = (self.words.name()?, self.words.line);
        if name == "start" {
            while !self.is_at_entry() {
                rules.starts.push(self.words.name()?.into());
            }
            return Ok(());
        } else if name == "operators" {
            self.words.expect("on")?;
            rules.operand = self.words.name()?.into();
            return Ok(());
        } else if rules.rule(name).is_some() || rules.level(name).is_some() {
            return Err(self.words.fault(format!("duplicate rule {name}")));
        }
        self.words.expect(":")?;
        let is_label = self.words.peek(1).is_some_and(|word| word.text == "=");
        let fixity = FIXITIES.into_iter().find(|it| !is_label && self.words.take_if(it));
        let rule = Rule { name: name.into(), line, alternatives: self.alternatives()? };
        match fixity {
            Some(fixity) => rules.levels.push(Level { fixity: camel_case(fixity), rule }),
            None => rules.rules.push(rule),
        }
        Ok(())
    }

    fn is_at_entry(&self) -> bool {
        self.words.peek(0).is_none_or(|word| word.starts_line && is_name(word.text))
    }

    fn alternatives(&mut self) -> Result<Vec<Alternative>, Fault> {
        let mut alternatives = Vec::new();
        while self.words.take_if("|") || alternatives.is_empty() {
            let line = self.words.peek(0).map_or(self.words.line, |word| word.line);
            let (mut items, mut is_urgent) = (Vec::new(), false);
            let ends = |word: &str| matches!(word, "|" | ")" | "]") || is_range(word);
            while items.is_empty()
                || !self.is_at_entry() && self.words.peek(0).is_some_and(|it| !ends(it.text))
            {
                is_urgent = self.words.is_next("??");
                items.push(self.item()?);
            }
            let targets = self.words.targets(self.tokens)?;
            alternatives.push(Alternative { items, targets, line, is_urgent });
        }
        Ok(alternatives)
    }

    fn enclosed(&mut self, closer: &str) -> Result<Vec<Alternative>, Fault> {
        let alternatives = self.alternatives()?;
        self.words.expect(closer).map(|()| alternatives)
    }

    fn item(&mut self) -> Result<Item, Fault> {
        let (item, line) = (self.labelled()?, self.words.line);
        let Some(sign) = ["*", "+", "%", "%%"].into_iter().find(|it| self.words.take_if(it)) else {
            return Ok(item);
        };
        let each = match item {
            Item::Choice(alternatives) => alternatives,
            item => vec![Alternative::of(item, line)],
        };
        if let "*" | "+" = sign {
            return Ok(Item::Repeat { each, min: usize::from(sign == "+") });
        }
        let separator = self.words.take()?;
        Ok(Item::Separated { each, separator: self.token(separator)?, may_trail: sign == "%%" })
    }

    fn labelled(&mut self) -> Result<Item, Fault> {
        let Some(sign @ ("=" | "->")) = self.words.peek(1).map(|word| word.text) else {
            return self.primary();
        };
        let field = self.field()?;
        self.words.take()?;
        Ok(match sign {
            "->" => Item::Rename(field, self.field()?),
            _ if self.words.take_if("^") => Item::LabelLast(field),
            _ => Item::Label(field, Box::new(self.primary()?)),
        })
    }

    fn primary(&mut self) -> Result<Item, Fault> {
        let (word, line) = (self.words.take()?, self.words.line);
        Ok(match word {
            "(" => Item::Choice(self.enclosed(")")?),
            "[" => Item::Optional(self.enclosed("]")?),
            "&" | "!" => {
                Item::Lookahead { item: Box::new(self.primary()?), is_wanted: word == "&" }
            }
            "try" if self.words.take_if("(") => Item::Try(self.enclosed(")")?),
            "probe" if self.words.take_if("(") => Item::Probe(self.enclosed(")")?),
            "recovering" if self.words.take_if("(") => {
                let rule = Item::Recovering(self.words.name()?.into());
                self.words.expect(")").map(|()| rule)?
            }
            "mending" if self.words.take_if("(") => {
                let call = Item::Mending(self.primary()?.into());
                self.words.expect(")").map(|()| call)?
            }
            "<<" => Item::Rewind,
            "<" => Item::Blame("from_next"),
            ">" => Item::Blame("to_previous"),
            "<^" => Item::Blame("from_last"),
            "^>" => Item::Blame("to_last"),
            "^" => Item::Blame("last"),
            "." => Item::Blame("next"),
            "?" | "??" => self.mistake()?,
            "@" => self.made()?,
            "$" => Item::Restart,
            "{" => {
                let check = Item::Check(self.words.name()?.into());
                self.words.expect("}").map(|()| check)?
            }
            ".." => Item::Call { rule: self.words.name()?.into(), continues: true, line },
            _ if word.starts_with(char::is_lowercase) => {
                Item::Call { rule: word.into(), continues: false, line }
            }
            _ => Item::Token(self.token(word)?),
        })
    }

    /// What follows an `@`.
    fn made(&mut self) -> Result<Item, Fault> {
        let name = self.words.take()?;
        let node = self.schema.nodes().find(|(_, node)| node.name == name);
        let node = node.map(|_| Item::Node(camel_case(name)));
        let symbol = self.schema.symbols().position(|it| it.name == name).map(Item::Symbol);
        let other =
            name.parse().ok().map(Item::Number).or((name == "Nothing").then_some(Item::Nothing));
        node.or(symbol).or(other).ok_or_else(|| self.words.fault(format!("no node {name}")))
    }

    /// What follows a `?`. With no message, it has the last one that was given for that name.
    fn mistake(&mut self) -> Result<Item, Fault> {
        let (name, line) = (self.words.name()?, self.words.line);
        if name.starts_with(char::is_lowercase) {
            let call = Item::Call { rule: name.into(), continues: true, line };
            return Ok(Item::Probe(vec![Alternative::of(call, line)]));
        }
        let index = self.mistakes.iter().position(|it| it.0 == name).unwrap_or(self.mistakes.len());
        self.mistakes.extend((index == self.mistakes.len()).then(|| (name.into(), Vec::new())));
        if self.words.peek(0).is_some_and(|word| word.text.starts_with('`')) {
            self.mistakes[index].1.push(self.words.take()?.trim_matches('`').into());
        }
        let last = self.mistakes[index].1.len().checked_sub(1);
        Ok(Item::Raise(
            name.into(),
            last.ok_or_else(|| self.words.fault(format!("no message for {name}")))?,
        ))
    }

    fn field(&mut self) -> Result<String, Fault> {
        match self.words.name()? {
            name if self.schema.field_names().contains(name) => Ok(camel_case(name)),
            name => Err(self.words.fault(format!("no field {name}"))),
        }
    }

    fn token(&self, word: &str) -> Result<Set, Fault> {
        let (kinds, spelling) = (self.tokens.kinds(), word.trim_matches('\''));
        let operator = self.tokens.operators.iter().find(|it| it.spelling == spelling);
        let name = operator.map_or(word, |operator| &operator.token);
        let of_kind = kinds.iter().position(|token| token.name == name).map_or(0, |code| 1 << code);
        let keywords = self.tokens.keywords.iter().zip(kinds.len()..).filter(|(keyword, _)| {
            if word == "NAME" { keyword.soft } else { word != spelling && keyword.word == spelling }
        });
        match keywords.fold(of_kind, |set, (_, code)| set | 1 << code) {
            0 => Err(self.words.fault(format!("no token {word}"))),
            set => Ok(set),
        }
    }
}
