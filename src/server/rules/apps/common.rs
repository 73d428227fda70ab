//! What workloads share with the kinds that scale and schedule them.

use api::meta_v1::ObjectMeta;

use crate::server::rules::prelude::*;

pub(crate) fn warn_of_name(metadata: At<ObjectMeta>, check: &mut Check) {
    const WARNS: Releases = Releases::since(27);
    if check.release_in(WARNS)
        && let Err(flaw) = names::dns_label(metadata.name().get())
    {
        let message = format_args!("becomes part of Pods' hostnames, but as a DNS label it {flaw}");
        check.warn(Code::NAME_NOT_A_HOSTNAME, metadata.name(), message);
    }
}

/// Drops each of the fields of `new` whose gate is off, unless `old` has that very field.
pub(crate) fn drop_each_disabled(
    rows: &[Gated],
    new: Cursor,
    old: Option<Cursor>,
    check: &mut Check,
) {
    for row in rows {
        if !check.enabled(row.gate) && !old.is_some_and(|old| old.field_of(row.field).is_set()) {
            check.drop_gated(new.field_of(row.field), row.gate);
        }
    }
}
