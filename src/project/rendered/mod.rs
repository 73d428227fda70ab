//! What a renderer wrote, and the way back from it to the files that a person edits.

mod chart;
mod edits;
mod file;
mod mending;
mod origins;
mod part;
mod rewriting;
mod spot;
mod substitution;
mod trail;

pub(crate) use chart::ChartOrigins;
pub(crate) use edits::{Edits, Patch};
pub(crate) use file::{File, Head};
pub(crate) use mending::Pending;
pub(crate) use origins::{Origins, Recipe};
pub(crate) use part::Part;
pub(crate) use rewriting::as_sent;
pub(crate) use spot::Spot;
pub(crate) use substitution::{Variables, substitute_objects};
