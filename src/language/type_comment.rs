//! Reads `# type:` comments (PEP 484).

/// What a type comment says. Each text is the end of the comment.
#[derive(Clone, Copy)]
pub(crate) enum TypeComment<'a> {
    Type(&'a str),
    /// The tag after `ignore`.
    Ignore(&'a str),
}

impl<'a> TypeComment<'a> {
    pub fn of(comment: &'a str) -> Option<Self> {
        let text = comment[1..].trim_start_matches([' ', '\t']).strip_prefix("type:")?;
        let text = text.trim_start_matches([' ', '\t']);
        let ends_word = |next: char| next.is_ascii() && !next.is_ascii_alphanumeric();
        let tag =
            text.strip_prefix("ignore").filter(|tag| tag.is_empty() || tag.starts_with(ends_word));
        Some(tag.map_or(Self::Type(text), Self::Ignore))
    }
}
