//! ConfigMap, Secret and ServiceAccount.

mod config_map;
mod key_pair;
mod secret;
mod service_account;

use api::core_v1::{ConfigMap, Secret, ServiceAccount};

use crate::diagnostic::Found;
use crate::server::rules::prelude::*;

pub(crate) const KINDS: &[Rules] = &[
    Rules::of::<ConfigMap>(&[""]),
    Rules::of::<Secret>(&[""]),
    Rules::of::<ServiceAccount>(&[""]),
];

const DATA_LIMIT: usize = 1024 * 1024;
const FROZEN: &str = "cannot be changed, because the stored object is immutable; create one under a new name, or delete this one first";

/// `sizes` holds each entry with the bytes of its value. The finding points at the largest.
fn total_size<'c>(sizes: &[(Cursor, usize)], check: &'c mut Check) -> Found<'c> {
    let total: usize = sizes.iter().map(|(_, size)| size).sum();
    match sizes.iter().max_by_key(|(_, size)| size).filter(|_| total > DATA_LIMIT) {
        Some(&(largest, _)) => {
            let key = quoted(largest.entry_key());
            let message = format_args!(
                "the values take {total} bytes, and the largest is that of {key}; the limit is {DATA_LIMIT}"
            );
            check.too_long(largest, message).at_key(largest)
        }
        None => check.group(|_| {}),
    }
}

/// Whether the stored object is immutable, as it must then stay.
fn stays_immutable(immutable: At<Bool>, old: At<Bool>, check: &mut Check) -> bool {
    if old.get() && !immutable.get() {
        check.forbidden(
            Code::FIELD_IMMUTABLE,
            immutable,
            "must stay true once it is; delete the object and create it again",
        );
    }
    old.get()
}

/// An entry of an immutable object was added, changed or removed.
fn frozen_entry(entry: Cursor, map: Cursor, check: &mut Check) {
    let message = format_args!("the key {} {FROZEN}", quoted(entry.entry_key()));
    check.forbidden(Code::FIELD_IMMUTABLE, entry, message).at_key(entry).reported_at(map);
}

/// The server tells `{}` from a missing map here, and has stored neither.
fn frozen_empty_map(map: Cursor, check: &mut Check) {
    if map.is_present() && !map.is_set() {
        check.forbidden(
            Code::FIELD_IMMUTABLE,
            map,
            "an empty map counts as a change to an immutable object; leave it out",
        );
    }
}
