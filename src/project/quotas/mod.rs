//! ResourceQuotas in a project: how the plugin sees one, and the sums of all that meets it.

mod entry;
mod ledger;
mod shortfall;
mod status;
mod tally;

use std::hash::{DefaultHasher, Hash, Hasher};

pub(super) use ledger::Ledger;
pub(super) use status::as_counted;

/// Stands for a key that would take far more memory, once for each object.
fn digest(key: impl Hash) -> u64 {
    let mut digest = DefaultHasher::new();
    key.hash(&mut digest);
    digest.finish()
}
