//! Text into objects, as kubectl reads it, and findings back into places in that text.
//! A broken document does not hide the others.

mod disclosure;
mod examine;
mod foreign;
mod lists;
pub(crate) mod pairing;
mod pasted;
mod place;
mod stream;
mod verdict;

use std::ops::Range;

pub(crate) use disclosure::Excerpt;
#[cfg(feature = "cli")]
pub(crate) use disclosure::withheld_in;
pub(crate) use examine::examine;
pub(crate) use foreign::Foreign;
use place::Locator;
pub(crate) use place::Place;
pub(crate) use stream::read;
pub(crate) use verdict::{Diagnostic, Identity, Status};
#[cfg(feature = "cli")]
pub(crate) use verdict::{Severity, Verdict};

pub(crate) use crate::document::yaml::Remark;
use crate::{Error, Object, apply};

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
    pub fn foreign(&self, text: &str) -> Option<Foreign> {
        match self.content {
            Content::Broken(_) if self.is_item => None,
            _ => Foreign::of(&self.content, text.get(self.document.clone())?),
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

/// The objects as they would be created, or the first broken document's line and cause.
pub(crate) fn objects(text: &str) -> Result<Vec<Object>, Error> {
    let (mut objects, mut problem) = (Vec::new(), None);
    read(text, &mut |entry| {
        problem = problem.take().or_else(|| entry.problem(text, 1));
        objects.extend(entry.into_object().inspect(apply::drop_nulls));
    });
    problem.map(Error::Input).map_or(Ok(objects), Err)
}
