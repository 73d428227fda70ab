//! The class that is marked as the default of its kind.

use std::cmp::Reverse;

use api::storage_v1::StorageClass;

use super::Attempt;
use crate::server::Collection;
use crate::server::rules::prelude::*;

/// When a default class was created. None for any other class.
struct DefaultSince(Option<i64>);

/// The newest of those with one of the annotations `marks`, and then the first by name.
pub(super) fn name(attempt: &Attempt, of: Collection, marks: &[&str]) -> Option<String> {
    let defaults = attempt.objects.list(of).into_iter().filter_map(|class| {
        let since = class.summary(attempt.server.cluster, |class| {
            let metadata = At::<StorageClass>::of(class.0.root()).metadata();
            let is_marked = marks.iter().any(|mark| metadata.annotations().entry(mark) == "true");
            // A manifest is yet to be created.
            DefaultSince(is_marked.then(|| metadata.creation_timestamp().opt().unwrap_or(i64::MAX)))
        });
        Some((Reverse(since.0?), class.name().to_owned()))
    });
    defaults.min().map(|(_, name)| name)
}
