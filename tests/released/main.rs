//! What 0.1.0 released keeps working. Add to these tests, but change nothing that they hold.

#![cfg(feature = "cli")]

mod library;
mod settings;
