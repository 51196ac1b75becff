//! Takes off what pasting leaves before the lines of a cell, as IPython does: indents and prompts.

use std::borrow::Cow;

use crate::source::lines::lines;

const SPACES: [char; 2] = [' ', '\t'];

pub(super) fn without_margins(cell: &str) -> Cow<'_, str> {
    let cell = dedented(cell.into());
    let opening = || lines(&cell).skip_while(|line| line.trim().is_empty()).take(2);
    if opening().any(|line| after_input_prompt(line).is_some()) {
        return lines(&cell).map(|line| after_input_prompt(line).unwrap_or(line)).collect();
    }
    if cell.contains(">>>") { without_classic_prompts(&cell).map_or(cell, dedented) } else { cell }
}

fn dedented(text: Cow<'_, str>) -> Cow<'_, str> {
    let mut margin = None;
    for line in lines(&text).filter(|line| !line.trim().is_empty()) {
        let indent = &line[..line.len() - line.trim_start_matches(SPACES).len()];
        let pairs = indent.bytes().zip(margin.unwrap_or(indent).bytes());
        margin = Some(&indent[..pairs.take_while(|(a, b)| a == b).count()]);
        if margin == Some("") {
            break;
        }
    }
    match margin {
        None | Some("") => text,
        Some(margin) => {
            lines(&text).map(|line| line.strip_prefix(margin).unwrap_or(line)).collect()
        }
    }
}

/// After `In [1]: `, `[ins] In [1]: ` or `   ...: `.
fn after_input_prompt(line: &str) -> Option<&str> {
    let after_mode = ["[ins] ", "[nav] ", " "].iter().find_map(|mode| line.strip_prefix(mode));
    let numbered = after_mode.unwrap_or(line).strip_prefix("In [").and_then(|rest| {
        rest.trim_start_matches(|it: char| it.is_ascii_digit()).strip_prefix("]: ")
    });
    numbered.or_else(|| {
        let dots = line.trim_start_matches(SPACES).strip_prefix("...")?;
        let rest = dots.trim_start_matches('.').strip_prefix(':')?;
        Some(rest.strip_prefix(' ').unwrap_or(rest))
    })
}

/// `None` unless a line has `>>>` outside triple quotes, where it would be a doctest's.
fn without_classic_prompts(text: &str) -> Option<Cow<'static, str>> {
    let (mut stripped, mut has_prompt, mut quotes) = (String::new(), false, None);
    // The lines of a string that was itself typed at a prompt have prompts.
    let mut was_prompted = false;
    for line in lines(text) {
        let after = |prompt| line.trim_start_matches(SPACES).strip_prefix(prompt);
        let rest = after(">>>").or(after("...")).filter(|_| quotes.is_none() || was_prompted);
        has_prompt |= rest.is_some() && after(">>>").is_some();
        was_prompted = if quotes.is_none() { rest.is_some() && has_prompt } else { was_prompted };
        stripped += rest.map_or(line, |rest| rest.strip_prefix(SPACES).unwrap_or(rest));
        for triple in ["'''", "\"\"\""] {
            if quotes.is_none_or(|open| open == triple) && line.matches(triple).count() % 2 == 1 {
                quotes = quotes.xor(Some(triple));
            }
        }
    }
    has_prompt.then_some(stripped.into())
}
