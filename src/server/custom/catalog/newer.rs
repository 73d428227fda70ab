//! Sections that a catalog's schema has never heard of. Its operator more likely has another version
//! than the catalog than that somebody made one up.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use super::super::resource::decode::is_identity;
use super::super::resource::words::spelling_hint;
use crate::cel::schema::{Others, Schema};
use crate::diagnostic::{Check, Code};
use crate::model::document::{Cursor, Raw};

/// Of one object, since each is held against the names beside it. Further ones are refused.
const MOST_SECTIONS: usize = 100;
const WHY: &str = "was left unchecked, as the schema has no such section: that may be of another \
    version, so give the definition with --crds";

/// Those of all fields of a schema, at any depth. They are collected once a section is unknown.
#[derive(Default)]
pub(super) struct Names(OnceLock<BTreeSet<String>>);

fn names_in(root: &Schema) -> BTreeSet<String> {
    let (mut names, mut left) = (BTreeSet::new(), vec![root]);
    while let Some(schema) = left.pop() {
        names.extend(schema.property_names().map(String::from));
        left.extend(schema.properties.iter().map(|(_, inner)| inner));
        left.extend(schema.items.as_deref().into_iter().chain(schema.values()));
    }
    names
}

impl Names {
    /// Takes them out of `object`. One that is misspelt or misplaced stays, and is refused.
    pub fn set_aside(&self, object: Cursor, root: &Schema, check: &mut Check) {
        let (mut left, mut room) = (vec![(object, root)], MOST_SECTIONS);
        while let Some((value, schema)) = left.pop() {
            // At the root, a section is more likely indented too little.
            let is_closed = !schema.keeps_unknown && matches!(schema.others, Others::Unknown);
            let may_be_newer = is_closed && !schema.is_resource && value.raw() == Raw::Map;
            for child in value.children().filter(|child| is_section(*child)) {
                let key = child.entry_key();
                match schema.of_child(child) {
                    _ if schema.is_resource && is_identity(key) => {}
                    Some(_) if schema.keeps_unknown && child.list_index().is_some() => {}
                    Some(own) => left.push((child, own)),
                    None if room == 0 || !may_be_newer => {}
                    None => {
                        room -= 1;
                        if !self.0.get_or_init(|| names_in(root)).contains(key)
                            && spelling_hint(key, &mut schema.property_names()).is_empty()
                        {
                            check.leave_unchecked(child, WHY);
                            child.clear();
                        }
                    }
                }
            }
        }
    }
}

fn is_section(value: Cursor) -> bool {
    match value.raw() {
        Raw::List => value.children().any(|item| item.raw() == Raw::Map),
        raw => raw == Raw::Map,
    }
}

/// A rule of the maps around a section that was set aside may be about that section.
pub(super) fn forget_what_rests_on_them(check: &mut Check) {
    let gaps = check.advice.iter().filter(|it| it.code == Code::UNCHECKED_RULE);
    let gaps = Vec::from_iter(gaps.map(|it| it.field.as_str()).take(MOST_SECTIONS));
    let is_around = |holder: &str| {
        gaps.iter().any(|it| it.strip_prefix(holder).is_some_and(|rest| rest.starts_with('.')))
    };
    check.errors.retain(|error| !is_around(&error.field));
}
