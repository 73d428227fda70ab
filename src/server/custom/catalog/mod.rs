//! Custom kinds that are known only by a JSON schema from a catalog.

mod newer;
mod restore;
mod stages;

use std::collections::BTreeSet;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, OnceLock};

use elsa::sync::FrozenMap;
use newer::Names;

use super::Definition;
use crate::cel::schema::Schema;
use crate::model::document::json;
use crate::model::schema::group_of;
use crate::server::Settings;

/// Where a host keeps schemas. An error names the file and the cause.
pub(crate) trait SchemaFiles: Send + Sync {
    /// The schema of a kind, if there is one.
    fn find(&self, api_version: &str, kind: &str) -> Result<Option<SchemaFile>, String>;

    /// The file that a `$ref` names. None if it lies outside the catalog.
    fn follow(&self, from: &Address, reference: &str) -> Result<Option<SchemaFile>, String>;
}

pub(crate) struct SchemaFile {
    pub address: Address,
    pub text: Arc<String>,
}

/// A path or a URL, in two parts.
#[derive(Clone, PartialEq)]
pub(crate) struct Address {
    /// The folder or host, which nothing leads out of.
    pub root: String,
    pub rest: String,
}

/// Without a URL's user and query, which may hold a token.
impl std::fmt::Display for Address {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { root, rest } = self;
        let Some((scheme, host)) = root.split_once("://") else {
            return write!(out, "{root}{rest}");
        };
        let (host, path) = (host.rsplit('@').next(), rest.split(['?', '#']).next());
        write!(out, "{scheme}://{}{}", host.unwrap_or_default(), path.unwrap_or_default())
    }
}

/// What `additionalProperties: false` makes of another field.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OtherFields {
    /// As on a server, where the field validation decides.
    Unknown,
    /// The same, but a whole section that the schema has never heard of is unchecked.
    MayBeNewer,
    /// As in kubeconform, where it does not.
    Forbidden,
}

type Answer = Result<Option<Entry>, String>;

/// Reads each schema once, when the first resource of its kind appears.
pub(crate) struct Catalog {
    /// The wrapper keeps `Settings` unwind-safe.
    files: AssertUnwindSafe<Arc<dyn SchemaFiles>>,
    other_fields: OtherFields,
    /// By `apiVersion` and kind. The map's lock is not held while a schema is read.
    answers: FrozenMap<String, Box<OnceLock<Answer>>>,
}

/// One version of a kind.
struct Entry {
    definition: Definition,
    /// The schema's file, for findings.
    source: String,
    gaps: Gaps,
    /// Only under [`OtherFields::MayBeNewer`].
    names: Option<Names>,
}

/// What a schema asks for, and we do not check.
#[derive(Default)]
struct Gaps {
    /// Those that no definition can hold.
    keywords: BTreeSet<&'static str>,
    refers_outside: bool,
}

impl Catalog {
    pub fn new(files: Arc<dyn SchemaFiles>, other_fields: OtherFields) -> Arc<Self> {
        Arc::new(Self { files: AssertUnwindSafe(files), other_fields, answers: FrozenMap::new() })
    }

    /// Whether it has a schema of this kind.
    pub fn has(&self, api_version: &str, kind: &str) -> Result<bool, &str> {
        self.entry(api_version, kind).map(|entry| entry.is_some())
    }

    /// Why the schema of this kind could not be had, if it was asked for.
    pub fn failure(&self, api_version: &str, kind: &str) -> Option<&str> {
        self.answers.get(&key(api_version, kind))?.get()?.as_ref().err().map(String::as_str)
    }

    /// Why schemas that were asked for could not be had.
    pub fn failures(&self) -> BTreeSet<&str> {
        let keys = self.answers.keys_cloned();
        let answers = keys.iter().filter_map(|key| self.answers.get(key)?.get());
        answers.filter_map(|answer| answer.as_ref().err().map(String::as_str)).collect()
    }

    fn entry(&self, api_version: &str, kind: &str) -> Result<Option<&Entry>, &str> {
        let key = key(api_version, kind);
        let slot =
            self.answers.get(&key).unwrap_or_else(|| self.answers.insert(key, Box::default()));
        let answer = slot.get_or_init(|| {
            let file = self.files.find(api_version, kind)?;
            let read = |file: SchemaFile| {
                self.read(&file, api_version).map_err(|why| format!("{}: {why}", file.address))
            };
            file.map(read).transpose()
        });
        answer.as_ref().map(Option::as_ref).map_err(String::as_str)
    }

    fn read(&self, file: &SchemaFile, api_version: &str) -> Result<Entry, String> {
        let document = json::parse(&file.text).map_err(|why| format!("is not JSON: {why}"))?;
        let root = document.root();
        let says_something = root.children().next().is_some();
        let targets = restore::Targets::new(&**self.files, file);
        let gaps = restore::restore(root, &targets, self.other_fields)?;
        let schema = says_something.then(|| Schema::read(root, false));
        let names = (self.other_fields == OtherFields::MayBeNewer).then(Names::default);
        let version = api_version.strip_prefix(group_of(api_version)).unwrap_or_default();
        let definition = Definition::of_schema(version.trim_start_matches('/'), schema);
        Ok(Entry { definition, source: file.address.to_string(), gaps, names })
    }
}

fn key(api_version: &str, kind: &str) -> String {
    [api_version, kind].join("\n")
}

impl PartialEq for Catalog {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Settings {
    /// Every target asks `catalog` about the custom kinds of which it has no definition.
    pub(crate) fn consult(&mut self, catalog: &Arc<Catalog>) {
        let own = self.targets.iter_mut().filter_map(|target| target.definitions.as_mut());
        own.chain([&mut self.definitions]).for_each(|it| it.catalog = Some(catalog.clone()));
    }
}
