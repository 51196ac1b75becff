//! From text to tokens. Each module imports only from those above it.

mod quotes;

mod fault;

mod raw;

mod scan;

pub(crate) mod layout;

mod engine;

mod recovery;

pub(crate) mod drivers;
