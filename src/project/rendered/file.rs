//! A file of a repository, or a renderer's output. Each document is parsed once it is needed.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::part::Node;
use super::{Origins, Part};
use crate::model::document::yaml::{self, Parsed, Remark};
use crate::project::manifest;

pub(crate) struct File {
    /// As it is shown. None for what nobody can edit, such as an output or a download.
    pub path: Option<PathBuf>,
    pub text: String,
    /// What an output was made of.
    pub origins: Option<Origins>,
    documents: OnceLock<Vec<Document>>,
    heads: OnceLock<Vec<Head>>,
    line_starts: OnceLock<Vec<usize>>,
    digest: OnceLock<u64>,
}

struct Document {
    range: Range<usize>,
    root: OnceLock<Result<Arc<Node>, Remark>>,
}

/// How an object names itself, and where it is.
#[derive(Clone, Default)]
pub(crate) struct Head {
    pub api_version: String,
    pub kind: String,
    pub name: String,
    pub namespace: String,
    /// Of its first key, in bytes.
    pub start: usize,
    document: usize,
    /// In a List.
    item: Option<usize>,
}

impl Head {
    fn of(object: &Part, document: usize, item: Option<usize>) -> Self {
        let [api_version, kind, name, namespace] =
            ["apiVersion", "kind", "metadata.name", "metadata.namespace"]
                .map(|path| object.at(path).scalar().into_owned());
        Self { api_version, kind, name, namespace, start: object.start(), document, item }
    }
}

impl File {
    pub fn new(path: Option<PathBuf>, text: String, origins: Option<Origins>) -> Arc<Self> {
        let (documents, heads, line_starts, digest) = Default::default();
        Arc::new(Self { path, text, origins, documents, heads, line_starts, digest })
    }

    /// Of its text. It holds for one run.
    pub fn digest(&self) -> u64 {
        *self
            .digest
            .get_or_init(|| BuildHasherDefault::<DefaultHasher>::default().hash_one(&self.text))
    }

    fn documents(&self) -> &[Document] {
        self.documents.get_or_init(|| {
            let all = manifest::documents(&self.text).map(|(_, text)| {
                let start = text.as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
                Document { range: start..start + text.len(), root: OnceLock::new() }
            });
            all.filter(|document| !document.range.is_empty()).collect()
        })
    }

    fn parsed<'d>(&self, document: &'d Document) -> &'d Result<Arc<Node>, Remark> {
        document.root.get_or_init(|| {
            let start = document.range.start;
            match parse(self.text.get(document.range.clone()).unwrap_or_default()) {
                Ok(parsed) => Ok(Node::of(parsed.document.root(), start)),
                Err(flaw) => Err(Remark { span: flaw.span.shifted(start), ..flaw }),
            }
        })
    }

    fn root(self: &Arc<Self>, document: Option<&Document>) -> Part {
        let node = document.and_then(|it| self.parsed(it).as_ref().ok()).cloned();
        Part { file: self.clone(), node: node.unwrap_or_else(Node::missing) }
    }

    /// Of the documents that parse and are not empty.
    pub fn roots(self: &Arc<Self>) -> impl Iterator<Item = Part> {
        self.documents().iter().map(|it| self.root(Some(it))).filter(Part::is_present)
    }

    pub fn first_root(self: &Arc<Self>) -> Part {
        self.roots().next().unwrap_or_else(|| self.root(None))
    }

    /// The first document that does not parse.
    pub fn flaw(&self) -> Option<&Remark> {
        self.documents().iter().find_map(|it| self.parsed(it).as_ref().err())
    }

    /// In the order of the text.
    pub fn heads(self: &Arc<Self>) -> &[Head] {
        self.heads.get_or_init(|| {
            let mut heads = Vec::new();
            for (number, document) in self.documents().iter().enumerate() {
                if let Some(head) = self.glance(document) {
                    heads.push(Head { document: number, ..head });
                    continue;
                }
                let root = self.root(Some(document));
                let items = root.get("items").items().into_iter().enumerate();
                match root.get("items").is_present() {
                    true => heads.extend(items.map(|(at, it)| Head::of(&it, number, Some(at)))),
                    false => heads.push(Head::of(&root, number, None)),
                }
            }
            heads.retain(|head| !head.kind.is_empty());
            heads
        })
    }

    /// Parses only the lines that name the object, since a definition may have a megabyte of others.
    fn glance(&self, document: &Document) -> Option<Head> {
        let (mut kept, mut is_kept, mut start) = (String::new(), false, None);
        let mut offset = document.range.start;
        for line in self.text.get(document.range.clone())?.split_inclusive('\n') {
            if !line.starts_with([' ', '#', '\r', '\n']) {
                start.get_or_insert(offset);
                is_kept =
                    ["apiVersion:", "kind:", "metadata:"].iter().any(|it| line.starts_with(it));
                if line.starts_with("items:") {
                    return None;
                }
            }
            kept += if is_kept { line } else { "" };
            offset += line.len();
        }
        let object = crate::model::Object(yaml::parse(&kept).ok()?.document);
        let [api_version, kind, name, namespace] =
            [object.api_version(), object.kind(), object.name(), object.namespace()]
                .map(String::from);
        let head = Head { api_version, kind, name, namespace, start: start?, ..Head::default() };
        (!head.kind.is_empty()).then_some(head)
    }

    pub fn object(self: &Arc<Self>, head: &Head) -> Part {
        let root = self.root(self.documents().get(head.document));
        match head.item {
            Some(index) => root.get("items").item(index),
            None => root,
        }
    }

    /// The object that `offset` lies in.
    pub fn head_at(self: &Arc<Self>, offset: usize) -> Option<&Head> {
        let heads = self.heads();
        let head = heads.get(heads.partition_point(|head| head.start <= offset).checked_sub(1)?)?;
        (offset <= self.documents().get(head.document)?.range.end).then_some(head)
    }

    /// The text of the document that `offset` lies in.
    pub fn document_at(&self, offset: usize) -> &str {
        let all = self.documents();
        let found = all.get(all.partition_point(|document| document.range.end < offset));
        found.and_then(|it| self.text.get(it.range.clone())).unwrap_or_default()
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let later = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|end| end + 1);
            [0].into_iter().chain(later).collect()
        })
    }

    /// Lines and columns count from 1.
    pub fn offset(&self, line: usize, column: usize) -> usize {
        let start = self.line_starts().get(line.saturating_sub(1)).copied();
        let start = start.unwrap_or(self.text.len());
        let mut rest = self.text.get(start..).unwrap_or_default().char_indices();
        start + rest.nth(column.saturating_sub(1)).map_or(0, |(at, _)| at)
    }

    /// The number of the line that holds `offset`, and its text before and after that.
    pub fn line_at(&self, offset: usize) -> (usize, &str, &str) {
        let number = self.line_starts().partition_point(|&start| start <= offset);
        let start = self.line_starts().get(number.saturating_sub(1)).copied().unwrap_or(0);
        let after = self.text.get(offset..).and_then(|rest| rest.lines().next());
        (number, self.text.get(start..offset).unwrap_or_default(), after.unwrap_or_default())
    }

    /// Each line without its break, with its offset.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        self.line_starts().iter().copied().zip(self.text.lines())
    }
}

pub(super) fn parse(text: &str) -> Result<Parsed, Remark> {
    let json = text.trim_start().starts_with('{').then(|| yaml::parse_json(text).ok()).flatten();
    json.map_or_else(|| yaml::parse(text), |(parsed, _)| Ok(parsed))
}
