//! Text into objects, as kubectl reads it. A broken document does not hide the others.

mod lists;
mod place;
mod stream;

use std::ops::Range;

pub(crate) use place::{Locator, Place};
pub(crate) use stream::read;

pub(crate) use crate::document::yaml::Remark;
use crate::{Error, Object, apply};

/// An object of a manifest, or what stands in its place.
pub(crate) struct Entry {
    /// The bytes of its document. Every span counts from their start.
    pub document: Range<usize>,
    pub content: Content,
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

/// The objects as they would be created, or the first broken document's line and cause.
pub(crate) fn objects(text: &str) -> Result<Vec<Object>, Error> {
    let (mut objects, mut failure) = (Vec::new(), None);
    read(text, &mut |entry| match entry.content {
        Content::Object(object) => {
            apply::drop_nulls(&object);
            objects.push(object);
        }
        Content::Broken(flaw) if failure.is_none() => {
            let start = entry.document.start + flaw.span.start as usize;
            let line = Locator::new(text, 1).position(start).line;
            failure = Some(Error::Input(format!("line {line}: {}", flaw.message)));
        }
        Content::Broken(_) | Content::Nothing => {}
    });
    failure.map_or(Ok(objects), Err)
}
