//! Which nodes of a document hold secrets. It goes by keys alone, so that it also serves a
//! document that is misspelt, cut in two or of an unknown kind.

use std::collections::BTreeMap;

use super::Withheld;
use crate::model::document::{Cursor, Document, Raw};
use crate::model::schema::{Resource, group_of};

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Zone {
    Open,
    /// A Secret, or an object that cannot be told from one.
    Secret,
    /// A map inside another object that says `kind: Secret`.
    Embedded,
    /// A Secret's metadata.
    Metadata,
    /// A Secret's keys and values.
    Data,
    /// A list of env vars, or a map of their names to their values.
    Variables,
    Variable,
    /// A name beside secrets, which may have swallowed the next line.
    Name,
    SecretValue,
    EnvValue,
    /// The maps of a `<<`, which count where they are merged.
    Loose,
}

impl Zone {
    pub fn is_value(self) -> bool {
        matches!(self, Self::SecretValue | Self::EnvValue)
    }
}

/// The zone of every node that a document ever held, including those that a later key replaced.
pub(crate) struct Zones<'d> {
    document: &'d Document,
    zones: Vec<Zone>,
}

impl<'d> Zones<'d> {
    pub fn of(document: &'d Document) -> Self {
        let mut zones = vec![Zone::Open; document.ever_held().count()];
        let kinds = document.ever_held().filter(|node| names_secret(*node));
        for holder in kinds.filter_map(Cursor::parent) {
            zones.get_mut(holder.number()).into_iter().for_each(|zone| *zone = Zone::Embedded);
        }
        let (mut all, root) = (Self { document, zones }, document.root());
        let list = text_of(root, "kind").strip_suffix("List").zip(root.child("items"));
        let list = list.map(|(kind, items)| (kind, items.number()));
        // A parent comes before its children.
        for node in document.ever_held() {
            let says_secret = all.at(node) == Zone::Embedded;
            let zone = match (node.parent(), list) {
                (None, _) if node.number() > 0 && is_collection(node) => Zone::Loose,
                (None, _) if node.number() > 0 => Zone::Open,
                (None, _) => of_object(node, says_secret, list.map(|_| "ConfigMap")),
                (Some(parent), Some((kind, items))) if parent.number() == items => {
                    of_object(node, says_secret, Some(kind))
                }
                (Some(parent), _) => match below(all.at(parent), node) {
                    Zone::Open if says_secret => Zone::Embedded,
                    zone => zone,
                },
            };
            all.zones.get_mut(node.number()).into_iter().for_each(|slot| *slot = zone);
        }
        all
    }

    pub fn at(&self, node: Cursor) -> Zone {
        self.zones.get(node.number()).copied().unwrap_or(Zone::SecretValue)
    }

    /// The zone in which the node's key stands.
    pub fn above(&self, node: Cursor) -> Zone {
        node.parent().map_or(Zone::Open, |parent| self.at(parent))
    }

    pub(super) fn values(&self) -> Withheld {
        let mut values = Withheld::default();
        for node in self.document.ever_held().filter(|node| self.at(*node).is_value()) {
            values.add(&spelling(node));
        }
        values
    }

    /// The values, and pieces of them, that stand where a rule would name them.
    pub fn strays(&self) -> Withheld {
        let mut strays = Withheld::default();
        for node in self.document.ever_held() {
            let tails = [self.key_tail(node), self.text_tail(node)];
            tails.into_iter().flatten().for_each(|tail| strays.add(tail));
        }
        self.aliased().into_iter().for_each(|node| strays.add(&spelling(node)));
        strays
    }

    /// The value in a key such as `password:VALUE` or `PASSWORD=VALUE`.
    pub fn key_tail<'n>(&self, node: Cursor<'n>) -> Option<&'n str> {
        let has_secrets = !matches!(self.above(node), Zone::Open | Zone::Embedded | Zone::Loose);
        let (_, tail) = node.entry_key().split_once([':', '=']).filter(|_| has_secrets)?;
        (!tail.starts_with(':')).then_some(tail)
    }

    /// What a text has swallowed for want of a quote, a comma or the right indentation.
    pub fn text_tail<'n>(&self, node: Cursor<'n>) -> Option<&'n str> {
        let (_, tail) = match self.at(node) {
            Zone::Name => node.text().split_once([' ', '=', '\n'])?,
            Zone::Open if !node.text().contains('\n') => node.text().split_once(" value:")?,
            _ => return None,
        };
        Some(tail)
    }

    /// The nodes outside the secret zones that an alias makes equal to a secret. An env var that
    /// repeats what stands in the open, such as the object's name, does not make it one.
    pub fn aliased(&self) -> Vec<Cursor<'d>> {
        if !self.document.has_aliases() {
            return Vec::new();
        }
        let scalars = || self.document.ever_held().filter(|node| !is_collection(*node));
        let mut is_secret = BTreeMap::new();
        for node in scalars().filter(|node| self.at(*node) != Zone::Loose) {
            let known = is_secret.entry(node.origin()).or_insert(self.at(node).is_value());
            *known |= self.at(node) == Zone::SecretValue;
        }
        let is_open = |node: &Cursor| !self.at(*node).is_value() && self.at(*node) != Zone::Loose;
        scalars().filter(is_open).filter(|it| is_secret.get(&it.origin()) == Some(&true)).collect()
    }
}

fn is_collection(node: Cursor) -> bool {
    matches!(node.raw(), Raw::List | Raw::Map)
}

fn text_of<'d>(map: Cursor<'d>, key: &str) -> &'d str {
    map.child(key).map_or("", Cursor::text)
}

fn spelling(node: Cursor) -> String {
    match node.raw() {
        Raw::Int(number) => number.to_string(),
        Raw::Float(number) => number.to_string(),
        _ => node.text().into(),
    }
}

fn names_secret(node: Cursor) -> bool {
    let kind = node.text().trim();
    node.entry_key().eq_ignore_ascii_case("kind")
        && kind.len() < 9
        && strsim::osa_distance(&kind.to_ascii_lowercase(), "secret") <= 2
}

/// Open only if it is surely something else. An item without a kind has its List's.
fn of_object(object: Cursor, says_secret: bool, implied: Option<&str>) -> Zone {
    let own = Some(text_of(object, "kind")).filter(|kind| !kind.is_empty());
    let is_other = |kind: &str| kind != "Secret" && Resource::of_kind(kind).next().is_some();
    let is_custom = own.is_some() && group_of(text_of(object, "apiVersion")).contains('.');
    let is_list = own.is_some() && object.parent().is_none() && implied.is_some();
    match object.raw() {
        Raw::Map if says_secret => Zone::Secret,
        Raw::Map if is_list || is_custom || own.or(implied).is_some_and(is_other) => Zone::Open,
        Raw::Map => Zone::Secret,
        _ => Zone::SecretValue,
    }
}

fn holds_variables(key: &str) -> bool {
    key.starts_with("env") && key != "envFrom" || key.contains("Env") && !key.ends_with("From")
}

/// Whether secrets may stand under this key.
pub(super) fn may_hold(key: &str) -> bool {
    holds_variables(key) || key.starts_with("data") || key.starts_with("stringData")
}

fn below(parent: Zone, node: Cursor) -> Zone {
    let (key, is_map, is_scalar) = (node.entry_key(), node.raw() == Raw::Map, !is_collection(node));
    match (parent, key) {
        (Zone::SecretValue | Zone::EnvValue | Zone::Loose, _) => parent,
        (Zone::Data, _) | (_, LAST_APPLIED) => Zone::SecretValue,
        (Zone::Secret | Zone::Embedded, "data") | (_, "stringData") if is_map => Zone::Data,
        (Zone::Embedded, "data") | (_, "stringData") => Zone::SecretValue,
        (Zone::Secret, "metadata") if is_map => Zone::Metadata,
        (Zone::Secret, "apiVersion" | "kind" | "type" | "immutable")
        | (Zone::Metadata, "name" | "generateName" | "namespace")
        | (Zone::Variable, "name")
            if is_scalar =>
        {
            Zone::Name
        }
        (Zone::Metadata, "labels" | "finalizers" | "ownerReferences" | "managedFields") => {
            Zone::Open
        }
        (Zone::Metadata, "annotations") if is_map => Zone::Data,
        (Zone::Secret | Zone::Metadata, _) => Zone::SecretValue,
        (Zone::Variables, _) if is_map => Zone::Variable,
        (Zone::Variable, _) if is_map && key != "value" => Zone::Open,
        (Zone::Variables | Zone::Variable, _) => Zone::EnvValue,
        (_, "env") if !is_scalar => Zone::Variables,
        (_, "env") if node.text().contains([':', '=']) => Zone::EnvValue,
        _ if node.raw() == Raw::List && holds_variables(key) => Zone::Variables,
        _ => Zone::Open,
    }
}
