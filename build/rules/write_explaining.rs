//! Writes each rule a second time, for the slow pass that explains a failure.
//!
//! That one is a plain PEG: whatever fails is undone, so a rule matches as much as is well formed.
//! It also has the alternatives that end in a mistake. Within those no other is tried, which keeps
//! the time for each level of nesting linear.

use super::super::words::Fault;
use super::syntax::{Alternative, Item, Rule, Rules};
use super::writer::{ANY, Explaining, Place, Writer};

/// The enum `Mistake`, with the messages of each.
pub fn mistakes(rules: &Rules) -> String {
    let variant = |(name, messages): &(String, Vec<String>)| {
        format!("#[doc = {:?}] {name},\n", format!("`` {} ``", messages[0]))
    };
    format!(
        "/// A mistake that the grammar knows. Each has one or more messages there.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)] #[non_exhaustive]
        pub enum Mistake {{ {} }}
        const MESSAGES: &[&[&str]] = &[{}];",
        rules.mistakes.iter().map(variant).collect::<String>(),
        rules.mistakes.iter().map(|it| format!("&{:?},\n", it.1)).collect::<String>(),
    )
}

impl<'a> Writer<'a> {
    /// If a later turn of its loop fails, the rule ends where the last optional part began.
    pub fn explaining_function(&mut self, rule: &'a Rule) -> Result<String, Fault> {
        (self.rule, self.explaining) = (&rule.name, Some(Explaining::default()));
        let place = Place { next: ANY, follow: 0, is_last: true, line: rule.line };
        let otherwise = "let Some((saved, count)) = fallback else { return Err(Failed) };
            m.go_back(saved)?; deferred = count;";
        let body = self.choice(&rule.alternatives, Some(otherwise), place)?;
        self.explaining = None;
        Ok(format!(
            "#[cold] fn explain_{}(m: &mut Machine, mut start: Mark) -> Parsed {{ m.within_depth(|m| {{
            let (mut deferred, mut fallback) = (0, None::<(Saved, usize)>);
            'rule: loop {{ {body} break; }} m.end_deferred(deferred) }}) }}\n",
            rule.name
        ))
    }

    fn state(&mut self) -> &mut Explaining {
        self.explaining.as_mut().expect("a twin is being written")
    }

    fn label(&mut self) -> usize {
        self.state().labels += 1;
        self.state().labels
    }

    pub fn explaining_choice(
        &mut self,
        alternatives: &[Alternative],
        otherwise: Option<&str>,
        place: Place,
    ) -> Result<String, Fault> {
        let (choice, mut code) = (self.label(), String::new());
        for alternative @ Alternative { items, targets, line, is_urgent } in alternatives {
            let mut tests = vec!["true".to_owned()];
            tests.extend(targets.map(|targets| format!("m.is_for(Targets({targets}))")));
            tests.extend((alternative.only_explains() && !is_urgent).then(|| "!m.is_quiet".into()));
            let is_hushed = matches!(items.last(), Some(Item::Raise(..)));
            let label = self.label();
            self.state().open.push((label, otherwise == Some("")));
            let body = self.sequence(items, Place { next: ANY, line: *line, ..place })?;
            self.state().open.pop();
            code += &format!(
                "if {} {{ let saved_{label} = m.save(); {}
                'alternative_{label}: {{ {body} break 'choice_{choice}; }} m.go_back(saved_{label})?; }}\n",
                tests.join(" && "),
                if is_hushed { "m.begin_suspicion();" } else { "" },
            );
        }
        let fail = self.fail();
        Ok(format!("'choice_{choice}: {{ {code} {} }}", otherwise.unwrap_or(&fail)))
    }

    /// The code for an item of a twin, if it differs from that in the fast rule.
    pub fn explaining_item(&mut self, item: &Item, place: Place) -> Result<Option<String>, Fault> {
        if self.explaining.is_none() {
            return Ok(None);
        }
        let (label, fail) = (self.label(), self.fail());
        let leave = format!("break 'repeat_{label};");
        Ok(Some(match item {
            Item::Repeat { each, min } => {
                let once = self.choice(each, Some(&leave), place)?;
                format!(
                    "let mut count = 0; 'repeat_{label}: loop {{ {once} count += 1; }} if count < {min} {{ {fail} }}"
                )
            }
            Item::Separated { each, separator, may_trail } => {
                let (once, separator) =
                    (self.choice(each, Some(&leave), place)?, self.test(*separator, 0));
                format!(
                    "let mut end = None; 'repeat_{label}: loop {{ {once} end = Some(m.at); m.peek();
                    if !({separator}) {{ break; }} m.advance(); }}
                    let Some(end) = end else {{ {fail} }}; if !{may_trail} {{ m.go_to(end); }}"
                )
            }
            Item::Try(tried) => self.choice(tried, None, place)?,
            Item::Probe(tried) => self.choice(tried, Some("{}"), place)? + &fail,
            Item::Mending(call) => self.sequence(std::slice::from_ref(call), place)?,
            Item::Recovering(_) => format!("if m.skip_statement().is_err() {{ {fail} }}"),
            Item::Lookahead { item, is_wanted } if !self.is_short(item) => {
                let Item::Choice(tried) = &**item else {
                    return Err((place.line, "a long lookahead needs parentheses".into()));
                };
                let tried = self.choice(tried, Some("matches = false;"), place)?;
                format!(
                    "let (before, mut matches) = (m.save(), true); {tried}
                    if matches {{ m.rewind(before.mark); }} m.go_back(before)?; if matches != {is_wanted} {{ {fail} }}"
                )
            }
            Item::Lookahead { item, is_wanted } => {
                let test = self.lookahead(item, *is_wanted, place.line)?;
                format!("m.peek(); if !({test}) {{ {fail} }}")
            }
            Item::Rewind => "m.rewind(start);".into(),
            Item::Blame(how) => format!("m.blame_{how}();"),
            Item::Raise(mistake, message) => {
                format!("return m.raise(Mistake::{mistake}, {message});")
            }
            _ => return Ok(None),
        }))
    }

    fn is_short(&mut self, lookahead: &Item) -> bool {
        self.lookahead(lookahead, true, 0).is_ok()
    }
}
