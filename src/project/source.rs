//! The text of a manifest, and where it comes from.

use std::path::Path;

use super::apply::{Apply, ToolOptions, drop_nulls};
use super::manifest::{self, Content, Locator};
use crate::model::cluster::Releases;
use crate::model::{Error, Object};

/// YAML documents, JSON objects or Lists.
#[derive(Clone, Copy)]
pub struct Source<'t> {
    pub(crate) path: &'t Path,
    pub(crate) text: &'t str,
    /// Above 1 for a later piece of a long file.
    pub(crate) first_line: usize,
    /// Whether a document that is no manifest is skipped, and not refused.
    pub(crate) skips_others: bool,
    /// Set if a renderer wrote the text.
    pub(crate) rendering: Option<Rendering>,
}

/// What is known of a rendered text, beyond the text.
#[derive(Clone, Copy)]
pub(crate) struct Rendering {
    /// The tool that sends it, whatever the project's is.
    pub apply: Option<Apply>,
    pub options: ToolOptions,
    /// The only releases that get this text, where a chart gives others another.
    pub releases: Option<Releases>,
}

/// Shows every source to a visitor, each time it is called. A long input need not be in memory.
pub(crate) type EachSource<'a> = dyn Fn(&mut dyn FnMut(Source)) + Send + Sync + 'a;

/// What reading a source showed, apart from its objects.
#[derive(Default)]
pub(crate) struct Reading {
    /// Whether it has a manifest, or an empty List, which says that there are none.
    pub tells_of_objects: bool,
    /// The line and cause of the first broken document.
    pub problem: Option<String>,
}

impl<'t> Source<'t> {
    /// No file is read. Of several earlier forms of an object, the one with the nearest `path` counts.
    pub fn new(path: &'t (impl AsRef<Path> + ?Sized), text: &'t str) -> Self {
        Self { path: path.as_ref(), text, first_line: 1, skips_others: false, rendering: None }
    }

    pub(super) fn error(self, problem: &str) -> Error {
        Error::Input(format!("{}, {problem}", self.path.display()))
    }

    /// Without a leading `./`.
    pub(crate) fn short_path(self) -> &'t Path {
        self.path.strip_prefix(".").unwrap_or(self.path)
    }

    /// For a source that is not itself checked. Gives each object, with its nulls, and its line.
    pub(crate) fn each_object(self, each: &mut dyn FnMut(Object, usize)) -> Reading {
        let (mut reading, mut locator) =
            (Reading::default(), Locator::new(self.text, self.first_line));
        manifest::read(self.text, &mut |entry| {
            let is_manifest = entry.non_manifest(self.text).is_none();
            reading.tells_of_objects |= match entry.content {
                Content::Nothing => entry.is_item,
                _ => is_manifest,
            };
            if is_manifest || !self.skips_others {
                let problem = reading.problem.take();
                reading.problem = problem.or_else(|| entry.problem(self.text, self.first_line));
                let start = entry.document.start;
                if let Some(object) = entry.into_object() {
                    let at = locator.position(start + object.0.root().span().start as usize);
                    each(object, at.line);
                }
            }
        });
        reading
    }
}

impl Object {
    /// Reads every object of a YAML or JSON manifest, as `kubectl apply` would create it: scalars
    /// are YAML 1.1, Lists give their items, the last of two keys counts, and nulls are left out.
    ///
    /// ```
    /// let objects = kubeverdict::Object::from_manifest(
    ///     "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}\n---\n# nothing more\n",
    /// )?;
    /// assert_eq!(objects.len(), 1);
    /// assert_eq!(objects[0].name(), "shop");
    /// # Ok::<(), kubeverdict::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a document does not parse, or is past a limit. The message gives its line.
    pub fn from_manifest(text: &str) -> Result<Vec<Self>, Error> {
        let (mut objects, mut problem) = (Vec::new(), None);
        manifest::read(text, &mut |entry| {
            problem = problem.take().or_else(|| entry.problem(text, 1));
            let start = entry.document.start;
            let object = entry.into_object().inspect(drop_nulls);
            objects.extend(object.inspect(|object| object.0.shift_spans(start)));
        });
        problem.map(Error::Input).map_or(Ok(objects), Err)
    }
}
