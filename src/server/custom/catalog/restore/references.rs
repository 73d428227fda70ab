//! What the `$ref`s of one schema point at.

use elsa::FrozenVec;

use super::super::{Address, SchemaFile, SchemaFiles};
use crate::model::document::{Cursor, Document, json};
use crate::model::wording::quoted;

const MOST_FILES: usize = 200;

/// Each file is parsed once. The schema's own is parsed anew, since its document is being edited.
pub(crate) struct Targets<'a> {
    files: &'a dyn SchemaFiles,
    own: &'a SchemaFile,
    parsed: FrozenVec<Box<Parsed>>,
}

pub(super) struct Parsed {
    address: Address,
    document: Document,
}

pub(super) struct Target<'a> {
    pub file: &'a Parsed,
    pub schema: Cursor<'a>,
    /// How many entries were passed on the way to it.
    pub searched: usize,
}

impl<'a> Targets<'a> {
    pub fn new(files: &'a dyn SchemaFiles, own: &'a SchemaFile) -> Self {
        Self { files, own, parsed: FrozenVec::new() }
    }

    /// `from` is None in the schema's own file. The answer is None for what lies outside the catalog.
    pub(super) fn find(
        &self,
        from: Option<&Parsed>,
        reference: &str,
    ) -> Result<Option<Target<'_>>, String> {
        let (path, pointer) = reference.split_once('#').unwrap_or((reference, ""));
        let from = from.map_or(&self.own.address, |file| &file.address);
        let known = self.parsed.iter().find(|file| file.address == *from);
        let file = match (path, known) {
            ("", Some(file)) => file,
            ("", None) => self.parse(self.own)?,
            _ => match self.files.follow(from, path)? {
                Some(file) => self.parse(&file)?,
                None => return Ok(None),
            },
        };
        let nowhere = || format!("its $ref {} points at nothing", quoted(reference));
        if !pointer.is_empty() && !pointer.starts_with('/') {
            return Err(nowhere());
        }
        let (mut schema, mut searched) = (file.document.root(), 0);
        for step in pointer.split('/').skip(1) {
            let key = percent_encoding::percent_decode_str(step).decode_utf8_lossy();
            let (key, index) = (key.replace("~1", "/").replace("~0", "~"), step.parse().ok());
            let is_meant = |child: &Cursor| match child.list_index() {
                None => child.entry_key() == key,
                own => own == index,
            };
            let mut children = schema.children().inspect(|_| searched += 1);
            schema = children.find(is_meant).ok_or_else(nowhere)?;
        }
        Ok(Some(Target { file, schema, searched }))
    }

    fn parse(&self, SchemaFile { address, text }: &SchemaFile) -> Result<&Parsed, String> {
        if let Some(known) = self.parsed.iter().find(|file| file.address == *address) {
            return Ok(known);
        } else if self.parsed.len() >= MOST_FILES {
            return Err(format!("refers to more than the limit of {MOST_FILES} files"));
        }
        let document = json::parse(text).map_err(|why| format!("{address} is not JSON: {why}"))?;
        Ok(self.parsed.push_get(Box::new(Parsed { address: address.clone(), document })))
    }
}

impl Target<'_> {
    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self.file, other.file) && self.schema.number() == other.schema.number()
    }
}
