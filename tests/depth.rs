//! The deepest and the longest trees, on the stack that Rust gives a thread, in a debug build.
#![cfg(feature = "parser")]

use std::thread;

use pylex::{ErrorKind, MAX_LAMBDA_DEPTH};

/// Parses, walks, dumps and drops. Returns the number of nodes.
fn exercise(source: String) -> Result<usize, ErrorKind> {
    let name = source.chars().take(30).collect();
    let work = move || {
        let tree = pylex::parse(&source).map_err(|error| error.kind)?;
        _ = tree.validate();
        assert_eq!(tree.root().walk().count(), tree.len());
        assert!(format!("{tree:?}").len() > tree.len());
        Ok(tree.len())
    };
    thread::Builder::new().name(name).stack_size(2 << 20).spawn(work).unwrap().join().unwrap()
}

#[test]
fn chains_have_no_limit() {
    const LINKS: usize = 30_000;
    for (head, link, tail) in [
        ("a", "+a", ""),
        ("a", "**-a", ""),
        ("", "not ", "a"),
        ("a", ".b()[0]", ""),
        ("", "lambda __a,__ba:", "a"),
        ("", "1 if b else ", "c"),
        ("[a ", "for b in c if (d:=b)", "]"),
        ("if a:b\n", "elif a:b\n", ""),
        ("f(", "a,", ")"),
        ("f(", "a=1,*b,", ")"),
        ("match a:\n case {", "1:b,", "}:c"),
        ("match a:\n case B(", "c,", "):d"),
        ("", "f'{a}' 'b' ", ""),
    ] {
        let source = [head, &link.repeat(LINKS), tail].concat();
        assert!(exercise(source.clone()).unwrap() > LINKS, "{link}");
        assert!(exercise(source + " = = 1").is_err(), "{link}");
    }
}

/// If each item searched the whole line, this would take minutes.
#[test]
fn a_long_line_of_missing_commas_is_explained() {
    let strings = "1, ".to_owned() + &"a if 1 else 'a' a ".repeat(5000);
    for source in ["a, b ".repeat(30_000), "1, ".repeat(30_000) + &"a ".repeat(30_000), strings] {
        assert_eq!(exercise(source), Err(ErrorKind::InvalidSyntax));
    }
}

/// All the limits at once: blocks, then lambdas, then brackets.
fn nested(opener: &str, closer: &str, brackets: usize, lambdas: usize) -> String {
    let blocks = String::from_iter(
        (0..99).map(|depth| " ".repeat(depth) + "@a\n" + &" ".repeat(depth) + "async def f():\n"),
    );
    let (open, close) = ("lambda *,a=".repeat(lambdas), ":0".repeat(lambdas));
    let inner = opener.repeat(brackets) + "a" + &closer.repeat(brackets);
    format!("{blocks}{}with ({open}{inner}{close}) as b: c", " ".repeat(99))
}

#[test]
fn nesting_to_every_limit_fits() {
    for (opener, closer, count) in [
        ("(", ")", 199),
        ("(yield -a**await ", ",)", 199),
        ("f(a,b=1,**-", ")", 199),
        ("a[b,c:-", "]", 199),
        ("{a:b,**-", "}", 199),
        ("[a for b,*", "[0] in c]", 198),
        ("f(a for b in c if -", ")", 199),
        ("'' f'{a,*-", "}'", 149),
        ("f'{a:{b:{-", "}}}'", 66),
    ] {
        let source = nested(opener, closer, count, MAX_LAMBDA_DEPTH);
        assert!(exercise(source.clone()).is_ok(), "{opener}");
        let innermost = format!("a{}", closer.repeat(count));
        for slip in ["a b c d e f g", "a = ", "a for"] {
            let broken = source.replace(&innermost, &innermost.replacen('a', slip, 1));
            assert!(exercise(broken).is_err() || opener.contains("f'"), "{opener} {slip}");
        }
    }
    assert_eq!(exercise(nested("", "", 0, MAX_LAMBDA_DEPTH + 1)), Err(ErrorKind::TooManyLambdas));
    assert!(
        exercise(format!("match a:\n case {}b{}: c", "A(b=[_,".repeat(100), "])".repeat(100)))
            .is_ok()
    );
}
