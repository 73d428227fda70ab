//! Whether a text holds a Secret, so that the page can ask before it puts the text into a link.

use crate::diagnostic::secrecy::{Zone, Zones};
use crate::model::Object;
use crate::model::document::Cursor;
use crate::project::manifest::{self, Content};

pub(super) fn are_in(text: &str) -> bool {
    let mut comments = text.lines().filter_map(|line| line.trim_start().strip_prefix('#'));
    let mut is_found = comments.any(spells_one);
    let mut searched = 0..0;
    manifest::read(text, &mut |entry| {
        is_found |= matches!(&entry.content, Content::Object(object) if holds_one(object));
        // The parser cannot vouch for what it has skipped. A List is searched once for all its items.
        let is_partial = matches!(entry.content, Content::Broken(_)) || !entry.losses.is_empty();
        if is_partial && searched != entry.document {
            let source = text.get(entry.document.clone()).unwrap_or_default();
            is_found |= spells_one(source) || words(source).any(|word| word == "Secret");
            searched = entry.document;
        }
    });
    is_found
}

/// A mere reference to a Secret has a `kind` too, but no data.
fn holds_one(object: &Object) -> bool {
    let zones = Zones::of(&object.0);
    let is_its_data = |node: Cursor| match node.entry_key() {
        "data" => matches!(zones.above(node), Zone::Secret | Zone::Embedded),
        key => key == "stringData",
    };
    object.kind() == "Secret"
        || object.0.ever_held().any(|node| is_its_data(node) || spells_one(node.text()))
}

/// For a manifest that is commented out, or stands in a string.
fn spells_one(text: &str) -> bool {
    let names_kind = |(key, value): (&str, &str)| {
        key.eq_ignore_ascii_case("kind") && value.eq_ignore_ascii_case("secret")
    };
    words(text).zip(words(text).skip(1)).any(names_kind) || text.contains("stringData:")
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}
