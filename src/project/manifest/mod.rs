//! Text into objects, as kubectl reads it, and findings back into places in that text.
//! A broken document does not hide the others.

mod disclosure;
mod examine;
mod lists;
mod non_manifest;
mod pasted;
mod place;
#[cfg(feature = "cli")]
pub(crate) mod split;
mod stream;
pub(crate) mod unknown;

use std::ops::Range;

pub(crate) use disclosure::Excerpt;
#[cfg(feature = "cli")]
pub(crate) use disclosure::withheld_in;
pub(crate) use examine::examine;
#[cfg(feature = "cli")]
pub(crate) use examine::helm_template;
pub use non_manifest::NonManifest;
pub(crate) use place::Locator;
pub(crate) use stream::{documents, read};

use crate::model::Object;
use crate::model::document::yaml::Remark;

/// An object of a manifest, or what stands in its place.
pub(crate) struct Entry {
    /// The bytes of its document. Every span counts from their start.
    pub document: Range<usize>,
    pub content: Content,
    /// Whether the document is a List, of which this is an item or the lack of any.
    pub is_item: bool,
    /// What kubectl reads past without a word.
    pub losses: Vec<Remark>,
}

pub(crate) enum Content {
    /// With its nulls, which mean "remove" in an update.
    Object(Object),
    Broken(Remark),
    /// An empty document or List.
    Nothing,
}

impl Entry {
    pub fn into_object(self) -> Option<Object> {
        if let Content::Object(object) = self.content { Some(object) } else { None }
    }

    /// Why this is not a manifest, if it is not. `text` is what it was read from.
    pub fn non_manifest(&self, text: &str) -> Option<NonManifest> {
        match self.content {
            Content::Broken(_) if self.is_item => None,
            _ => NonManifest::of(&self.content, text.get(self.document.clone())?),
        }
    }

    /// The line and cause, if the document is broken.
    pub fn problem(&self, text: &str, first_line: usize) -> Option<String> {
        let Content::Broken(flaw) = &self.content else { return None };
        Some(self.with_line(flaw, text, first_line))
    }

    pub fn with_line(&self, remark: &Remark, text: &str, first_line: usize) -> String {
        let (place, _) = Locator::new(text, first_line).place(&self.document, remark.span);
        format!("line {}: {}", place.start.line, remark.message)
    }
}
