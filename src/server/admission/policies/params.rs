//! The objects that a binding gives its policy as `params`.

use std::sync::{Arc, OnceLock};

use super::bindings::ParamRef;
use super::forms::Form;
use super::served::Served;
use super::subject::{Labels, Subject};
use crate::cel::language::policy::{Gap, Input, Work};
use crate::model::schema::group_of;
use crate::server::rules::prelude::*;
use crate::server::stages::{Strategy, Write};
use crate::server::{Collection, Lookup, OtherObject};

pub(super) const UNKNOWN: &str = "depends on its params, which are not among the objects";
const BLANKED: Gap =
    Gap { why: "reads a value that its params, a Secret, have left out", is_there: true };
/// The effort of trying a selector on one object.
const SELECTING: usize = 20;

pub(super) struct Param {
    pub name: String,
    form: Form,
    pub input: Input,
    without_secrets: OnceLock<Input>,
}

/// For each `apiVersion` in which an object has been asked for.
#[derive(Default)]
struct Versions(std::sync::Mutex<Vec<(String, Arc<Param>)>>);

impl Param {
    /// For a binding that names none.
    pub fn null() -> Self {
        Self::new("", Form::default())
    }

    pub fn unknown() -> Self {
        Self {
            input: Input::unknown(UNKNOWN),
            without_secrets: Input::unknown(UNKNOWN).into(),
            ..Self::null()
        }
    }

    pub fn without_secrets(&self) -> &Input {
        self.without_secrets.get_or_init(|| self.form.input_without_secrets())
    }

    fn new(name: &str, form: Form) -> Self {
        Self { name: name.into(), input: form.input(), form, without_secrets: OnceLock::new() }
    }

    fn of(other: &OtherObject, kind: &Served, subject: &Subject) -> Arc<Self> {
        let versions = other.summary(subject.server.cluster, |_| Versions::default());
        let mut versions = versions.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let known = versions.iter().find(|(own, _)| own == kind.api_version);
        known.map(|(_, param)| param.clone()).unwrap_or_else(|| {
            let param = Arc::new(Self::read(other, kind, subject));
            versions.push((kind.api_version.into(), param.clone()));
            param
        })
    }

    fn read(other: &OtherObject, kind: &Served, subject: &Subject) -> Self {
        let cluster = subject.server.cluster.lenient();
        let (object, mut unheard) = (other.open(&cluster), Check::new(&cluster));
        let write = Write::create(object.0.root());
        if let Some(custom) = kind.definition().and_then(|it| it.serving(write, &mut unheard)) {
            custom.decode(write.object, &mut unheard);
            custom.defaults(write, &mut unheard);
        }
        let mut form = Form::of_held(write.object, kind, kind.api_version, &cluster);
        match kind.is_namespaced() {
            true => form.set_metadata("namespace", &other.key().namespace),
            false => form.remove_metadata(&["namespace"]),
        }
        for key in &Blanks::of(other, subject).0 {
            form.gaps.add(&format!("/data/{key}"), BLANKED);
        }
        Self::new(other.name(), form)
    }
}

/// The keys of a Secret that has no values, as in a snapshot, which leaves out its labels too.
struct Blanks(Vec<String>);

impl Blanks {
    fn of(other: &OtherObject, subject: &Subject) -> Arc<Self> {
        other.summary(subject.server.cluster, |object| {
            let data = object.0.root().child("data").filter(|_| object.kind() == "Secret");
            let data = data.filter(|data| data.children().all(|value| value.text().is_empty()));
            Self(
                data.into_iter()
                    .flat_map(Cursor::children)
                    .map(|it| it.entry_key().into())
                    .collect(),
            )
        })
    }
}

pub(super) enum Found {
    /// With none, the binding has nothing to say.
    These(Vec<Arc<Param>>),
    Unknown,
    /// Completes "the binding …".
    Fault(Code, String),
}

pub(super) fn find(wanted: &ParamRef, kind: &Served, subject: &Subject, work: &Work) -> Found {
    let misfit = |what: &str| {
        Found::Fault(
            Code::POLICY_MISCONFIGURED,
            format!(
                "{what}, and {} {}",
                kind.kind,
                if kind.is_namespaced() { "needs one" } else { "has none" }
            ),
        )
    };
    let namespace = match (kind.is_namespaced(), wanted.namespace.as_str(), subject.namespace) {
        (true, "", "") => {
            return misfit("looks for its params in the object's namespace; there is none");
        }
        (true, "", own) | (true, own, _) => own,
        (false, "", _) => "",
        (false, ..) => return misfit("names a namespace for its params"),
    };
    let collection = Collection::of(group_of(kind.api_version), kind.kind).within(namespace);
    // An object is not among its own others.
    let is_alike = subject.is(collection.group, kind.kind)
        && (namespace.is_empty() || namespace == subject.namespace);
    let mut found = match subject.objects.get(collection, &wanted.name) {
        _ if wanted.name.is_empty() => {
            let mut all = subject.objects.list(collection);
            if !work.afford(all.len().saturating_mul(SELECTING)) {
                return Found::Unknown;
            }
            let lacks_labels = all.iter().any(|other| !Blanks::of(other, subject).0.is_empty());
            all.retain(|other| {
                wanted.selector.matches(&Labels::of_other(other, subject.server.cluster))
            });
            let may_be_itself =
                is_alike && subject.labels().iter().any(|it| wanted.selector.matches(it));
            if all.is_empty()
                && (may_be_itself || lacks_labels || !subject.objects.is_complete(collection))
            {
                return Found::Unknown;
            }
            all
        }
        Lookup::Found(other) => vec![other],
        Lookup::Absent if !is_alike || subject.name != wanted.name => Vec::new(),
        Lookup::Absent | Lookup::Unknown => return Found::Unknown,
    };
    if found.is_empty() && wanted.is_required {
        let which = if wanted.name.is_empty() {
            "that its selector matches".into()
        } else {
            quoted(&wanted.name).to_string()
        };
        let place = if namespace.is_empty() {
            String::new()
        } else {
            format!(" in the namespace {}", quoted(namespace))
        };
        return Found::Fault(
            Code::POLICY_PARAMS_MISSING,
            format!("needs params, and there is no {} {which}{place}", kind.kind),
        );
    }
    found.sort_by(|one, other| one.name().cmp(other.name()));
    Found::These(found.iter().map(|other| Param::of(other, kind, subject)).collect())
}
