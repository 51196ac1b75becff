//! The library against what scripts/record/expectations.py recorded from real interpreters.

#[path = "support/recorded.rs"]
mod recorded;

use pylex::{Error, Input, Keyword, Kind, Lexer, Located, Mode, Target, Tokens, Word};
use serde_json::{Value, json};

use recorded::{cases, crc32, expected, text};

/// A token as the script spells it: lone CRs become LF, and `parser` layout has no position.
fn spell(tokens: &Tokens, Located { token, start, end }: Located, mode: Mode) -> String {
    let layout = [Kind::NEWLINE, Kind::INDENT, Kind::DEDENT, Kind::ENDMARKER];
    if mode == Mode::Parser && layout.contains(&token.kind) {
        return token.kind.to_string();
    }
    let parts: Vec<_> = tokens.text(token).split("\r\n").map(|it| it.replace('\r', "\n")).collect();
    let text = parts.join(if mode == Mode::Parser { "\n" } else { "\r\n" });
    format!("{} {}:{}-{}:{} {text}", token.kind, start.row, start.column, end.row, end.column)
}

/// The first error, with only the keys that `want` has.
fn first_error(errors: &[Error], want: &Value) -> Value {
    let Some(Error { class, kind, line, offset, .. }) = errors.first() else { return Value::Null };
    let mut got =
        json!({"class": class.name(), "message": kind.to_string(), "line": line, "offset": offset});
    if let Some(want) = want.as_object() {
        got.as_object_mut().unwrap().retain(|key, _| want.contains_key(key));
    }
    got
}

#[test]
fn cases_give_cpythons_tokens_and_errors() {
    let (cases, mut runs, mut skipped) = (cases(), 0, 0);
    for (target, want) in expected("cases") {
        for mode in text(&want["modes"]).split(' ').map(|name| name.parse().unwrap()) {
            runs += 1;
            let name = text(&want["case"]);
            let tokens = Lexer::new().target(target).mode(mode).lex_bytes(&cases[name]);
            let rows: Vec<_> = tokens.located().map(|it| spell(&tokens, it, mode)).collect();
            let got = match want["tokens"] {
                // CPython is no guide here.
                Value::Null if want["error"].is_null() => {
                    skipped += 1;
                    continue;
                }
                Value::Null => Value::Null,
                Value::Number(_) => json!(crc32(&rows.join("\n"))),
                _ => json!(rows),
            };
            let error = first_error(tokens.errors(), &want["error"]);
            assert_eq!((&error, &got), (&want["error"], &want["tokens"]), "{name} {target} {mode}");
        }
    }
    let all = cases.len() * Target::ALL.len() * Mode::ALL.len();
    assert_eq!(runs, all, "the cases have changed: run scripts/record/expectations.py");
    assert!(skipped < runs / 25, "{skipped} of {runs} were skipped");
}

fn tables(key: &str) -> Vec<(Target, Value)> {
    let found = |(target, record): (Target, Value)| Some((target, record.get(key)?.clone()));
    let tables: Vec<_> = expected("tables").into_iter().filter_map(found).collect();
    assert_eq!(tables.len(), Target::ALL.len(), "{key}");
    tables
}

#[test]
fn token_numbers() {
    for (target, want) in tables("numbers") {
        let numbers = Kind::ALL.iter().filter_map(|it| Some((it.name(), it.number(target)?)));
        assert_eq!(Value::from_iter(numbers), want, "{target}");
    }
}

#[test]
fn operators() {
    for (target, want) in tables("operators") {
        for (spelling, name) in want.as_object().unwrap() {
            let kind = text(name).parse().ok();
            assert_eq!(Kind::of_operator(spelling, target), kind, "{spelling} {target}");
            let tokens = Lexer::new().target(target).mode(Mode::Tokenize).lex(spelling);
            assert_eq!(tokens.get(0).map(|token| token.kind), kind, "{spelling} {target}");
        }
        let operators = Kind::ALL.iter().filter(|kind| kind.generic() != **kind);
        assert_eq!(operators.count(), want.as_object().unwrap().len(), "{target}");
    }
}

#[test]
fn keywords_and_soft_keywords() {
    let lists = [tables("hard"), tables("soft")].concat();
    let mut words: Vec<_> =
        lists.iter().flat_map(|it| it.1.as_array().unwrap()).map(text).collect();
    words.extend(["print", "exec", "none", "If", "iff", "__", "'if'"]);
    words.sort_unstable();
    words.dedup();
    let source = words.join(" ");
    for status in [Keyword::Hard, Keyword::Soft] {
        for (target, want) in tables(status.name()) {
            let tokens = Lexer::new().target(target).lex(&source);
            let found = tokens.iter().filter(|&token| tokens.keyword(token) == Some(status));
            assert_eq!(Value::from_iter(found.map(|it| tokens.text(it))), want, "{target}");
            let words = tokens.words().flatten().filter(|word| word.status() == status);
            assert_eq!(Value::from_iter(words.map(Word::name)), want, "{target}");
        }
    }
}

#[test]
fn words_can_be_folded_from_any_token() {
    let source = "if x: nonlocals, continue_ = f'if{not y}', None\n".repeat(40);
    let tokens = pylex::tokenize(&source).unwrap();
    let all = Vec::from_iter(tokens.iter().map(|token| tokens.word(token)));
    assert_eq!(all.iter().flatten().count(), 3 * 40);
    for skipped in [0, 1, 255, 256, 257, all.len()] {
        let mut folded = Vec::new();
        tokens.words().skip(skipped).for_each(|word| folded.push(word));
        assert_eq!(folded, all[skipped..]);
    }
}

#[test]
fn warnings() {
    for (target, want) in expected("warnings") {
        let source = text(&want["source"]);
        let tokens = Lexer::new().target(target).lex(source);
        let got = tokens.warnings().iter().map(|it| json!([it.line, it.kind.to_string()]));
        assert_eq!(Value::from_iter(got), want["warnings"], "{source:?} {target}");
        let offset = tokens.warnings().first().map(|warning| warning.offset);
        assert_eq!(json!(offset), want["first_offset"], "{source:?} {target}");
    }
}

#[test]
fn type_comments() {
    for (target, want) in expected("type_comments") {
        let source = text(&want["source"]);
        let tokens = Lexer::new().target(target).mode(Mode::Parser).type_comments(true).lex(source);
        let of = |kind| tokens.located().filter(move |it| it.token.kind == kind);
        let mut comments: Vec<_> = of(Kind::TYPE_COMMENT).map(|it| tokens.text(it.token)).collect();
        comments.sort_unstable();
        assert_eq!(json!(comments), want["comments"], "{source:?} {target}");
        let ignores = of(Kind::TYPE_IGNORE).map(|it| json!([it.start.row, tokens.text(it.token)]));
        assert_eq!(Value::from_iter(ignores), want["ignores"], "{source:?} {target}");
    }
}

#[test]
fn physical_lines() {
    for (target, want) in expected("lines") {
        let source = text(&want["source"]);
        let tokens = Lexer::new().target(target).lex_bytes(source.as_bytes());
        let lines = tokens.iter().map(|token| tokens.line(token));
        assert_eq!(Value::from_iter(lines), want["lines"], "{source:?} {target}");
    }
}

#[test]
fn expression_input() {
    for (target, want) in expected("expressions") {
        let (source, error) = (text(&want["source"]), &want["error"]);
        let tokens = Lexer::new().target(target).input(Input::Expression).lex(source);
        // That message is the parser's answer to an INDENT.
        let wants_indent = error["message"] == "unexpected indent";
        let has_indent = tokens.iter().any(|token| token.kind == Kind::INDENT);
        assert_eq!(has_indent, wants_indent, "{source:?} {target}");
        let error = if wants_indent { &Value::Null } else { error };
        assert_eq!(&first_error(tokens.errors(), error), error, "{source:?} {target}");
    }
}

#[test]
fn a_prompt_asks_for_more_when_codeop_does() {
    for (target, want) in expected("prompts") {
        let source = text(&want["source"]);
        let mut repl = Lexer::new().target(target).input(Input::Interactive).lines();
        let fails =
            source.split('\n').any(|line| !repl.push(&format!("{line}\n")).errors().is_empty());
        let verdict = match (fails, repl.is_incomplete() || repl.has_open_block()) {
            (true, _) => "error",
            (false, true) => "incomplete",
            (false, false) => "complete",
        };
        assert_eq!(verdict, want["verdict"], "{source:?} {target}");
    }
}

#[test]
fn an_error_is_incomplete_when_codeop_says_so() {
    // An open block is no error, so only a prompt can tell of it.
    for (target, want) in expected("prompts") {
        // `codeop` is given the lines that were typed without the last line end.
        let source = format!("{}\n", text(&want["source"]));
        if let [error] = Lexer::new().target(target).lex(&source).errors() {
            let verdict = if error.is_incomplete() { "incomplete" } else { "error" };
            assert_eq!(verdict, want["verdict"], "{source:?} {target}");
        }
    }
}
