//! Finds the policies that are meant for a request, with their bindings. Nothing is compiled here.

use std::collections::BTreeMap;
use std::sync::Arc;

use api::admissionregistration_v1::{ValidatingAdmissionPolicy, ValidatingAdmissionPolicyBinding};

use super::matching::{Criteria, Match, Selector};
use super::served::Served;
use super::subject::Subject;
use crate::model::Object;
use crate::model::cluster::Cluster;
use crate::model::schema::{Resource, group_of};
use crate::server::admission::Attempt;
use crate::server::rules::prelude::*;
use crate::server::{Collection, Lookup, OtherObject};

pub(super) const GROUP: &str = "admissionregistration.k8s.io";
const EXEMPTS_REVIEWS: Releases = Releases::since(30);

/// The two kinds of one plugin.
pub(super) struct Family {
    pub policies: Collection<'static>,
    bindings: Collection<'static>,
    gate: Gate,
    pub mutates: bool,
}

/// All of a policy but its expressions.
pub(super) struct Policy {
    resource: Option<&'static Resource>,
    criteria: Criteria,
    /// Its `apiVersion` and `kind`.
    pub param_kind: Option<(String, String)>,
    #[cfg_attr(not(feature = "crds"), expect(dead_code))]
    pub ignores_failures: bool,
}

#[cfg_attr(not(feature = "crds"), expect(dead_code))]
pub(super) struct Binding {
    resource: Option<&'static Resource>,
    pub name: String,
    policy: String,
    criteria: Criteria,
    pub params: Option<ParamRef>,
    pub denies: bool,
    pub warns: bool,
}

#[cfg_attr(not(feature = "crds"), expect(dead_code))]
pub(super) struct ParamRef {
    pub name: String,
    pub namespace: String,
    pub selector: Selector,
    pub is_required: bool,
}

/// A policy that matches the request, and that has a binding.
#[cfg_attr(not(feature = "crds"), expect(dead_code))]
pub(super) struct Bound<'s> {
    pub source: OtherObject,
    pub policy: Arc<Policy>,
    pub matched: Match<'s>,
    /// Those that match too, each with whether that is in doubt.
    pub bindings: Vec<(Arc<Binding>, bool)>,
}

impl Family {
    pub const MUTATING: Self = Self {
        policies: Collection::of(GROUP, "MutatingAdmissionPolicy"),
        bindings: Collection::of(GROUP, "MutatingAdmissionPolicyBinding"),
        gate: Gate::MutatingAdmissionPolicy,
        mutates: true,
    };
    pub const VALIDATING: Self = Self {
        policies: Collection::of(GROUP, "ValidatingAdmissionPolicy"),
        bindings: Collection::of(GROUP, "ValidatingAdmissionPolicyBinding"),
        gate: Gate::ValidatingAdmissionPolicy,
        mutates: false,
    };

    /// Whether the plugin may have any policy to run.
    pub fn is_in_use(&self, attempt: &Attempt) -> bool {
        attempt.server.cluster.enabled(self.gate)
            && attempt.objects.may_have(self.policies, &|_| true)
    }

    pub fn may_match_pods(&self, attempt: &Attempt) -> bool {
        let cluster = attempt.server.cluster;
        let test = |other: &OtherObject| {
            Policy::held(other, cluster).is_some_and(|it| it.criteria.may_match_pods())
        };
        cluster.enabled(self.gate) && attempt.objects.may_have(self.policies, &test)
    }

    /// Most requests end here, before the objects of their environment are sorted out.
    fn may_apply(&self, subject: &Subject) -> bool {
        let (cluster, objects) = (subject.server.cluster, subject.objects);
        let is_meant = |other: &OtherObject| {
            Policy::held(other, cluster).filter(|it| it.criteria.matches(subject).is_some())
        };
        let binds = |other: &OtherObject| {
            other.summary(cluster, Binding::read).criteria.matches(subject).is_some()
        };
        objects.may_have(self.policies, &|other| is_meant(other).is_some())
            && (objects.may_have(self.bindings, &binds)
                // One whose params are of no known kind refuses whatever its bindings match.
                || objects.may_have(self.policies, &|other| is_meant(other).is_some_and(|it| it.lacks_param_kind(subject))))
    }

    /// In the order of their names. The server has no order.
    pub fn bound<'s>(&self, subject: &'s Subject) -> Vec<Bound<'s>> {
        if is_exempt(subject) || !self.may_apply(subject) {
            return Vec::new();
        }
        let cluster = subject.server.cluster;
        let matching = subject.objects.list(self.policies).into_iter().filter_map(|source| {
            let policy = Policy::held(&source, cluster)?;
            let matched = policy.criteria.matches(subject)?;
            Some((
                source.name().to_owned(),
                (false, Bound { source, policy, matched, bindings: Vec::new() }),
            ))
        });
        let mut all: BTreeMap<_, _> = matching.collect();
        let mut bindings = subject.objects.list(self.bindings);
        bindings.sort_by(|one, other| one.name().cmp(other.name()));
        for binding in bindings.iter().map(|other| other.summary(cluster, Binding::read)) {
            let own = all.get_mut(&binding.policy).filter(|_| is_served(binding.resource, cluster));
            if let Some((is_bound, bound)) = own {
                *is_bound = true;
                let matched = binding.criteria.matches(subject);
                bound.bindings.extend(matched.map(|matched| (binding, matched.is_doubtful)));
            }
        }
        all.into_values().filter_map(|(is_bound, bound)| is_bound.then_some(bound)).collect()
    }
}

fn is_served(resource: Option<&Resource>, cluster: &Cluster) -> bool {
    resource.is_some_and(|resource| cluster.serves(resource))
}

/// No policy may lock a cluster out of mending it.
fn is_exempt(subject: &Subject) -> bool {
    match group_of(subject.served.api_version) {
        GROUP => subject.served.kind.contains("AdmissionPolicy"),
        "authentication.k8s.io" | "authorization.k8s.io" => {
            EXEMPTS_REVIEWS.contains(subject.server.cluster.release)
        }
        _ => false,
    }
}

impl Policy {
    /// None if this server could not hold it.
    fn held(other: &OtherObject, cluster: &Cluster) -> Option<Arc<Self>> {
        let policy = other.summary(cluster, Self::read);
        (is_served(policy.resource, cluster) && policy.criteria.has_rules()).then_some(policy)
    }

    fn lacks_param_kind(&self, subject: &Subject) -> bool {
        self.param_kind.as_ref().is_some_and(|(api_version, kind)| {
            matches!(
                Served::find(subject.server, subject.objects, api_version, kind),
                Lookup::Absent
            )
        })
    }

    fn read(object: Object) -> Self {
        let spec = At::<ValidatingAdmissionPolicy>::of(object.0.root()).spec();
        let constraints = spec.match_constraints();
        Self {
            resource: Resource::find(object.api_version(), object.kind()),
            criteria: Criteria::read(constraints, constraints.resource_rules()),
            param_kind: spec
                .param_kind()
                .if_set()
                .map(|it| (it.api_version().get().into(), it.kind().get().into())),
            ignores_failures: spec.failure_policy() == "Ignore",
        }
    }
}

impl Binding {
    fn read(object: Object) -> Self {
        let spec = At::<ValidatingAdmissionPolicyBinding>::of(object.0.root()).spec();
        let (resources, actions) = (spec.match_resources(), spec.validation_actions());
        Self {
            resource: Resource::find(object.api_version(), object.kind()),
            name: object.name().into(),
            policy: spec.policy_name().get().into(),
            criteria: Criteria::read(resources, resources.resource_rules()),
            params: spec.param_ref().if_set().map(|params| ParamRef {
                name: params.name().get().into(),
                namespace: params.namespace().get().into(),
                selector: Selector::read(params.selector()),
                is_required: params.parameter_not_found_action() != "Allow",
            }),
            // A mutating policy's binding has no actions, nor has any in 1.26.
            denies: actions.is_empty() || actions.contains("Deny"),
            warns: actions.contains("Warn"),
        }
    }
}
