//! All that a policy's expressions can read of one request, in one API version.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::{Value, json};

use super::forms::Form;
use super::matching::version_of;
use super::reads::Reads;
use super::subject::Subject;
use crate::cel::language::policy::{Gap, Input, Inputs, PLACEHOLDER};
use crate::model::schema::group_of;

/// Unlike the placeholder in every way that a generated name can be.
const OTHER_PLACEHOLDER: &str = "24b79";
const OF_THE_USER: Gap = Gap { why: "depends on who sends the request", is_there: true };
const OF_THE_OPTIONS: Gap = Gap { why: "depends on how the request is sent", is_there: true };

pub(super) struct Scene {
    pub object: Form,
    old: Form,
    request: Form,
    namespace: Arc<Namespace>,
    plain: Cast,
    renamed: OnceCell<Option<Cast>>,
    without_secrets: OnceCell<Cast>,
}

struct Namespace(Input);

/// The object, the old object and the request.
struct Cast([Input; 3]);

impl Scene {
    /// It has at least what the policies read.
    pub fn new(subject: &Subject, api_version: &str, reads: &[&Reads]) -> Self {
        let object = Form::of_new(subject, api_version, reads);
        let old = Form::of_old(subject, api_version);
        let request = match reads.iter().any(|it| it.request) {
            true => request(subject, api_version),
            false => Form::default(),
        };
        let plain =
            Cast([Input::object(&object.value, &object.gaps), old.input(), request.input()]);
        let (renamed, without_secrets) = Default::default();
        Self {
            object,
            old,
            request,
            namespace: namespace(subject, reads),
            plain,
            renamed,
            without_secrets,
        }
    }

    pub fn inputs<'a>(&'a self, params: &'a Input) -> Inputs<'a> {
        self.with(&self.plain, params)
    }

    /// With other random parts in the names that the server or a controller makes up, if it has any.
    pub fn renamed<'a>(&'a self, subject: &Subject, params: &'a Input) -> Option<Inputs<'a>> {
        let rename = || {
            let mut made_up = BTreeSet::new();
            subject.write.object.visit_descendants(&mut |node| {
                made_up.extend(
                    Some(node.text())
                        .filter(|text| !node.is_written() && text.contains(PLACEHOLDER)),
                );
            });
            let [mut object, mut request] =
                [&self.object, &self.request].map(|form| form.value.clone());
            [&mut object, &mut request].into_iter().for_each(|value| rename(value, &made_up));
            let (object, request) = (
                Input::object(&object, &self.object.gaps),
                Input::new(&request, &self.request.gaps),
            );
            (!made_up.is_empty()).then(|| Cast([object, self.old.input(), request]))
        };
        self.renamed.get_or_init(rename).as_ref().map(|cast| self.with(cast, params))
    }

    pub fn without_secrets<'a>(&'a self, params: &'a Input) -> Inputs<'a> {
        let hide = || {
            Cast([
                self.object.input_without_secrets(),
                self.old.input_without_secrets(),
                self.request.input(),
            ])
        };
        self.with(self.without_secrets.get_or_init(hide), params)
    }

    fn with<'a>(
        &'a self,
        Cast([object, old_object, request]): &'a Cast,
        params: &'a Input,
    ) -> Inputs<'a> {
        Inputs { object, old_object, request, namespace: &self.namespace.0, params }
    }
}

fn rename(value: &mut Value, made_up: &BTreeSet<&str>) {
    match value {
        Value::String(text) if made_up.contains(text.as_str()) => {
            *text = text.replace(PLACEHOLDER, OTHER_PLACEHOLDER)
        }
        Value::Array(items) => items.iter_mut().for_each(|item| rename(item, made_up)),
        Value::Object(entries) => entries.values_mut().for_each(|entry| rename(entry, made_up)),
        _ => {}
    }
}

fn namespace(subject: &Subject, reads: &[&Reads]) -> Arc<Namespace> {
    if !subject.served.is_namespaced() || !reads.iter().any(|it| it.namespace) {
        return Arc::new(Namespace(Input::null()));
    }
    match subject.home() {
        Some(home) => {
            home.summary(subject.server.cluster, |it| Namespace(Form::of_namespace(it).input()))
        }
        None => Arc::new(Namespace(Form::of_unknown_namespace(subject.namespace).input())),
    }
}

fn request(subject: &Subject, api_version: &str) -> Form {
    let (served, write) = (&subject.served, subject.write);
    let of = |api_version, key: &str, name| json!({"group": group_of(api_version), "version": version_of(api_version), key: name});
    let mut value = json!({
        "kind": of(api_version, "kind", served.kind),
        "resource": of(api_version, "resource", served.plural()),
        "requestKind": of(served.api_version, "kind", served.kind),
        "requestResource": of(served.api_version, "resource", served.plural()),
        "subResource": write.subresource,
        "requestSubResource": write.subresource,
        "name": subject.name,
        "namespace": subject.namespace,
        "operation": subject.operation(),
        "userInfo": {"username": write.user, "groups": write.groups},
        "dryRun": write.is_dry_run,
    });
    value.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, own| *own != ""));
    let mut form = Form { value, ..Form::default() };
    let may_be = Gap { is_there: false, ..OF_THE_USER };
    for (path, gap, is_unknown) in [
        ("/userInfo/username", OF_THE_USER, write.user.is_empty()),
        ("/userInfo/groups", OF_THE_USER, write.groups.is_none()),
        ("/userInfo/uid", may_be, true),
        ("/userInfo/extra", may_be, true),
        ("/dryRun", OF_THE_OPTIONS, write.is_dry_run.is_none()),
        ("/options", OF_THE_OPTIONS, true),
    ] {
        if is_unknown {
            form.gaps.add(path, gap);
        }
    }
    form
}
