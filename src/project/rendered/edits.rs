//! What a kustomization, or Flux or Argo CD in its place, does to the objects below it.

use super::trail::{Step, Trail};
use super::{Head, Part};

#[derive(Clone)]
pub(crate) struct Edits {
    /// The kustomization, or the part of another object that has the same keys.
    pub spec: Part,
    /// In the order in which they are applied.
    pub patches: Vec<Patch>,
}

/// A strategic merge patch, or a list of JSON operations.
#[derive(Clone)]
pub(crate) struct Patch {
    pub body: Part,
    /// Missing if the patch names its object itself.
    pub target: Part,
}

/// Whether a selector's pattern may match. A regular expression is taken to.
pub(super) fn may_select(pattern: &str, test: impl Fn(&str) -> bool) -> bool {
    pattern.is_empty() || pattern.contains(['*', '|', '+', '[', '(', '^', '$']) || test(pattern)
}

impl Patch {
    /// `is_named` says whether the object may have a name at some stage of the build.
    pub(super) fn may_apply(&self, head: &Head, is_named: &dyn Fn(&str) -> bool) -> bool {
        let (kind, name) = match self.target.is_present() {
            true => (self.target.get("kind"), self.target.get("name")),
            false => (self.body.get("kind"), self.body.at("metadata.name")),
        };
        may_select(kind.text(), |kind| kind == head.kind) && may_select(name.text(), is_named)
    }

    /// The node of the patch that gives the end of the trail.
    pub(super) fn source_of(&self, trail: &Trail) -> Option<Part> {
        let through = |start: &Part, skipped| {
            let reach = trail.follow(start, skipped);
            (reach.is_whole && trail.ends_like(&reach.part)).then_some(reach.part)
        };
        if !self.body.is_list() {
            // The name in a patch only selects.
            let is_selector = trail.keys().eq(["metadata", "name"]) || trail.steps.len() < 2;
            return through(&self.body, 0).filter(|_| !is_selector || trail.is_at_key);
        }
        self.body.items().iter().rev().find_map(|operation| {
            let path = pointer(operation);
            let is_above = path.len() <= trail.steps.len() && leads_along(&path, &trail.steps);
            let is_own_key = trail.is_at_key && path.len() == trail.steps.len();
            let value = Some(operation.get("value")).filter(|it| is_above && it.is_written())?;
            if is_own_key { Some(operation.get("path")) } else { through(&value, path.len()) }
        })
    }

    /// Whether it may write, replace or remove the end of the trail, or else its `missing` key.
    pub(super) fn touches(&self, trail: &Trail, missing: Option<&str>) -> bool {
        if self.body.is_list() {
            return self.body.items().iter().any(|operation| {
                let path = pointer(operation);
                let next = path.get(trail.steps.len());
                leads_along(&path, &trail.steps) && missing.zip(next).is_none_or(|(a, b)| a == b)
            });
        }
        merges_into(&self.body, &trail.steps, missing)
    }

    /// Whether it sets a key for which the test holds. `test` is shown all keys that lead to it.
    pub(super) fn sets(&self, test: &dyn Fn(&[String]) -> bool) -> bool {
        fn any_leaf(part: &Part, keys: &mut Vec<String>, test: &dyn Fn(&[String]) -> bool) -> bool {
            let children = part.children();
            if children.is_empty() {
                return test(keys);
            }
            children.iter().any(|child| {
                keys.push(child.key().into());
                (any_leaf(child, keys, test), keys.pop()).0
            })
        }
        match self.body.is_list() {
            true => (self.body.items().iter())
                .any(|operation| any_leaf(&operation.get("value"), &mut pointer(operation), test)),
            false => any_leaf(&self.body, &mut Vec::new(), test),
        }
    }
}

fn pointer(operation: &Part) -> Vec<String> {
    let path = operation.text_at(if operation.text_at("op") == "move" { "from" } else { "path" });
    path.split('/').skip(1).map(|key| key.replace("~1", "/").replace("~0", "~")).collect()
}

/// As far as both go. Other patches may have moved an item, so any index fits.
fn leads_along(path: &[String], steps: &[Step]) -> bool {
    path.iter().zip(steps).all(|(key, step)| step.index.is_some() || key == step.part.key())
}

fn merges_into(patch: &Part, steps: &[Step], missing: Option<&str>) -> bool {
    if !patch.is_written() {
        return false;
    } else if !patch.is_map() && !patch.is_list() || patch.get("$patch").is_present() {
        return true;
    }
    let Some((step, rest)) = steps.split_first() else {
        return missing.is_none_or(|key| patch.get(key).is_written());
    };
    if step.index.is_none() {
        return merges_into(&patch.get(step.part.key()), rest, missing);
    }
    // Only these lists are surely merged item by item. Any other may be replaced whole.
    let is_merged = matches!(patch.key(), "containers" | "initContainers" | "env" | "volumes");
    let is_same = |item: &&Part| item.text_at("name") == step.part.text_at("name");
    let items = patch.items();
    !is_merged
        || items.iter().any(|item| !item.get("name").is_present())
        || items.iter().filter(is_same).any(|item| merges_into(item, rest, missing))
}
