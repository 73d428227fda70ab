//! The stages of a resource whose schema is a catalog's. Its scope and its plural are unknown.

use super::super::resource::Custom;
use super::super::resource::openapi;
use super::super::resource::site::Site;
use super::newer::{self, Names};
use super::{Catalog, Entry};
use crate::cel::schema::text_of;
use crate::diagnostic::{Check, Code, Finding};
use crate::model::document::Cursor;
use crate::model::schema::{Resource, group_of};
use crate::model::wording::listed;
use crate::server::stages::{self, Strategy, Write};
use crate::server::{Collection, OtherObject, Server, unknown_kind};

const IF_STALE: &str = "; if that is out of date, give the definition with --crds";

impl Catalog {
    /// Runs the stages. False if the kind is built in, or no schema of it is found.
    pub(in crate::server) fn judge(&self, server: Server, write: Write, check: &mut Check) -> bool {
        let object = write.object;
        let (api_version, kind) = (text_of(object, "apiVersion"), text_of(object, "kind"));
        if check.has_errors() || Resource::find(api_version, kind).is_some() {
            return false;
        }
        match self.entry(api_version, kind) {
            Ok(None) => return false,
            Ok(Some(entry)) => entry.judge(server, write, check),
            Err(why) => leave_unchecked(object, &format!("its schema failed: {why}"), check),
        }
        true
    }
}

fn leave_unchecked(object: Cursor, why: &str, check: &mut Check) {
    check.leave_unchecked(object.entry_of("kind"), format_args!("was left unchecked, as {why}"));
}

impl Entry {
    fn judge(&self, server: Server, write: Write, check: &mut Check) {
        let Write { object, old, .. } = write;
        let api_version = text_of(object, "apiVersion");
        let group = group_of(api_version);
        if old.is_some_and(|old| text_of(old, "apiVersion") != api_version) {
            let why = "a schema does not tell how the earlier version is converted";
            leave_unchecked(object, why, check);
        } else if let Some(custom) = self.definition.serving(write, check) {
            let is_for_a_program = unknown_kind::is_for_a_program(group);
            let names = self.names.as_ref();
            stages::run(server, &BySchema { custom, names, is_for_a_program }, write, check);
            names.inspect(|_| newer::forget_what_rests_on_them(check));
            self.tell_of_gaps(object, check);
            tell_of_policies(server, object, group, check);
        }
        let lists = [&mut check.errors, &mut check.warnings, &mut check.dropped, &mut check.advice];
        for finding in lists.into_iter().flatten().filter(|it| rests_on_schema(it)) {
            let way_out = if finding.code == Code::FIELD_UNKNOWN { IF_STALE } else { "" };
            finding.message += &format!(" (by the schema {}{way_out})", self.source);
        }
    }

    fn tell_of_gaps(&self, object: Cursor, check: &mut Check) {
        if self.gaps.refers_outside {
            let why = "was checked in part: no $ref is followed to another folder or host";
            check.leave_unchecked(object.entry_of("kind"), why);
        }
        if !self.gaps.keywords.is_empty() {
            let keywords = listed(self.gaps.keywords.iter().map(|it| format!("`{it}`")), "and");
            let message = format_args!("was checked without {keywords}, which no server applies");
            check.advise(Code::UNCHECKED_DETAIL, object.entry_of("kind"), message);
        }
    }
}

/// The rules of metadata are the server's own, but a schema may narrow the name.
fn rests_on_schema(finding: &Finding) -> bool {
    let narrowing = [Code::FIELD_TOO_LARGE, Code::FIELD_UNSUPPORTED_VALUE];
    let is_the_schemas = [Code::SCHEMA_VIOLATED, Code::CEL_RULE_FAILED].contains(&finding.code)
        || finding.field == "metadata.name" && narrowing.contains(&finding.code)
        || !finding.field.starts_with("metadata.");
    finding.is_worded() && finding.plugin.is_none() && is_the_schemas
}

/// The groups that an admission policy's rules name.
struct PolicyGroups(Vec<String>);

/// A policy matches by the plural and the scope.
fn tell_of_policies(server: Server, object: Cursor, group: &str, check: &mut Check) {
    let names_group = |policy: &OtherObject| {
        let groups = policy.summary(server.cluster, |policy| {
            let path = ["spec", "matchConstraints", "resourceRules"];
            let rules = path.iter().try_fold(policy.0.root(), |holder, key| holder.child(key));
            let rules = rules.into_iter().flat_map(Cursor::children);
            let groups = rules.filter_map(|it| it.child("apiGroups")).flat_map(Cursor::children);
            PolicyGroups(groups.map(|it| it.text().into()).collect())
        });
        groups.0.iter().any(|named| named == group || named == "*")
    };
    let may_match = |kind| {
        let policies = Collection::of("admissionregistration.k8s.io", kind);
        server.objects.is_some_and(|objects| objects.list(policies).iter().any(names_group))
    };
    if ["ValidatingAdmissionPolicy", "MutatingAdmissionPolicy"].into_iter().any(may_match) {
        let why = "was checked without the admission policies on its group, which need the \
            kind's definition";
        check.advise(Code::UNCHECKED_DETAIL, object.entry_of("kind"), why);
    }
}

struct BySchema<'a> {
    custom: Custom<'a>,
    names: Option<&'a Names>,
    /// Such as a kustomization, which needs no name.
    is_for_a_program: bool,
}

impl Strategy for BySchema<'_> {
    /// A kind without namespaces may name one, so no plugin may hold it against the resource.
    fn is_namespaced(&self) -> bool {
        false
    }

    fn decode(&self, object: Cursor, check: &mut Check) {
        self.names.inspect(|names| names.set_aside(object, self.custom.schema, check));
        self.custom.decode(object, check);
    }

    fn defaults(&self, write: Write, check: &mut Check) -> bool {
        self.custom.defaults(write, check)
    }

    fn prepare(&self, write: Write, check: &mut Check) {
        if !self.is_for_a_program {
            self.custom.prepare(write, check);
        }
    }

    fn validate(&self, write: Write, check: &mut Check) {
        let schema = self.custom.schema;
        match self.is_for_a_program {
            true => {
                openapi::validate(&Site::root(write.object, schema, None), schema, false, check)
            }
            false => self.custom.validate(write, check),
        }
    }

    fn warn(&self, write: Write, check: &mut Check) {
        self.custom.warn(write, check);
    }

    fn follow(&self, server: Server, write: Write, check: &mut Check) {
        let start = check.advice.len();
        self.custom.follow(server, write, check);
        // A template without an image is a patch, which the operator lays over its own.
        let lacks_image =
            |it: &Finding| it.code == Code::FIELD_REQUIRED && it.field.ends_with("].image");
        if check.advice.iter().skip(start).any(lacks_image) {
            check.advice.truncate(start);
        }
    }
}
