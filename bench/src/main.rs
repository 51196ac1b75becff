//! Times ways of lexing and parsing the sources of a pack, which is a file of sources with NULs between them.
//!
//! Usage: `pylex-bench PACK ROUNDS [CASE]...`. Prints each case with its best time in seconds.

#[cfg(feature = "ruff")]
mod ruff;

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;
use std::{env, fs};

use pylex::ast::View;
use pylex::{Checker, Level, Lexer, Mode, Node, Parser, Tokens, Tree};

type Case = (String, Box<dyn Fn(&str) -> usize>);

#[cfg(feature = "mimalloc")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = env::args().collect();
    let [_, pack, rounds, chosen @ ..] = &args[..] else { return Err("too few arguments".into()) };
    let sources: Vec<String> = fs::read_to_string(pack)?.split('\0').map(String::from).collect();
    if chosen == ["bytes-per-node"] {
        let trees = sources.iter().filter_map(|source| pylex::parse(source).ok());
        let (bytes, nodes) =
            trees.fold((0, 0), |sum, it| (sum.0 + it.heap_size(), sum.1 + it.len()));
        println!("bytes-per-node\t{}", bytes as f64 / nodes as f64);
    }
    let mut cases = cases();
    cases.retain(|(name, _)| chosen.is_empty() || chosen.contains(name));

    // Taking turns spreads the machine's moods over all cases.
    let mut best = vec![f64::INFINITY; cases.len()];
    for _ in 0..rounds.parse()? {
        for ((_, lex), best) in cases.iter().zip(&mut best) {
            let began = Instant::now();
            black_box(sources.iter().map(|source| lex(black_box(source))).sum::<usize>());
            *best = best.min(began.elapsed().as_secs_f64());
        }
    }
    for ((name, _), seconds) in cases.iter().zip(best) {
        println!("{name}\t{seconds}");
    }
    Ok(())
}

fn cases() -> Vec<Case> {
    let case = |name: &str, lex: fn(&str) -> usize| -> Case { (name.into(), Box::new(lex)) };
    let mut cases = vec![
        #[cfg(feature = "ruff")]
        case("ruff", ruff::lex),
        #[cfg(feature = "ruff")]
        case("ruff-parse", ruff::parse),
        #[cfg(feature = "ruff")]
        case("ruff-visit", ruff::visit),
        case("parse", |source| parse(Parser::new(), source)),
        case("parse-recover", |source| parse(Parser::new().recover(true), source)),
        case("parse-nodes", |source| visit(source, |tree| tree.nodes().map(look_at).sum())),
        case("parse-walk", |source| visit(source, |tree| tree.root().walk().map(look_at).sum())),
        case("parse-values", |source| visit(source, |tree| tree.nodes().map(evaluate).sum())),
        case("check", |source| count(&Checker::default().check(source))),
        case("tokenize", |source| pylex::tokenize(source).as_ref().map_or(0, count)),
        case("bytes", |source| count(&Lexer::new().lex_bytes(source.as_bytes()))),
        case("parser", |source| count(&Lexer::new().mode(Mode::Parser).lex(source))),
        case("module", |source| count(&Lexer::new().mode(Mode::Tokenize).lex(source))),
        case("positions", positions),
        case("keywords", keywords),
        case("words", |source| lex(source).words().filter(Option::is_some).count()),
        case("words-for", words_in_a_loop),
        case("untokenize", untokenize),
    ];
    for (suffix, recover) in [("strict", false), ("recover", true)] {
        let lexer = Lexer::new().recover(recover);
        let slice: fn(Lexer, &str) -> usize = |lexer, source| count(&lexer.lex(source));
        for (name, driver) in [("slice", slice), ("reader", reader), ("lines", lines)] {
            cases.push((format!("{name}-{suffix}"), Box::new(move |source| driver(lexer, source))));
        }
    }
    for level in Level::available() {
        let lexer = Lexer::new().max_level(level);
        cases.push((format!("{level:?}"), Box::new(move |source| count(&lexer.lex(source)))));
        let parser = Parser::new().max_level(level);
        cases.push((format!("parse-{level:?}"), Box::new(move |source| parse(parser, source))));
    }
    cases
}

fn parse(parser: Parser, source: &str) -> usize {
    black_box(parser.parse(source)).map_or(0, |tree| tree.len())
}

fn visit(source: &str, visit: fn(&Tree) -> usize) -> usize {
    pylex::parse(source).as_ref().map_or(0, visit)
}

#[inline]
fn look_at(node: Node) -> usize {
    node.kind() as usize + node.span().len()
}

/// Also works out what Ruff's tree has ready: names and the values of literals.
fn evaluate(node: Node) -> usize {
    match node.view() {
        View::Name(it) => drop(black_box(it.id())),
        View::Attribute(it) => drop(black_box(it.attr())),
        View::Constant(it) => drop(black_box(it.value())),
        _ => {}
    }
    look_at(node)
}

fn lex(source: &str) -> Tokens<'_> {
    pylex::tokenize(source).expect("packs hold only sources that lex")
}

fn count(tokens: &Tokens) -> usize {
    black_box(tokens).len()
}

fn positions(source: &str) -> usize {
    let tokens = lex(source);
    tokens.located().map(|it| it.start.row + it.start.column + it.end.row + it.end.column).sum()
}

fn keywords(source: &str) -> usize {
    let tokens = lex(source);
    tokens.iter().filter(|&token| tokens.keyword(token).is_some()).count()
}

/// Reads the kind and the word of each token, as a parser would.
fn words_in_a_loop(source: &str) -> usize {
    let (tokens, mut sum) = (lex(source), 0);
    for (token, word) in tokens.iter().zip(tokens.words()) {
        sum += word.map_or(token.kind as usize, |word| word as usize);
    }
    sum
}

fn reader(lexer: Lexer, source: &str) -> usize {
    let (mut reader, mut total) = (lexer.reader(source.as_bytes()), 0);
    while let Ok(Some(batch)) = reader.next_batch() {
        total += count(batch);
    }
    total
}

fn lines(lexer: Lexer, source: &str) -> usize {
    let mut lines = lexer.lines();
    source.split_inclusive('\n').chain([""]).map(|line| count(lines.push(line))).sum()
}

fn untokenize(source: &str) -> usize {
    let tokens = lex(source);
    let items = tokens.located().map(|it| (it.token.kind, tokens.text(it.token), it.start..it.end));
    pylex::untokenize(items).len()
}
