//! The CustomResourceDefinitions that a run knows.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use serde_json::Value;

use super::resource::Definition;
use crate::model::Object;
use crate::model::cluster::Cluster;
use crate::model::schema::{Resource, group_of};
use crate::server::{Collection, Objects, OtherObject, Server};

/// Definitions by group and kind. Clones share them, and so what has been compiled.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Definitions {
    sources: Arc<BTreeMap<(String, String), Arc<Source>>>,
    /// For the kinds that have none.
    #[cfg(feature = "cli")]
    pub catalog: Option<Arc<super::catalog::Catalog>>,
}

/// A definition as JSON, until a resource of its kind appears.
struct Source {
    json: String,
    definition: OnceLock<Option<Definition>>,
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.json == other.json
    }
}

impl Definitions {
    /// Reads the `customResourceDefinitions` setting.
    pub fn from_setting(items: &[Value]) -> Result<Self, String> {
        if !cfg!(feature = "crds") && !items.is_empty() {
            return Err(
                "this build cannot check custom resources; use kubeverdict-crds.wasm".into()
            );
        }
        let mut definitions = Self::default();
        for (index, item) in items.iter().enumerate() {
            let text = |path| item.pointer(path).and_then(Value::as_str).unwrap_or_default();
            let (group, kind) = (text("/spec/group"), text("/spec/names/kind"));
            if !is_definition(text("/apiVersion"), text("/kind"))
                || group.is_empty()
                || kind.is_empty()
            {
                return Err(format!(
                    "item {index} must be a CustomResourceDefinition, with apiVersion, kind, \
                     spec.group and spec.names.kind"
                ));
            }
            definitions.insert(group, kind, item.to_string());
        }
        Ok(definitions)
    }

    /// Keeps `object` if it is a CustomResourceDefinition, and says whether it was. It replaces an
    /// earlier one of the same group and kind. Call this before `admit` changes the object.
    pub fn add(&mut self, object: &Object) -> bool {
        if !is_definition(object.api_version(), object.kind()) {
            return false;
        }
        let root = object.0.root();
        let spec = root.child("spec");
        let group = spec.and_then(|spec| spec.child("group"));
        let kind = spec.and_then(|spec| spec.child("names")?.child("kind"));
        let (Some(group), Some(kind), Ok(json)) = (group, kind, serde_json::to_string(&root))
        else {
            return false;
        };
        self.insert(group.text(), kind.text(), json);
        true
    }

    /// The definition of the object's kind, if it is a custom one and the cluster holds that.
    pub fn held_by(objects: &dyn Objects, object: &Object, cluster: &Cluster) -> Option<Arc<Self>> {
        Self::held_for(objects, object.api_version(), object.kind(), cluster)
    }

    /// Of a custom kind, if the server knows its definition.
    pub fn plural(server: Server, api_version: &str, kind: &str) -> Option<String> {
        let plural = |known: &Self| Some(known.find_kind(api_version, kind)?.plural.clone());
        let held = || Self::held_for(server.objects?, api_version, kind, server.cluster);
        plural(server.definitions).or_else(|| plural(&*held()?))
    }

    pub fn held_for(
        objects: &dyn Objects,
        api_version: &str,
        kind: &str,
        cluster: &Cluster,
    ) -> Option<Arc<Self>> {
        let group = group_of(api_version);
        if !group.contains('.') || Resource::find(api_version, kind).is_some() {
            return None;
        }
        let of_group = objects.list(Collection::DEFINITIONS).into_iter();
        let of_group =
            of_group.filter(|it| it.name().split_once('.').is_some_and(|it| it.1 == group));
        let read = |other: OtherObject| {
            other.summary(cluster, |_| {
                let mut alone = Self::default();
                alone.add(&other.undecoded());
                alone
            })
        };
        of_group.map(read).find(|alone| alone.find_kind(api_version, kind).is_some())
    }

    fn insert(&mut self, group: &str, kind: &str, json: String) {
        Arc::make_mut(&mut self.sources).insert(
            (group.into(), kind.into()),
            Arc::new(Source { json, definition: OnceLock::new() }),
        );
    }

    /// The group and kind of each.
    pub fn kinds(&self) -> impl Iterator<Item = (&str, &str)> {
        self.sources.keys().map(|(group, kind)| (group.as_str(), kind.as_str()))
    }

    pub fn none() -> &'static Self {
        static NONE: OnceLock<Definitions> = OnceLock::new();
        NONE.get_or_init(Self::default)
    }

    pub fn find(&self, object: &Object) -> Option<&Definition> {
        self.find_kind(object.api_version(), object.kind())
    }

    pub fn find_kind(&self, api_version: &str, kind: &str) -> Option<&Definition> {
        // A definition cannot take the place of a built-in kind.
        if !cfg!(feature = "crds")
            || self.sources.is_empty()
            || Resource::find(api_version, kind).is_some()
        {
            return None;
        }
        let source = self.sources.get(&(group_of(api_version).into(), kind.into()))?;
        source.definition.get_or_init(|| Definition::read(&source.json)).as_ref()
    }
}

fn is_definition(api_version: &str, kind: &str) -> bool {
    (group_of(api_version), kind) == ("apiextensions.k8s.io", "CustomResourceDefinition")
}

impl fmt::Debug for Definitions {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_list().entries(self.sources.keys()).finish()
    }
}

#[cfg(all(test, feature = "crds"))]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_definition_is_read_once_and_only_when_its_kind_appears() {
        let definition = |kind| {
            json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
                   "spec": {"group": "example.com", "names": {"kind": kind}}})
        };
        let setting = [definition("Gadget"), definition("Widget")];
        let definitions = Definitions::from_setting(&setting).unwrap();
        let widget = r#"{"apiVersion": "example.com/v1", "kind": "Widget"}"#;
        let (widget, copy) = (Object::from_json(widget).unwrap(), definitions.clone());
        assert!(std::ptr::eq(definitions.find(&widget).unwrap(), copy.find(&widget).unwrap()));
        let are_read = definitions.sources.values().map(|source| source.definition.get().is_some());
        assert_eq!(are_read.collect::<Vec<_>>(), [false, true]);
    }
}
