//! Tells a chart what one release of Kubernetes serves.

use std::borrow::Cow;
use std::collections::BTreeSet;

use crate::model::cluster::Cluster;
use crate::model::generated::resources::RESOURCES;
use crate::model::schema::group_of;

const QUESTION: &str = "APIVersions.Has \"";

/// As a real server gives them: each version alone, and with each of its kinds.
pub(super) fn api_versions(cluster: &Cluster) -> BTreeSet<String> {
    let served = RESOURCES.iter().filter(|resource| cluster.serves(resource));
    served
        .flat_map(|it| [it.api_version.into(), format!("{}/{}", it.api_version, it.kind)])
        .collect()
}

/// `helm template` has a list of versions built in, to which flags can only add. So a template's
/// question about one that the release lacks is changed into one that Helm denies.
pub(super) fn with_true_answers<'t>(template: &'t str, served: &BTreeSet<String>) -> Cow<'t, str> {
    let is_lacking = |rest: &str| {
        let version = rest.split('"').next().unwrap_or_default();
        is_built_in(version) && !served.contains(version)
    };
    let mut parts = template.split(QUESTION);
    if !parts.clone().skip(1).any(is_lacking) {
        return template.into();
    }
    let first = parts.next().unwrap_or_default().to_owned();
    let asked =
        parts.map(|rest| [QUESTION, if is_lacking(rest) { "not " } else { "" }, rest].concat());
    [first].into_iter().chain(asked).collect::<String>().into()
}

fn is_built_in(version: &str) -> bool {
    RESOURCES.iter().any(|resource| group_of(resource.api_version) == group_of(version))
}

/// Whether a template asks for something that only the cluster can tell.
pub(super) fn asks_the_cluster(template: &str) -> bool {
    let mut asked = template.split(QUESTION).skip(1).filter_map(|rest| rest.split('"').next());
    template.contains("lookup ") || asked.any(|version| !is_built_in(version))
}
