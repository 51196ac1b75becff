//! The reader of `Grammar/Tokens` names the line that it cannot take.

#[allow(dead_code, reason = "the generator reads the other fields")]
#[path = "../build/tokens/read.rs"]
mod grammar;

const VALID: &str = "# A comment.\ntargets 3.12 3.13 3.14\n\nNAME\nPLUS '+'\nkeyword 'if'\n";

#[test]
fn a_bad_line_is_named() {
    for (line, cause) in [
        ("NAME", "duplicate token NAME"),
        ("ADD '+'", "duplicate operator '+'"),
        ("alias PLUS '+'", "duplicate operator '+'"),
        ("softkeyword 'if'", "duplicate keyword 'if'"),
        ("alias MINUS '-'", "no token MINUS"),
        ("Minus '-'", "capitals"),
        ("MINUS -", "single quotes"),
        ("MINUS '-", "single quotes"),
        ("MINUS ''", "single quotes"),
        ("MINUS 'a'", "single quotes"),
        ("keyword 'a-b'", "single quotes"),
        ("keyword 'otherwise'", "eight bytes"),
        ("keyword 'def' expression", "expected a token"),
        ("MINUS '-' '--'", "expected a token"),
        ("MINUS '-' 3.99..", "no target 3.99"),
        ("MINUS '-' 3.14..3.12", "holds no target"),
        ("targets 3.15 3.16", "expected a token"),
    ] {
        let (number, message) =
            grammar::parse(&format!("{VALID}{line}\nLAST\n")).err().expect(line);
        assert_eq!(number, 7, "{line}");
        assert!(message.contains(cause), "{line}: {message}");
    }
}

#[test]
fn an_operator_is_one_line_with_its_targets() {
    for (range, targets) in
        [("", 0b111), ("3.13..", 0b110), ("..3.12 # old", 0b001), ("3.13..3.13", 0b010)]
    {
        let grammar = grammar::parse(&format!("{VALID}RANGE '..' {range}\n")).unwrap();
        let (token, operator) = (&grammar.tokens[2], &grammar.operators[1]);
        assert_eq!((&*token.name, token.targets), ("RANGE", targets));
        assert_eq!((&*operator.spelling, operator.targets), ("..", targets));
    }
}
