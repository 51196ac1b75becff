//! Turns a cell as IPython takes it into Python, line for line.
//!
//! A command of IPython's becomes `...`, padded to its length so that nothing after it moves.

use super::pasted::without_margins;
use crate::source::lines::{BLANKS, is_line_end, lines};
use crate::{Kind, Lexer, Mode};

/// The cell magics whose body is Python.
const PYTHON_MAGICS: [&str; 8] =
    ["capture", "debug", "prun", "pypy", "python", "python3", "time", "timeit"];

/// IPython's own line magics and aliases, which need no `%` in a cell of one line.
const AUTOMAGICS: &str = "alias alias_magic autoawait autocall automagic autosave bookmark cat cd \
    code_wrap colors conda config cp debug dhist dirs doctest_mode ed edit env gui hist history \
    ldir less lf lk ll load load_ext loadpy logstart ls lsmagic lx macro magic mamba man matplotlib \
    micromamba mkdir more mv notebook page pastebin pdb pdef pdoc pfile pinfo pinfo2 pip popd \
    precision prun psearch psource pushd pwd pycat pylab recall reload_ext rep rerun reset \
    reset_selective rm rmdir run save sc set_env store sx system tb time timeit unalias unload_ext \
    uv who who_ls whos xdel xmode";

/// The Python, and the cell's own text of the same length. `None` if the cell is under a magic for
/// another language.
pub(super) fn to_python(cell: &str) -> Option<(String, String)> {
    let (mut python, mut typed) =
        (String::with_capacity(cell.len()), without_margins(cell).into_owned());
    while let Some((start, name)) = cell_magic(&typed[python.len()..]) {
        PYTHON_MAGICS.contains(&name).then_some(())?;
        let rest = &typed[python.len()..];
        python += &rest[..start];
        blank_out(lines(&rest[start..]).next()?, &mut python);
    }
    if !python.is_empty() {
        let body = typed.split_off(python.len());
        typed += &without_margins(&body);
    }
    let rest = &typed[python.len()..];
    let (blank_lines, rest) = rest.split_at(blank_lines_len(rest));
    python.extend(blank_lines.bytes().map(blank));
    match is_automagic(rest) {
        true => blank_out(rest, &mut python),
        false => copy_statements(rest, &mut python),
    }
    Some((python, typed))
}

fn blank_lines_len(text: &str) -> usize {
    lines(text).take_while(|line| line.trim().is_empty()).map(str::len).sum()
}

/// Where the `%%` that opens a text is, and the name after it. `%%name?` asks for help instead.
fn cell_magic(text: &str) -> Option<(usize, &str)> {
    let start = blank_lines_len(text);
    let name = text[start..].strip_prefix("%%")?.split(char::is_whitespace).next()?;
    (!name.ends_with('?')).then_some((start, name))
}

fn is_automagic(text: &str) -> bool {
    let Some((name, rest)) = text.split_once([' ', '\t']) else { return false };
    let operand = rest.trim_start_matches([' ', '\t']);
    let is_python = operand.starts_with(['=', ',', '(', '#']) || operand.get(1..2) == Some("=");
    !is_python
        && AUTOMAGICS.split(' ').any(|magic| magic == name)
        && !operand.trim().is_empty()
        && lines(text).nth(1).is_none()
}

fn copy_statements(mut text: &str, python: &mut String) {
    let opens_call = |line: &str| line.trim_start().starts_with([',', ';', '/']);
    if !text.contains(['%', '!', '?']) && !lines(text).any(opens_call) {
        return python.push_str(text);
    }
    while !text.is_empty() {
        let (code_len, len) = first_statement(text);
        *python += &text[..code_len];
        blank_out(&text[code_len..len], python);
        text = &text[len..];
    }
}

/// How much of the first logical line is Python, and how long it is.
fn first_statement(text: &str) -> (usize, usize) {
    let code = text.trim_start_matches(BLANKS);
    let indent = text.len() - code.len();
    let is_operator = ["!=", "%=", "/=", "//"].iter().any(|it| code.starts_with(it));
    if code.starts_with(['!', '%', '?', ',', ';', '/']) && !is_operator {
        return (indent, indent + command_len(code));
    }
    let (mut lexer, mut len) = (Lexer::new().mode(Mode::Tokenize).lines(), indent);
    let (mut depth, mut assignments, mut previous) = (0, 0, Kind::NEWLINE);
    let mut asks_for_help = false;
    for line in lines(code) {
        let batch = lexer.push(line);
        for token in batch.iter().filter(|token| !token.kind.is_line_end()) {
            let at = indent + batch.origin() + token.span().start;
            if previous == Kind::EQUAL && depth == 0 && assignments == 1 && is_captured(&text[at..])
            {
                return (at, at + command_len(&text[at..]));
            }
            asks_for_help = batch.text(token) == "?" && ends_in_name(&text[..at]);
            depth += isize::from(token.kind.is_opener()) - isize::from(token.kind.is_closer());
            assignments += usize::from(token.kind == Kind::EQUAL && depth == 0);
            previous = token.kind;
        }
        len += line.len();
        if lexer.is_done() || !lexer.is_incomplete() {
            break;
        }
    }
    (if asks_for_help { indent } else { len }, len)
}

/// Whether the value of an assignment is `!command` or `%magic`.
fn is_captured(value: &str) -> bool {
    let is_name = |text: &str| {
        text.trim_start_matches(BLANKS).starts_with(|it: char| it.is_alphabetic() || it == '_')
    };
    value.starts_with('!') || value.strip_prefix('%').is_some_and(is_name)
}

fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// As before the last `?` of `a.b?`, `np.*load*?` or `a[0]??`.
fn ends_in_name(text: &str) -> bool {
    let text = text.strip_suffix('?').unwrap_or(text);
    let text = text.trim_end_matches(|it: char| it.is_ascii_digit() || "[-]".contains(it));
    text.ends_with(|it| is_name_part(it) || it == '*')
}

/// A command goes on past a line that ends in a backslash.
fn command_len(text: &str) -> usize {
    let goes_on = |line: &&str| line.trim_end_matches(['\r', '\n']).ends_with('\\');
    let joined = lines(text).take_while(goes_on).map(str::len).sum::<usize>();
    joined + lines(&text[joined..]).next().map_or(0, str::len)
}

/// Keeps the line ends of `command`. One that is too short for `...` becomes `0`.
fn blank_out(command: &str, python: &mut String) {
    let room = command.find(['\r', '\n']).unwrap_or(command.len());
    let stand_in = ["", "0", "0", "..."][room.min(3)];
    *python += stand_in;
    python.extend(command.bytes().skip(stand_in.len()).map(blank));
}

fn blank(byte: u8) -> char {
    if is_line_end(byte) { char::from(byte) } else { ' ' }
}
