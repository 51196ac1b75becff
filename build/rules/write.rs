//! Writes each rule as a function over the `Machine`, which is `m`.
//!
//! A choice becomes tests of the next token. A rule that ends in itself becomes a loop, so that a
//! long chain of `elif` or `lambda` takes no stack.

use super::super::words::Fault;
use super::analysis::{Analysis, NONE, ONE};
use super::operators;
use super::syntax::{Alternative, Item, Rule};
use super::writer::{ANY, FAIL, Place, Writer};

pub fn parser(analysis: &Analysis) -> Result<String, Fault> {
    let rules = analysis.rules;
    let mut writer = Writer::new(analysis);
    let mut code = operators::tables(rules)?;
    for rule in &rules.rules {
        code += &writer.function(rule)?;
        code += &writer.explaining_function(rule)?;
    }
    for (index, &set) in writer.sets.iter().enumerate() {
        code += &format!("static SET_{index}: Set = set_of({set:#x});\n");
    }
    let starts = rules
        .starts
        .iter()
        .map(|name| format!("(rule_{name}, explain_{name}),"))
        .collect::<String>();
    Ok(format!(
        "{code}
        pub(super) const STARTS: [(Rule, Rule); {}] = [{starts}];
        #[cfg(test)] pub(super) const ALTERNATIVES: &[(usize, usize)] = &{:?};",
        rules.starts.len(),
        writer.alternatives,
    ))
}

impl<'a> Writer<'a> {
    fn function(&mut self, rule: &'a Rule) -> Result<String, Fault> {
        (self.rule, self.defers) = (&rule.name, false);
        let place = Place { next: ANY, follow: 0, is_last: true, line: rule.line };
        let body = self.choice(&rule.alternatives, None, place)?;
        let (before, after) = match self.defers {
            true => ("let mut deferred = 0;", "m.end_deferred(deferred)"),
            false => ("", "Ok(())"),
        };
        Ok(format!(
            "#[inline] fn rule_{}(m: &mut Machine, mut start: Mark) -> Parsed {{
            {before} 'rule: loop {{ {body} break; }} {after} }}\n",
            rule.name
        ))
    }

    /// `otherwise` is the code for when no alternative applies, if that is no failure.
    pub fn choice(
        &mut self,
        alternatives: &[Alternative],
        otherwise: Option<&str>,
        place: Place,
    ) -> Result<String, Fault> {
        if self.explaining.is_some() {
            return self.explaining_choice(alternatives, otherwise, place);
        }
        let alternatives = Vec::from_iter(alternatives.iter().filter(|it| !it.only_explains()));
        let (mut code, mut taken) = (String::new(), 0);
        for (index, Alternative { items, targets, line, .. }) in alternatives.iter().enumerate() {
            let (first, is_final) = (self.analysis.first(items)?, index + 1 == alternatives.len());
            let (mut tests, mut rest) = (Vec::new(), &items[..]);
            tests.extend(targets.map(|targets| format!("m.is_for(Targets({targets}))")));
            let mut place = Place { next: place.next & !taken, line: *line, ..place };
            if let [Item::Lookahead { item, is_wanted }, after @ ..] = rest {
                tests.push(self.lookahead(item, *is_wanted, *line)?);
                rest = after;
            }
            let is_guarded = rest.len() < items.len() || matches!(rest, [Item::Try(_), ..]);
            let is_sure = !is_guarded && targets.is_none();
            if first.tokens & taken != 0 || first.may_be_empty && !is_final {
                return Err((*line, "two alternatives can start alike: add a lookahead".into()));
            } else if otherwise.is_some() && !is_guarded && first.tokens & place.follow != 0 {
                return Err((*line, "an optional part can start like what follows it".into()));
            }

            // The last one fails by itself if it does not apply.
            if !(first.may_be_empty || is_sure && is_final && otherwise.is_none()) {
                if !matches!(items[0], Item::Lookahead { is_wanted: true, .. }) {
                    tests.push(self.test(first.tokens, 0));
                }
                place.next &= first.tokens;
            }
            if let [Item::Try(tried), after @ ..] = rest {
                let tried =
                    self.choice(tried, None, Place { follow: 0, is_last: false, ..place })?;
                tests.push(format!("m.attempt(|m| {{ {tried} Ok(()) }})"));
                (rest, place.next) = (after, ANY);
            }
            self.alternatives.push((*line, index + 1));
            let body = format!("cover!({});", self.alternatives.len() - 1)
                + &self.sequence(rest, place)?;
            if tests.is_empty() {
                return Ok(format!("{code} {{ {body} }}"));
            }
            code += &format!("if {} {{ {body} }} else ", tests.join(" && "));
            taken |= if is_sure { first.tokens } else { 0 };
        }
        Ok(format!("{code} {{ {} }}", otherwise.unwrap_or(FAIL)))
    }

    pub fn sequence(&mut self, items: &[Item], mut place: Place) -> Result<String, Fault> {
        let mut code = String::new();
        for (index, item) in items.iter().enumerate() {
            if let Some(again) = self.as_loop(&items[index..]).filter(|_| place.is_last) {
                self.defers |= index + 1 < items.len();
                return Ok(code + &self.fallback() + &again);
            }
            let rest = self.analysis.first(&items[index + 1..])?;
            let follow = rest.tokens | if rest.may_be_empty { place.follow } else { 0 };
            let is_last = place.is_last && index + 1 == items.len();
            code += &self.item(item, Place { follow, is_last, ..place })?;
            if self.analysis.first(std::slice::from_ref(item))?.tokens != 0 {
                place.next = ANY;
            }
        }
        Ok(code)
    }

    /// The code for `rule` or `field=rule @Node`, if that is the rule being written.
    fn as_loop(&self, items: &[Item]) -> Option<String> {
        let is_this = |item: &Item| matches!(item, Item::Call { rule, .. } if rule == self.rule);
        let again = "start = m.mark(); continue 'rule;";
        match items {
            [call] if is_this(call) => Some(again.into()),
            [Item::Label(field, call), Item::Node(kind)] if is_this(call) => Some(format!(
                "m.defer(start, NodeKind::{kind}, Field::{field})?; deferred += 1; {again}"
            )),
            _ => None,
        }
    }

    fn item(&mut self, item: &Item, place: Place) -> Result<String, Fault> {
        let inside = Place { is_last: false, ..place };
        let again = Place { next: ANY, ..inside };
        let fail = self.fail();
        let checked = |call: String| format!("if {call}.is_err() {{ {fail} }}");
        if let Some(code) = self.explaining_item(item, again)? {
            return Ok(code);
        }
        Ok(match item {
            Item::Token(set) if place.next & !set == 0 => "m.advance();".into(),
            Item::Token(set) => format!("if !({}) {{ {fail} }} m.advance();", self.test(*set, 0)),
            Item::Call { rule, continues, line } => checked(self.call(rule, *continues, *line)?),
            Item::Recovering(rule) => {
                self.call(rule, false, place.line)?;
                format!("m.recovering(rule_{rule}, explain_{rule})?;")
            }
            Item::Mending(call) => match &**call {
                Item::Call { rule, .. } => format!("m.mending(rule_{rule}, explain_{rule})?;"),
                _ => return Err((place.line, "only a rule can be mended".into())),
            },
            Item::Choice(alternatives) => self.choice(alternatives, None, place)?,
            Item::Optional(alternatives) => self.choice(alternatives, Some(""), place)?,
            Item::Repeat { each, min: 0 } => {
                format!("loop {{ {} }}", self.choice(each, Some("break;"), again)?)
            }
            Item::Repeat { each, .. } => {
                let (first, once) =
                    (self.analysis.first_of_any(each)?, self.choice(each, None, again)?);
                format!("loop {{ {once} if !({}) {{ break; }} }}", self.test(first.tokens, 0))
            }
            Item::Separated { each, separator, may_trail } => {
                let once = self.choice(each, None, Place { follow: *separator, ..again })?;
                let first = self.analysis.first_of_any(each)?.tokens;
                let goes_on = if *may_trail { self.test(first, 0) } else { "true".into() };
                let separator = self.test(*separator, 0);
                format!(
                    "loop {{ {once} if !({separator}) {{ break; }} m.advance();
                    if !({goes_on}) {{ break; }} }}"
                )
            }
            Item::Lookahead { item, is_wanted } => {
                format!("if !({}) {{ {fail} }}", self.lookahead(item, *is_wanted, place.line)?)
            }
            Item::Try(_) => return Err((place.line, "try must begin an alternative".into())),
            Item::Label(field, item) => {
                let (code, field) = (self.item(item, inside)?, format!("Field::{field}"));
                match self.analysis.after(item, NONE) {
                    NONE => {
                        format!("{{ let from = m.mark(); {code} m.end_text(from, {field})?; }}")
                    }
                    ONE => format!("{code} m.label_last({field});"),
                    _ => format!("{{ let from = m.mark(); {code} m.label_all(from, {field}); }}"),
                }
            }
            Item::LabelLast(field) => format!("m.label_last(Field::{field});"),
            Item::Rename(old, new) => format!("m.rename(start, Field::{old}, Field::{new});"),
            Item::Node(kind) => format!("m.end_node(start, NodeKind::{kind})?;"),
            Item::Symbol(symbol) => format!("m.add_leaf(Leaf::Symbol, {symbol})?;"),
            Item::Number(number) => format!("m.add_leaf(Leaf::Number, {number})?;"),
            Item::Nothing => "m.add_leaf(Leaf::Nothing, 0)?;".into(),
            Item::Restart => "start.token = m.mark().token;".into(),
            Item::Check(name) => checked(format!("checks::{name}(m, start)")),
            Item::Blame(_) | Item::Rewind | Item::Probe(_) | Item::Raise(..) => {
                return Err((
                    place.line,
                    "only an alternative that ends in a mistake can blame".into(),
                ));
            }
        } + "\n")
    }

    fn call(&self, name: &str, continues: bool, line: usize) -> Result<String, Fault> {
        let (rules, rule) =
            (self.analysis.rules, if self.explaining.is_some() { "explain" } else { "rule" });
        match (rules.level(name), rules.rule(name)) {
            (Some(level), _) => {
                Ok(format!("m.operation(&OPERATORS, {level}, {rule}_{})", rules.operand))
            }
            (_, Some(_)) if continues => Ok(format!("{rule}_{name}(m, start)")),
            (_, Some(_)) => Ok(format!("{rule}_{name}(m, m.mark())")),
            _ => Err((line, format!("no rule {name}"))),
        }
    }

    /// The tests are joined without branches, since the first token alone would be a poor guess.
    pub fn lookahead(
        &mut self,
        item: &Item,
        is_wanted: bool,
        line: usize,
    ) -> Result<String, Fault> {
        let alone = [Alternative::of(item.clone(), line)];
        let alternatives = if let Item::Choice(all) = item { &all[..] } else { &alone };
        let mut any = Vec::new();
        for Alternative { items, .. } in alternatives {
            let mut all = Vec::new();
            for (ahead, item) in items.iter().enumerate() {
                if ahead > 1 || !is_one_token(item) {
                    return Err((line, "a lookahead is one or two tokens".into()));
                }
                let first = self.analysis.first(std::slice::from_ref(item))?;
                all.push(format!("({})", self.test(first.tokens, ahead)));
            }
            any.push(all.join(" & "));
        }
        Ok(format!("{}({})", if is_wanted { "" } else { "!" }, any.join(" | ")))
    }
}

fn is_one_token(item: &Item) -> bool {
    match item {
        Item::Choice(all) => all.iter().all(|it| matches!(it.items[..], [Item::Token(_)])),
        item => matches!(item, Item::Token(_)),
    }
}
