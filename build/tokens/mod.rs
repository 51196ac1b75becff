//! `Grammar/Tokens`: the token kinds, the DFA's operator rules and the look-up tables.

pub mod read;
pub mod write;
