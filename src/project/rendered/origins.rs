//! Which file gave a node of an output.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::trail::{Trail, has_variable};
use super::{ChartOrigins, Edits, File, Head, Part, Spot};

pub(crate) struct Origins {
    /// What asked for the output. A finding goes here if nothing better can be told.
    pub home: Spot,
    pub recipe: Recipe,
}

pub(crate) enum Recipe {
    /// The text is the string at `home`.
    Embedded,
    Manifests(Manifests),
    Chart(ChartOrigins),
}

pub(crate) struct Manifests {
    resources: Vec<Arc<File>>,
    /// The innermost first.
    edits: Vec<Edits>,
    /// What generators read.
    data: Vec<Arc<File>>,
    by_kind: OnceLock<HashMap<String, Bases>>,
}

type Base = (Arc<File>, Head);

#[derive(Default)]
struct Bases {
    by_name: HashMap<String, Vec<Base>>,
    names: Vec<String>,
}

/// A renamed object is compared with at most this many others of its kind.
const MOST_COMPARED: usize = 500;

impl Recipe {
    pub fn manifests(resources: Vec<Arc<File>>, edits: Vec<Edits>, data: Vec<Arc<File>>) -> Self {
        Self::Manifests(Manifests { resources, edits, data, by_kind: OnceLock::new() })
    }
}

impl Manifests {
    /// The start of the object that became this one, or of its generator.
    pub(super) fn object(&self, output: &Arc<File>, head: &Head) -> Option<Spot> {
        let base = self.base(output, head).map(|(file, head)| Spot::line_from(file, head.start));
        base.or_else(|| self.generator(head).map(|generator| generator.spot()))
    }

    pub(super) fn node(&self, output: &Arc<File>, trail: &Trail) -> Option<Spot> {
        let base = self.base(output, &trail.head);
        let reach = base.map(|(file, head)| trail.follow(&file.object(head), 0));
        let written = reach.as_ref().filter(|it| it.is_whole && trail.ends_like(&it.part));
        let written = written.map(|reach| reach.part.clone());
        let patched = || self.patch(trail, base.map_or(&trail.head.name, |(_, head)| &head.name));
        // A map is where it was first written, a value where it was last written.
        let source = match trail.end.is_scalar() {
            true => patched().or(written),
            false => written.or_else(patched),
        };
        let spot = match source {
            Some(part) if has_variable(part.text()) && !trail.is_at_key => {
                self.setting(trail, true).unwrap_or(part).spot()
            }
            Some(part) => trail.spot_at(&part),
            None => (self.file_with(trail.end.text()))
                .or_else(|| self.setting(trail, false).map(|part| trail.spot_at(&part)))
                .or_else(|| reach.map(|reach| reach.part.spot()))
                .or_else(|| self.chart_value(trail).map(|part| part.spot()))
                .or_else(|| self.generator(&trail.head).map(|generator| generator.spot()))?,
        };
        Some(spot)
    }

    fn patch(&self, trail: &Trail, first_name: &str) -> Option<Part> {
        let is_named = |name: &str| trail.head.name.contains(name) || name == first_name;
        let patches = self.edits.iter().flat_map(|edits| &edits.patches).rev();
        let mut own = patches.filter(|patch| patch.may_apply(&trail.head, &is_named));
        own.find_map(|patch| patch.source_of(trail))
    }

    fn file_with(&self, text: &str) -> Option<Spot> {
        let file = self.data.iter().find(|file| !text.is_empty() && file.text == text)?;
        Some(Spot::line_from(file, 0))
    }

    /// A label, a count, an image or a variable that gives the value, or else a part of it.
    fn setting(&self, trail: &Trail, is_variable: bool) -> Option<Part> {
        let (value, key) = (trail.end.scalar(), trail.end.key());
        let keys: &[&str] = match trail.keys().next_back().unwrap_or_default() {
            _ if is_variable => &["postBuild"],
            "replicas" => &["replicas"],
            "image" => &["images"],
            "namespace" => &["targetNamespace", "namespace"],
            "name" => &["namePrefix", "nameSuffix", "targetNamespace", "namespace"],
            _ => &["labels", "commonLabels", "commonAnnotations", "commonMetadata"],
        };
        let gives = |part: &Part| match part.scalar() {
            own if own.is_empty() || !trail.end.is_scalar() => false,
            _ if trail.is_at_key => part.key() == key,
            own if is_variable || matches!(key, "replicas" | "namespace") => own == value,
            own if matches!(key, "image" | "name") => part.key() != "name" && value.contains(&*own),
            own => own == value && part.key() == key,
        };
        let specs = self.edits.iter().rev();
        let mut settings = specs.flat_map(|edits| keys.iter().map(|key| edits.spec.get(key)));
        settings.find_map(|setting| first_where(&setting, &gives))
    }

    fn chart_value(&self, trail: &Trail) -> Option<Part> {
        let gives = |part: &Part| {
            part.key() == trail.end.key() && part.is_scalar() && trail.ends_like(part)
        };
        self.edits.iter().find_map(|edits| first_where(&edits.spec.get("helmCharts"), &gives))
    }

    fn generator(&self, head: &Head) -> Option<Part> {
        let key = if head.kind == "Secret" { "secretGenerator" } else { "configMapGenerator" };
        let all = self.edits.iter().flat_map(|edits| edits.spec.get(key).items());
        let own = all.map(|it| it.get("name")).filter(|name| head.name.contains(name.text()));
        own.max_by_key(|name| name.text().len())
    }

    /// kustomize may change a name and a namespace, but never a kind.
    fn base(&self, output: &Arc<File>, head: &Head) -> Option<&Base> {
        let bases = self.by_kind.get_or_init(|| self.sorted()).get(&head.kind)?;
        let candidates: Vec<&Base> = match bases.by_name.get(&head.name) {
            Some(namesakes) => namesakes.iter().collect(),
            None => {
                let names = bases.names.iter().take(MOST_COMPARED);
                let within = names.clone().filter(|name| head.name.contains(*name));
                let names: Vec<_> = match within.max_by_key(|name| name.len()) {
                    Some(longest) => vec![longest],
                    None if self.generator(head).is_some() && is_generated(head) => return None,
                    None => names.collect(),
                };
                names.into_iter().filter_map(|name| bases.by_name.get(name)).flatten().collect()
            }
        };
        if let [only] = candidates.as_slice() {
            return Some(only);
        }
        let object = output.object(head);
        candidates.into_iter().take(MOST_COMPARED).max_by_key(|(file, own)| {
            (own.namespace == head.namespace, shared_values(&file.object(own), &object))
        })
    }

    fn sorted(&self) -> HashMap<String, Bases> {
        let mut by_kind: HashMap<_, Bases> = HashMap::new();
        for file in &self.resources {
            for head in file.heads() {
                let bases = by_kind.entry(head.kind.clone()).or_default();
                let namesakes = bases.by_name.entry(head.name.clone()).or_default();
                bases.names.extend(namesakes.is_empty().then(|| head.name.clone()));
                namesakes.push((file.clone(), head.clone()));
            }
        }
        by_kind
    }
}

fn is_generated(head: &Head) -> bool {
    matches!(head.kind.as_str(), "ConfigMap" | "Secret")
}

fn first_where(part: &Part, test: &dyn Fn(&Part) -> bool) -> Option<Part> {
    match test(part) {
        true => Some(part.clone()),
        false => part.children().iter().find_map(|child| first_where(child, test)),
    }
}

fn shared_values(one: &Part, other: &Part) -> usize {
    let counterpart = |at, key: &str| if one.is_list() { other.item(at) } else { other.get(key) };
    let children = one.children().into_iter().enumerate().take(MOST_COMPARED);
    let below = children.map(|(at, child)| shared_values(&child, &counterpart(at, child.key())));
    below.sum::<usize>() + usize::from(one.is_scalar() && one.scalar() == other.scalar())
}
