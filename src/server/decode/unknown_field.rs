//! What the author of an unknown field most likely meant.

use std::collections::VecDeque;

use crate::model::cluster::{Cluster, Release, Releases};
use crate::model::document::Cursor;
use crate::model::schema::{FieldId, Holder, Item, TypeId};
use crate::model::wording::did_you_mean;
use crate::model::work;

/// How many levels up and then down a misplaced field is looked for.
const REACH: usize = 3;
/// The `work` of that search.
const SEARCHING: usize = 50_000;

pub(super) fn explain(entry: Cursor, owner: TypeId, cluster: &Cluster) -> String {
    let (name, release) = (entry.entry_key(), cluster.release);
    let history =
        owner.fields_named(name).fold(Releases::NONE, |all, field| all.and(field.get().releases));
    if history != Releases::NONE {
        return format!(
            "unknown field in {}: it {}",
            cluster.release_name(),
            history.describe_absence(release)
        );
    }
    if !work::afford(1, SEARCHING) {
        return "unknown field".into();
    }
    let known = fields_in(owner, release).map(|field| field.get().name.text());
    let misspelt = did_you_mean(name, known.clone());
    let differs_only_in_case = known.clone().any(|known| known.eq_ignore_ascii_case(name));
    match home(entry, owner, release).filter(|_| !differs_only_in_case) {
        Some(place) if misspelt.is_empty() => format!("unknown field; it belongs {place}"),
        Some(place) => format!("unknown field{misspelt} Otherwise it belongs {place}"),
        None => format!("unknown field{misspelt}"),
    }
}

fn fields_in(owner: TypeId, release: Release) -> impl Iterator<Item = FieldId> + Clone {
    owner.fields().filter(move |field| field.get().releases.contains(release))
}

/// The nearest place that has a field of this name.
fn home(entry: Cursor, owner: TypeId, release: Release) -> Option<String> {
    let mut places = Vec::new();
    let mut holder = entry.parent().map(|parent| (parent, owner));
    for levels_up in 0..=REACH {
        let Some((cursor, owner)) = holder else { break };
        if let Some(steps) = steps_to(entry.entry_key(), owner, release) {
            places.push((levels_up + steps.len(), cursor, steps));
        }
        holder = enclosing_struct(cursor);
    }
    let (_, cursor, steps) = places.into_iter().min_by_key(|(distance, ..)| *distance)?;
    let mut path = cursor.location().to_string();
    for step in steps.iter().map(|step| step.get()) {
        let (dot, items) = (
            if path.is_empty() { "" } else { "." },
            if step.holder == Holder::List { "[]" } else { "" },
        );
        path = format!("{path}{dot}{}{items}", step.name.text());
    }
    Some(if path.is_empty() { "at the top level".into() } else { format!("in {path}") })
}

fn enclosing_struct(cursor: Cursor) -> Option<(Cursor, TypeId)> {
    let field = cursor.schema_field()?.get();
    let parent = cursor.parent()?;
    let holder = if matches!(field.holder, Holder::Plain | Holder::Pointer) {
        parent
    } else {
        parent.parent()?
    };
    Some((holder, field.owner))
}

/// The shortest way down from `start` to a type with a field `name`. Nobody means the status.
fn steps_to(name: &str, start: TypeId, release: Release) -> Option<Vec<FieldId>> {
    let mut pending = VecDeque::from([(start, Vec::new())]);
    let mut seen = vec![start];
    while let Some((owner, steps)) = pending.pop_front() {
        if owner.field(name, release).is_some() {
            return Some(steps);
        }
        for field in fields_in(owner, release).filter(|_| steps.len() < REACH) {
            if let Item::Struct(inner) = field.get().item
                && field.get().name.text() != "status"
                && !seen.contains(&inner)
            {
                seen.push(inner);
                pending.push_back((inner, [&steps[..], &[field]].concat()));
            }
        }
    }
    None
}
