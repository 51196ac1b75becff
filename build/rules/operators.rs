//! Writes the levels of operators as the tables for precedence climbing.

use super::super::words::Fault;
use super::syntax::{Item, Rules, codes};

pub fn tables(rules: &Rules) -> Result<String, Fault> {
    let (mut prefixes, mut infixes, mut pairs) = (String::new(), String::new(), String::new());
    for (level, precedence) in rules.levels.iter().zip(1..) {
        for alternative in &level.rule.alternatives {
            let code = |set| codes(set).next().unwrap_or_default();
            let (first, second, symbol) = match alternative.items[..] {
                [Item::Token(only), Item::Symbol(symbol)] => (code(only), None, symbol),
                [Item::Token(a), Item::Token(b), Item::Symbol(symbol)] => {
                    (code(a), Some(code(b)), symbol)
                }
                _ => {
                    return Err((
                        alternative.line,
                        "expected one or two tokens and a symbol".into(),
                    ));
                }
            };
            let fixity = &level.fixity;
            let operator = format!(
                "Operator {{ level: {precedence}, fixity: Fixity::{fixity}, symbol: Symbol({symbol}) }}"
            );
            match second {
                Some(second) => pairs += &format!("([{first}, {second}], {operator}),\n"),
                None if fixity == "Prefix" => prefixes += &format!("({first}, {operator}),\n"),
                None => infixes += &format!("({first}, {operator}),\n"),
            }
        }
    }
    Ok(format!(
        "static OPERATORS: Operators = Operators::new(&[{prefixes}], &[{infixes}], &[{pairs}]);"
    ))
}
