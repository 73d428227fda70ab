//! One `--schema-location`: kubeconform's templates and folders, and the short names.

use std::path::Path;

use crate::model::formats::names;
use crate::server::catalog::Address;

pub(super) const SHORT_NAME: &str = "crds-catalog";
const WELL_KNOWN: &str = "https://raw.githubusercontent.com/datreeio/CRDs-catalog/main/";
/// What kubeconform's `default` stands for. We know those kinds without it.
const BUILT_IN: &str = "https://raw.githubusercontent.com/yannh/kubernetes-json-schema/";
const CATALOG_LAYOUT: &str = "{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json";
const KUBECONFORM_LAYOUT: &str = "{{.NormalizedKubernetesVersion}}-standalone{{.StrictSuffix}}/\
    {{.ResourceKind}}{{.KindSuffix}}.json";
const FLAT_LAYOUT: &str = "{{.ResourceKind}}{{.KindSuffix}}.json";
const VARIABLES: [&str; 6] = [
    "Group",
    "KindSuffix",
    "NormalizedKubernetesVersion",
    "ResourceAPIVersion",
    "ResourceKind",
    "StrictSuffix",
];

/// Where schemas are looked for.
#[derive(Clone, Debug)]
pub(in crate::hosts::cli) struct Location {
    /// The folder before the first variable, or a URL's host, with its slash.
    pub(super) root: String,
    /// None for the built-in kinds.
    templates: Vec<Vec<Part>>,
}

#[derive(Clone, Debug)]
enum Part {
    Text(String),
    Variable(&'static str),
}

/// One choice of the variables that do not come from the object.
pub(in crate::hosts::cli) struct Edition {
    /// `master`, or such as `v1.34.0`.
    pub release: String,
    pub is_strict: bool,
}

pub(super) fn is_url(text: &str) -> bool {
    let scheme = text.split_once("://").map_or("", |(scheme, _)| scheme);
    ["http", "https"].iter().any(|known| scheme.eq_ignore_ascii_case(known))
}

impl Location {
    pub fn parse(written: &str) -> Result<Self, String> {
        let is_template = written.contains("{{");
        let is_one_file = written.ends_with("json") && !Path::new(written).is_dir();
        let text = match written {
            "" => return Err("a location cannot be empty".into()),
            SHORT_NAME => &[WELL_KNOWN, CATALOG_LAYOUT].concat(),
            _ if written == "default"
                || written.starts_with(BUILT_IN) && (is_template || !is_one_file) =>
            {
                return Ok(Self { root: String::new(), templates: Vec::new() });
            }
            _ => written.strip_prefix("file://").unwrap_or(written),
        };
        let wholes = match text.trim_end_matches('/') {
            _ if is_one_file || text.contains(".ResourceKind") => vec![text.into()],
            folder => [KUBECONFORM_LAYOUT, CATALOG_LAYOUT, FLAT_LAYOUT]
                .map(|layout| format!("{folder}/{layout}"))
                .into(),
        };
        let root = wholes.first().map_or(Ok(""), |whole| root(whole))?;
        let templates = wholes.iter().map(|whole| parts(whole.split_at(root.len()).1));
        Ok(Self { root: root.into(), templates: templates.collect::<Result<_, _>>()? })
    }

    pub fn is_built_in(&self) -> bool {
        self.templates.is_empty()
    }

    pub(super) fn is_remote(&self) -> bool {
        is_url(&self.root)
    }

    /// In the order to try them. None for names that no definition can have, so that what a
    /// manifest says never leads out of the root.
    pub(super) fn addresses(
        &self,
        api_version: &str,
        kind: &str,
        editions: &[Edition],
    ) -> Vec<Address> {
        let (kind, split) = (kind.to_ascii_lowercase(), api_version.split_once('/'));
        // As in kubeconform, the core group goes by its version.
        let (group, version) = split.unwrap_or((api_version, api_version));
        let mut addresses = Vec::new();
        if names::dns_subdomain(group).and(names::dns_label(version)).is_err()
            || names::dns_1035_label(&kind).is_err()
        {
            return addresses;
        }
        let short_group = group.split('.').next().unwrap_or_default();
        let suffix = split.map_or(format!("-{version}"), |_| format!("-{short_group}-{version}"));
        for (template, edition) in
            self.templates.iter().flat_map(|it| editions.iter().map(move |edition| (it, edition)))
        {
            let filled = template.iter().map(|part| match part {
                Part::Text(text) => text.as_str(),
                Part::Variable("Group") => group,
                Part::Variable("KindSuffix") => &suffix,
                Part::Variable("NormalizedKubernetesVersion") => &edition.release,
                Part::Variable("ResourceAPIVersion") => version,
                Part::Variable("ResourceKind") => &kind,
                Part::Variable(_) if edition.is_strict => "-strict",
                Part::Variable(_) => "",
            });
            let address = Address { root: self.root.clone(), rest: filled.collect() };
            if !addresses.contains(&address) {
                addresses.push(address);
            }
        }
        addresses
    }
}

fn root(whole: &str) -> Result<&str, String> {
    let fixed = whole.split("{{").next().unwrap_or_default();
    let end = match fixed.split_once("://") {
        Some((scheme, rest)) if is_url(fixed) => match rest.find('/') {
            Some(slash @ 1..) => scheme.len() + "://".len() + slash + 1,
            _ => return Err("a URL needs a host without variables, and then a path".into()),
        },
        Some(_) => return Err("a URL must start with https://, http:// or file://".into()),
        None => fixed.rfind(std::path::is_separator).map_or(0, |slash| slash + 1),
    };
    Ok(fixed.split_at(end).0)
}

fn parts(template: &str) -> Result<Vec<Part>, String> {
    let mut pieces = template.split("{{");
    let mut parts = Vec::from_iter(pieces.next().map(|text| Part::Text(text.into())));
    for piece in pieces {
        let (action, text) = piece.split_once("}}").ok_or("a {{ is not closed")?;
        let name = action.trim_matches(['-', ' ', '\t']).strip_prefix('.');
        let variable =
            VARIABLES.into_iter().find(|known| name == Some(known)).ok_or_else(|| {
                format!("{{{{{action}}}}} is none of the variables .{}", VARIABLES.join(", ."))
            })?;
        parts.extend([Part::Variable(variable), Part::Text(text.into())]);
    }
    Ok(parts)
}

/// Where a `$ref` leads. None if that is outside the root.
pub(super) fn resolve(from: &Address, reference: &str) -> Option<Address> {
    let is_remote = is_url(&from.root);
    let path = from.rest.split('?').next().unwrap_or_default();
    let from_root = reference.strip_prefix(&from.root).or(reference.strip_prefix('/'));
    let (folder, reference) = match from_root.filter(|_| is_remote) {
        Some(rest) => ("", rest),
        None => (path.rsplit_once('/').map_or("", |(folder, _)| folder), reference),
    };
    if reference.starts_with('/') || reference.contains([':', '\\']) {
        return None;
    }
    let mut steps = Vec::new();
    for step in folder.split('/').chain(reference.split('/')) {
        match step {
            "" | "." => {}
            ".." => _ = steps.pop()?,
            _ => steps.push(step),
        }
    }
    Some(Address { root: from.root.clone(), rest: steps.join("/") })
}

#[cfg(test)]
mod tests {
    use super::super::reaches_network;
    use super::*;

    fn addresses(location: &str, api_version: &str, kind: &str) -> Vec<String> {
        let editions = [Edition { release: "v1.34.0".into(), is_strict: true }];
        let found = Location::parse(location).unwrap().addresses(api_version, kind, &editions);
        found.iter().map(ToString::to_string).collect()
    }

    #[test]
    fn a_folder_is_tried_in_each_layout() {
        let expected = [
            "a/v1.34.0-standalone-strict/kiln-example-v1.json",
            "a/example.com/kiln_v1.json",
            "a/kiln-example-v1.json",
        ];
        assert_eq!(addresses("a/", "example.com/v1", "Kiln"), expected);
        let template = "{{ .Group }}/{{- .ResourceKind -}}{{.KindSuffix}}.json";
        assert_eq!(addresses(template, "v1", "Pod"), ["v1/pod-v1.json"]);
    }

    #[test]
    fn the_short_name_is_the_catalogs_template() {
        let expected = format!("{WELL_KNOWN}example.com/kiln_v1.json");
        assert_eq!(addresses(SHORT_NAME, "example.com/v1", "Kiln"), [expected]);
    }

    #[test]
    fn only_urls_and_the_short_name_reach_the_network() {
        assert!(
            [SHORT_NAME, "HTTPS://example.com", "http://a/b.json"].into_iter().all(reaches_network)
        );
        let built_in = format!("{BUILT_IN}master/{KUBECONFORM_LAYOUT}");
        let local = ["default", &built_in, "./crds-catalog", "file:///a", "https", "a/{{.Group}}"];
        assert!(!local.into_iter().any(reaches_network));
    }

    #[test]
    fn a_reference_stays_within_the_root() {
        let to = |root: &str, reference| {
            let from = Address { root: root.into(), rest: "a/b.json".into() };
            resolve(&from, reference).map(|it| it.rest)
        };
        assert_eq!(to("s/", "../c/./d.json").unwrap(), "c/d.json");
        assert_eq!(to("http://h/", "http://h/c.json").unwrap(), "c.json");
        assert_eq!(to("http://h/", "/c.json").unwrap(), "c.json");
        for root in ["", "s/", "http://h/"] {
            for reference in ["../../c.json", "http://g/c.json", "//g/c", "file:///c", "..\\c"] {
                assert_eq!(to(root, reference), None, "{root} {reference}");
            }
        }
        assert_eq!(to("s/", "/c.json"), None);
    }
}
