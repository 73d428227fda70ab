//! Puts what a `$ref` points at in its place.

use std::collections::BTreeSet;

use super::Restorer;
use super::types::remove;
use crate::model::document::{Cursor, Raw};

/// Of values that `$ref`s copy in. A few of them can stand for billions.
const MOST_COPIED: usize = 2_000_000;

impl Restorer<'_> {
    /// True if the schema has changed, and so may have a further reference.
    pub(super) fn inline_reference(&mut self, schema: Cursor) -> Result<bool, String> {
        // OpenAPI 3 wraps a reference that has neighbours. Its default is then Go's zero value.
        let wrapper = schema.child("allOf").filter(|parts| parts.item_count() == 1);
        let wrapped = wrapper.and_then(|parts| parts.children().next()?.child("$ref"));
        let Some(entry) = schema.child("$ref").or(wrapped) else { return Ok(false) };
        let reference = entry.text();
        if schema.child("$ref").is_none() {
            remove(schema, "allOf");
            schema.child("default").filter(|it| it.raw() == Raw::Map).inspect(|it| it.clear());
        }
        remove(schema, "$ref");
        let target = self.targets.find(self.way.last().map(|it| it.file), reference)?;
        let is_circle = target.iter().any(|new| self.way.iter().any(|old| old.is(new)));
        self.gaps.refers_outside |= target.is_none();
        self.gaps.keywords.extend(is_circle.then_some("a $ref to itself"));
        let Some(target) = target.filter(|_| !is_circle) else {
            self.loosened += 1;
            return Ok(false);
        };
        let own: BTreeSet<&str> = schema.children().map(Cursor::entry_key).collect();
        let keywords = own.len() + target.schema.children().count();
        self.pay(1 + keywords + self.way.len() + target.searched / 32)?;
        for keyword in target.schema.children() {
            let key = keyword.entry_key();
            if !own.contains(key) && !matches!(key, "definitions" | "$defs" | "description") {
                self.copy(keyword, schema.new_entry(key))?;
            }
        }
        self.way.push(target);
        Ok(true)
    }

    pub(super) fn copy(&mut self, source: Cursor, target: Cursor) -> Result<(), String> {
        let weight = |it: Cursor| 1 + (it.entry_key().len() + it.text().len()) / 64;
        let mut values = weight(source);
        source.visit_descendants(&mut |inner| values += weight(inner));
        self.pay(values).map(|()| target.copy_from(source))
    }

    fn pay(&mut self, values: usize) -> Result<(), String> {
        self.copied += values;
        match self.copied {
            ..=MOST_COPIED => Ok(()),
            _ => Err(format!("its $refs expand to more than the limit of {MOST_COPIED} values")),
        }
    }
}
