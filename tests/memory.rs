//! How much memory lexing takes, measured with a counting allocator.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::io::{self, Read};

use pylex::{ErrorKind, Lexer};

thread_local! {
    /// The live bytes and their peak. Each test has a thread, so none sees another's.
    static USE: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
    /// A larger allocation fails.
    static LARGEST: Cell<usize> = const { Cell::new(usize::MAX) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn count(change: isize) {
    let (live, peak) = USE.get();
    USE.set((live + change, peak.max(live + change)));
}

// SAFETY: `System` does all the work, and counting neither allocates nor unwinds.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() > LARGEST.get() {
            return std::ptr::null_mut();
        }
        count(layout.size() as isize);
        // SAFETY: our caller's duties are those of `System`'s.
        unsafe { System.alloc(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if size > LARGEST.get() {
            return std::ptr::null_mut();
        }
        count(size as isize - layout.size() as isize);
        // SAFETY: our caller's duties are those of `System`'s.
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: `pointer` came from `System`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// The result of `work`, the bytes that it holds, and the most that were in use at once.
fn measure<T>(work: impl FnOnce() -> T) -> (T, isize, isize) {
    USE.set((0, 0));
    let result = work();
    let (live, peak) = USE.get();
    (result, live, peak)
}

const CODE: &str =
    "def área(w, h=2):  # size\n    '''Doc.\n    '''\n    return f'{w * h:>4}', [\n 1]\n";

#[cfg(feature = "parser")]
#[test]
fn a_tree_that_does_not_fit_is_refused() {
    // The tokens fit under each limit. Under the last, so does the first room for the tree.
    for (unit, bytes_per_token) in [("a,", 14), ("-", 20)] {
        let source = unit.repeat(400_000 / unit.len()) + "a";
        LARGEST.set(400_000 * bytes_per_token);
        let outcome = pylex::parse(&source).map(|tree| tree.len());
        LARGEST.set(usize::MAX);
        assert_eq!(outcome.unwrap_err().kind, ErrorKind::OutOfMemory);
    }
}

#[cfg(feature = "parser")]
#[test]
fn a_later_pass_that_does_not_fit_is_refused() {
    for unit in
        ["def f():\n global a\n", "lambda: (yield)\n", "*a\n", "(a := 1)\n[(a := 1) for b in c]\n"]
    {
        let source = unit.repeat(50_000);
        let tree = pylex::parse(&source).unwrap();
        LARGEST.set(100_000);
        let outcome = tree.validate();
        LARGEST.set(usize::MAX);
        assert_eq!(outcome.unwrap_err().kind, ErrorKind::OutOfMemory, "{unit}");
    }
}

#[cfg(feature = "parser")]
#[test]
fn private_names_do_not_each_copy_a_huge_class_name() {
    let names = String::from_iter((0..2000).map(|it| format!(" global __a{it}\n")));
    let source = format!("class {}:\n{names}", "A".repeat(100_000));
    let tree = pylex::parse(&source).unwrap();
    let (outcome, _, peak) = measure(|| tree.validate());
    assert!(outcome.is_ok() && peak < 25 * source.len() as isize, "{peak} bytes");
}

#[test]
fn a_token_takes_about_nine_bytes() {
    for unit in [CODE, "a,b\n", "# a comment that is far longer than most tokens are\n"] {
        let source = unit.repeat(10_000);
        let (tokens, held, _) = measure(|| pylex::tokenize(&source).unwrap());
        let per_token = held as f64 / tokens.len() as f64;
        assert!((9.0..10.5).contains(&per_token), "{per_token} bytes for {unit:?}");
    }
}

#[test]
fn a_readers_memory_does_not_grow_with_the_input() {
    let (strict, recovering) = (Lexer::new(), Lexer::new().recover(true));
    for (lexer, head, unit, tail) in [
        (strict, "", CODE.as_bytes(), ""),
        (strict, "# coding: latin-1\n", b"caf\xE9 = 'd\xE9j\xE0 vu'\r", ""),
        (strict, "data = [\n", b"    ('a row of a long table', 1),\n", "]\n"),
        (recovering, "", b"permissions = 0777 + 1if a else '\xFF'\n", ""),
    ] {
        let peak_for = |len: usize| {
            let body = unit.repeat(len / unit.len());
            let (end, _, peak) = measure(|| -> io::Result<usize> {
                let mut reader = lexer.reader(head.as_bytes().chain(&*body).chain(tail.as_bytes()));
                let mut end = 0;
                while let Some(batch) = reader.next_batch()? {
                    end = batch.input_offset(batch.source().len());
                }
                Ok(end)
            });
            assert_eq!(end.unwrap(), head.len() + body.len() + tail.len());
            peak
        };
        let (short, long) = (peak_for(400_000), peak_for(2_400_000));
        assert!(long < short + short / 4, "{short} then {long} for {}", unit.escape_ascii());
    }
}

/// What comes first, what repeats, and what comes last.
type Shape = (&'static [u8], &'static [u8], &'static [u8]);

fn source_of((head, unit, tail): Shape, len: usize) -> Vec<u8> {
    [head, &unit.repeat(len / unit.len()), tail].concat()
}

#[test]
fn stopping_at_an_early_error_costs_a_constant() {
    let shapes: [Shape; 4] = [
        (b"", b"\xFF", b""),
        (b"", b"\xFFa\n", b""),
        (b"$", b"\n", b""),
        (b"# coding: latin-1\n$", b"\xE9 = 1\n", b""),
    ];
    for shape in shapes {
        let source = source_of(shape, 60_000_000);
        let (errors, _, peak) = measure(|| Lexer::new().lex_bytes(&source).errors().len());
        assert!(errors == 1 && peak < 24 << 20, "{peak} bytes for {shape:?}");
    }
}

#[test]
fn errors_alone_cost_a_constant_wherever_they_are() {
    let shapes: [Shape; 3] =
        [(b"", b"\n", b"$"), (b"", b"\xC3\xA9tude, ", b"("), (b"", b"# a comment\n", b"\xFF")];
    for shape in shapes {
        let source = source_of(shape, 8_000_000);
        let lex = || Lexer::new().errors_only(true).lex_bytes(&source).errors().len();
        let (errors, _, peak) = measure(lex);
        assert!(errors == 1 && peak < 4 << 20, "{peak} bytes for {shape:?}");
    }
}

#[test]
fn recovery_takes_at_most_25_bytes_for_a_byte() {
    let units: [&[u8]; 9] =
        [b"$", b"(", b")", b"\\", b"\xFF", b"\0\n", b"]\n", b"1if ", b"a\n b\n"];
    let latin: Shape = (b"# coding: latin-1\n", b"\xE9,", b"");
    for shape in units.map(|unit| (&b"("[..], unit, &b""[..])).into_iter().chain([latin]) {
        let source = source_of(shape, 200_000);
        let (_, _, peak) = measure(|| Lexer::new().recover(true).lex_bytes(&source).len());
        assert!(peak < 24 * source.len() as isize, "{peak} bytes for {shape:?}");
    }
}

#[test]
fn lack_of_memory_is_an_error() {
    let shapes: [Shape; 3] =
        [(b"", b"a,", b""), (b"# coding: latin-1\n#", b"\xE9", b""), (b"", b"\xFF\n", b"")];
    for shape in shapes {
        let source = source_of(shape, 3_000_000);
        LARGEST.set(2 << 20);
        let tokens = Lexer::new().recover(true).lex_bytes(&source);
        LARGEST.set(usize::MAX);
        assert_eq!(tokens.refusal().map(|it| &it.kind), Some(&ErrorKind::OutOfMemory), "{shape:?}");
    }
}

#[cfg(all(unix, feature = "batch"))]
#[test]
fn a_file_over_the_limit_is_not_read() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(pylex::MAX_SOURCE_LEN as u64 + 1).unwrap();
    let (refused, _, peak) = measure(|| pylex::batch::Loader::default().load(file.path()).is_err());
    assert!(refused && peak < 4096, "{peak} bytes");
}
