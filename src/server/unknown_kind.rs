//! What the author most likely meant by an object of no kind, or of one that nothing defines.

use crate::diagnostic::{Check, Code, Reason};
use crate::model::Object;
use crate::model::document::Cursor;
use crate::model::schema::{Resource, group_of};
use crate::model::wording::quoted;

/// Their objects are files for a program, and no cluster serves them.
const FILE_GROUPS: [&str; 5] =
    ["config.k8s.io", "eksctl.io", "k3d.io", "kind.x-k8s.io", "kubeadm.k8s.io"];

pub(crate) fn is_for_a_program(group: &str) -> bool {
    FILE_GROUPS.iter().any(|tool| {
        group.strip_suffix(tool).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    })
}

/// `key` is `apiVersion` or `kind`.
pub(crate) fn refuse_missing(root: Cursor, key: &str, check: &mut Check) {
    let is_near = |entry: &Cursor| {
        let written = entry.entry_key().trim();
        written.eq_ignore_ascii_case(key) || is_slip(written, key)
    };
    let missing = format_args!("an object must give its {key}, as a string");
    match root.children().find(is_near).filter(|_| root.child(key).is_none()) {
        Some(entry) => {
            let written = quoted(entry.entry_key());
            let message = format_args!("{missing}; by {written}, did you mean {key:?}?");
            check
                .refuse(Code::KIND_MISSING, entry, Reason::BadRequest, message)
                .at_key(entry)
                .reported_as(key);
        }
        None => {
            _ = check.refuse(Code::KIND_MISSING, root.entry_of(key), Reason::BadRequest, missing)
        }
    }
}

/// Where all that the cluster holds is known.
pub(crate) fn refuse_undefined(object: &Object, check: &mut Check) {
    let (api_version, kind) = (object.api_version(), object.kind());
    if Resource::find(api_version, kind).is_none() {
        let (kind, group) = (quoted(kind), quoted(group_of(api_version)));
        let message =
            format_args!("no CustomResourceDefinition defines {kind} in the group {group}");
        check.refuse(
            Code::KIND_UNDEFINED,
            object.0.root().entry_of("kind"),
            Reason::NotServed,
            message,
        );
    }
}

/// Only advice, since a cluster may have a definition that we were not given.
pub(crate) fn advise<'d>(
    object: &Object,
    mut defined: impl Iterator<Item = (&'d str, &'d str)>,
    check: &mut Check,
) {
    let (root, group, kind) = (object.0.root(), group_of(object.api_version()), object.kind());
    if Resource::find(object.api_version(), kind).is_some() {
        return;
    }
    let built_in = Resource::of_kind(kind)
        .filter(|it| check.cluster.serves(it) && is_near_group(group, group_of(it.api_version)));
    let is_near = |&(own_group, own_kind): &(&str, &str)| match own_kind == kind {
        true => is_slip(group, own_group),
        false => own_group == group && is_slip(kind, own_kind),
    };
    let is_for_a_program = is_for_a_program(group);
    let (key, message) = if group == "kustomize.config.k8s.io" {
        let way_out = "check what kustomize build makes of it, and deploy it with kubectl apply -k";
        ("apiVersion", format!("no cluster serves this input of kustomize; {way_out}"))
    } else if is_for_a_program {
        ("apiVersion", "no cluster serves this, since it configures a program".into())
    } else if let Some(meant) = built_in.min_by_key(|resource| resource.api_version) {
        let (group, meant) = (quoted(group), meant.api_version);
        ("apiVersion", format!("the group {group} is unknown; did you mean {meant:?}?"))
    } else if let Some((own_group, own_kind)) = defined.find(is_near) {
        let (key, meant) =
            if own_kind == kind { ("apiVersion", own_group) } else { ("kind", own_kind) };
        (key, format!("no known definition has this {key}; did you mean {}?", quoted(meant)))
    } else {
        return;
    };
    let code = if is_for_a_program { Code::KIND_NOT_FOR_CLUSTERS } else { Code::KIND_MISSPELT };
    check.advise(code, root.entry_of(key), message);
}

/// Such as `networking.k8.io`, `apps.k8s.io` or `rbac.k8s.io`.
fn is_near_group(written: &str, built_in: &str) -> bool {
    let own_name = built_in.split('.').next().filter(|name| !name.is_empty()).unwrap_or("core");
    let domains = [".k8s.io", ".kubernetes.io", ".authorization.io"];
    written.strip_prefix(own_name).is_some_and(|rest| domains.contains(&rest))
        || written.len().abs_diff(built_in.len()) <= 2
            && strsim::osa_distance(written, built_in) <= 2
}

/// One letter off, or only in case. Capitals tell real kinds apart, as in VMAgent and VLAgent.
fn is_slip(written: &str, meant: &str) -> bool {
    let capitals = |name| str::chars(name).filter(char::is_ascii_uppercase);
    written != meant
        && (written.eq_ignore_ascii_case(meant)
            || written.len().abs_diff(meant.len()) <= 1
                && written.len() < 254
                && capitals(written).eq(capitals(meant))
                && strsim::osa_distance(written, meant) == 1)
}
