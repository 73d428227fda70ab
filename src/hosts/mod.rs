//! The thin programs around the core. Not part of the library's API.

#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "fuzz")]
pub mod fuzz;
mod inert;
mod payload;
pub mod policy;
#[cfg(feature = "web")]
mod web;
