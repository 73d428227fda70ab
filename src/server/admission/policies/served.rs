//! What a server knows of a kind, whether it is built in or defined.

use crate::model::cluster::Cluster;
use crate::model::schema::{Resource, group_of};
use crate::server::custom::{Definition, Definitions};
use crate::server::{Collection, Lookup, Objects, Server};

/// One version of a kind.
pub(super) struct Served<'a> {
    pub api_version: &'a str,
    pub kind: &'a str,
    pub built_in: Option<&'static Resource>,
    definitions: Option<Definitions>,
}

impl<'a> Served<'a> {
    pub fn find(
        server: Server,
        objects: &dyn Objects,
        api_version: &'a str,
        kind: &'a str,
    ) -> Lookup<Self> {
        let built_in = Resource::find(api_version, kind);
        let mut served = Self { api_version, kind, built_in, definitions: None };
        if let Some(resource) = built_in {
            return if server.cluster.serves(resource) {
                Lookup::Found(served)
            } else {
                Lookup::Absent
            };
        }
        served.definitions = match server.definitions.find_kind(api_version, kind) {
            Some(_) => Some(server.definitions.clone()),
            None => Definitions::held_for(objects, api_version, kind, server.cluster)
                .as_deref()
                .cloned(),
        };
        match served.definition().is_some() {
            true if served.versions(server.cluster).iter().any(|own| own == api_version) => {
                Lookup::Found(served)
            }
            false
                if group_of(api_version).contains('.')
                    && !objects.is_complete(Collection::DEFINITIONS) =>
            {
                Lookup::Unknown
            }
            _ => Lookup::Absent,
        }
    }

    pub fn definition(&self) -> Option<&Definition> {
        self.definitions.as_ref()?.find_kind(self.api_version, self.kind)
    }

    pub fn plural(&self) -> &str {
        let custom = || Some(self.definition()?.plural.as_str());
        self.built_in.map(|it| it.plural).or_else(custom).unwrap_or_default()
    }

    pub fn is_namespaced(&self) -> bool {
        self.built_in.is_some_and(|it| it.namespaced)
            || self.definition().is_some_and(|it| it.namespaced)
    }

    /// Each `apiVersion` under which the same objects are served.
    pub fn versions(&self, cluster: &Cluster) -> Vec<String> {
        let group = group_of(self.api_version);
        match self.definition() {
            Some(definition) => {
                definition.served_versions().map(|name| format!("{group}/{name}")).collect()
            }
            // Events, and once Ingresses, have two groups.
            None => Resource::of_kind(self.kind)
                .filter(|it| cluster.serves(it))
                .map(|it| it.api_version.into())
                .collect(),
        }
    }
}
