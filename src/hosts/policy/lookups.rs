//! The cluster's objects, through Kubewarden's host calls.

use std::cell::RefCell;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::readable::{self, Readable};
use crate::diagnostic::{Code, Finding};
use crate::model::document::Raw;
use crate::model::wording::listed;
use crate::model::{DEFAULT_NAMESPACE, Object, work};
use crate::server::{Collection, Lookup, Objects, OtherObject};

/// Takes an operation of the capability `kubernetes` and its payload, and gives the host's answer.
pub type Host<'a> = &'a dyn Fn(&str, &[u8]) -> Result<Vec<u8>, String>;

/// As whom Kubewarden's chart runs policy-server.
const USUAL_ACCOUNT: &str = "system:serviceaccount:kubewarden:policy-server";
/// Any name will do, to learn whether a kind may be read.
const PROBE: &str = "kubeverdict";
/// The `work` of a byte that the host sends, which is parsed again for each use.
const READING: usize = 150;
/// That of each object in a list, whenever the list is used.
const LOOKING_THROUGH: usize = 40;

/// None if it could not be read.
type Answer = Option<Vec<OtherObject>>;

pub(super) struct Cluster<'a> {
    host: Host<'a>,
    /// The only one whose objects are read.
    namespace: &'a str,
    /// By kind and name. A list has no name.
    answers: RefCell<Vec<(&'static Readable, String, Answer)>>,
}

impl<'a> Cluster<'a> {
    pub fn new(host: Host<'a>, namespace: &'a str) -> Self {
        let namespace = if namespace.is_empty() { DEFAULT_NAMESPACE } else { namespace };
        Self { host, namespace, answers: RefCell::default() }
    }

    /// One finding for all that could not be read.
    pub fn gap(&self) -> Option<Finding> {
        let answers = self.answers.borrow();
        let failed = |kind| answers.iter().any(|(it, _, answer)| *it == kind && answer.is_none());
        let kinds = readable::KINDS.iter().filter(|kind| failed(*kind)).map(|kind| kind.plural);
        let kinds = Some(listed(kinds, "and")).filter(|kinds| !kinds.is_empty())?;
        let message = format!("its Pods were not fully checked: the policy could not read {kinds}");
        Some(Finding::new(Code::UNCHECKED_LOOKUP, message))
    }

    fn readable(&self, of: Collection) -> Option<&'static Readable> {
        let kind = readable::find(of)?;
        (of.namespace == if kind.is_namespaced { self.namespace } else { "" }).then_some(kind)
    }

    /// The object of this name, or all of the kind. Nothing is asked twice.
    fn read(&self, kind: &'static Readable, name: &str) -> Answer {
        let is_known = |(of, own, answer): &&(&Readable, String, Option<_>)| {
            *of == kind && (own == name || answer.is_none())
        };
        if let Some((_, _, answer)) = self.answers.borrow().iter().find(is_known) {
            return answer.clone().filter(|all| work::afford(all.len(), LOOKING_THROUGH));
        }
        let answer =
            if name.is_empty() { self.ask_for_all(kind) } else { self.ask_for(kind, name) };
        self.answers.borrow_mut().push((kind, name.into(), answer.clone()));
        answer
    }

    fn ask_for(&self, kind: &Readable, name: &str) -> Answer {
        let namespace = kind.is_namespaced.then_some(self.namespace);
        let request = json!({
            "api_version": kind.api_version, "kind": kind.kind, "name": name,
            "namespace": namespace, "disable_cache": false,
        });
        match self.call("get_resource", &request) {
            Ok(text) => Some(vec![self.object(kind, &text)?]),
            // The host has only words for an object, or a kind, that is not there.
            Err(error) => error.contains("Cannot find ").then(Vec::new),
        }
    }

    fn ask_for_all(&self, kind: &Readable) -> Answer {
        #[derive(Deserialize)]
        struct List<'a> {
            #[serde(borrow)]
            items: Vec<&'a RawValue>,
        }
        // The host never answers a list that it has no right to.
        if !self.is_usual_account_allowed(kind) {
            self.ask_for(kind, PROBE)?;
        }
        let (api_version, name) = (kind.api_version, kind.kind);
        let answer = match kind.is_namespaced {
            true => self.call(
                "list_resources_by_namespace",
                &json!({"api_version": api_version, "kind": name, "namespace": self.namespace}),
            ),
            false => {
                self.call("list_resources_all", &json!({"api_version": api_version, "kind": name}))
            }
        };
        let text = match answer {
            Ok(text) => text,
            Err(error) => return error.contains("Cannot find resource").then(Vec::new),
        };
        let List { items } = serde_json::from_str(&text).ok()?;
        let mut all = Vec::new();
        for item in items {
            let object = self.object(kind, item.get())?;
            // The host's order is by chance, and a reply should not be.
            all.insert(all.partition_point(|it: &OtherObject| it.name() < object.name()), object);
        }
        Some(all)
    }

    /// The host remembers this answer, but not that an object is absent, so it spares the server a
    /// request. A policy-server that has just been denied something may run as someone else.
    fn is_usual_account_allowed(&self, kind: &Readable) -> bool {
        #[derive(Deserialize)]
        struct Status {
            allowed: bool,
        }
        let attributes = json!({"verb": "list", "group": kind.group(), "resource": kind.plural});
        let review = json!({"user": USUAL_ACCOUNT, "resource_attributes": attributes});
        let request = json!({"subject_access_review": review, "disable_cache": false});
        let is_allowed =
            |text: String| serde_json::from_str(&text).is_ok_and(|it: Status| it.allowed);
        self.answers.borrow().iter().all(|(_, _, answer)| answer.is_some())
            && self.call("can_i", &request).is_ok_and(is_allowed)
    }

    fn call(&self, operation: &str, request: &Value) -> Result<String, String> {
        let answer = (self.host)(operation, request.to_string().as_bytes())?;
        let is_affordable = work::afford(answer.len(), READING);
        String::from_utf8(answer).ok().filter(|_| is_affordable).ok_or_else(String::new)
    }

    /// The items of a list name no kind.
    fn object(&self, kind: &Readable, text: &str) -> Option<OtherObject> {
        let object = Object::from_json(text).ok().filter(|it| !it.name().is_empty())?;
        for (key, value) in [("apiVersion", kind.api_version), ("kind", kind.kind)] {
            object.0.root().entry_of(key).set_raw(Raw::Text(value));
        }
        Some(OtherObject::placed(&object, self.namespace, None))
    }
}

impl Objects for Cluster<'_> {
    fn list(&self, collection: Collection<'_>) -> Vec<OtherObject> {
        let kind = self.readable(collection).filter(|kind| kind.is_listed);
        kind.and_then(|kind| self.read(kind, "")).unwrap_or_default()
    }

    fn is_complete(&self, collection: Collection<'_>) -> bool {
        let kind = self.readable(collection).filter(|kind| kind.is_listed);
        kind.is_some_and(|kind| self.read(kind, "").is_some())
    }

    fn get(&self, collection: Collection<'_>, name: &str) -> Lookup<OtherObject> {
        let is_ours = collection != Collection::NAMESPACES || name == self.namespace;
        // The host puts the name into a URL as it is.
        let is_name = crate::model::formats::names::dns_subdomain(name).is_ok();
        let kind = self.readable(collection).filter(|_| is_ours && is_name);
        let answer = kind.and_then(|kind| self.read(kind, if kind.is_got { name } else { "" }));
        match answer.map(|all| all.into_iter().find(|other| other.name() == name)) {
            Some(Some(found)) => Lookup::Found(found),
            Some(None) => Lookup::Absent,
            None => Lookup::Unknown,
        }
    }
}
