//! The admission plugins. They run only where the cluster's other objects can be asked for.

mod attempt;
mod certificate_subject_restriction;
mod default_class;
mod default_ingress_class;
mod default_storage_class;
mod default_toleration_seconds;
pub(super) mod limit_ranger;
pub(super) mod namespace_lifecycle;
mod persistent_volume_claim_resize;
mod pod_security;
mod pod_topology_labels;
mod policies;
pub(super) mod priority;
mod reference;
pub(crate) mod resource_quota;
mod runtime_class;
mod service_account;
mod storage_object_in_use_protection;
mod taint_nodes_by_condition;

pub(crate) use attempt::Attempt;
#[cfg(feature = "yaml")]
pub(crate) use policies::webhooks;

use crate::diagnostic::{Check, Code, Finding};
use crate::model::cluster::Releases;

/// The plugins, in the server's order. All mutate, then the server validates, then all validate.
pub(super) const PLUGINS: &[Plugin] = &[
    namespace_lifecycle::PLUGIN,
    limit_ranger::PLUGIN,
    service_account::PLUGIN,
    taint_nodes_by_condition::PLUGIN,
    pod_security::PLUGIN,
    priority::PLUGIN,
    default_toleration_seconds::PLUGIN,
    default_storage_class::PLUGIN,
    storage_object_in_use_protection::PLUGIN,
    persistent_volume_claim_resize::PLUGIN,
    runtime_class::PLUGIN,
    certificate_subject_restriction::PLUGIN,
    default_ingress_class::PLUGIN,
    pod_topology_labels::PLUGIN,
    policies::MUTATING,
    policies::VALIDATING,
    resource_quota::PLUGIN,
];

/// Those of them that can refuse a Pod or a claim, or change what it takes. The policy links only
/// these, and its small module could not run an admission policy.
pub(super) const FOR_PODS: &[Plugin] = &[
    limit_ranger::PLUGIN,
    service_account::PLUGIN,
    pod_security::FOR_PODS,
    priority::PLUGIN,
    #[cfg(feature = "crds")]
    default_toleration_seconds::PLUGIN,
    default_storage_class::PLUGIN,
    runtime_class::PLUGIN,
    #[cfg(feature = "crds")]
    policies::MUTATING,
    #[cfg(feature = "crds")]
    policies::VALIDATING,
    resource_quota::PLUGIN,
];

/// Their names alone, so that reading the settings does not link their code.
pub(super) const NAMES: [&str; PLUGINS.len()] = {
    let mut names = [""; PLUGINS.len()];
    let (mut slots, mut rest) = (names.as_mut_slice(), PLUGINS);
    while let ([name, others @ ..], [plugin, later @ ..]) = (slots, rest) {
        (*name, slots, rest) = (plugin.name, others, later);
    }
    names
};

type Step = fn(&Attempt, &mut Check);

pub(super) struct Plugin {
    /// The server's name for it.
    name: &'static str,
    /// The releases that run it unless they are told otherwise.
    on_by_default: Releases,
    mutate: Step,
    /// Once validation has failed: says which of its errors the plugin's changes have caused.
    explain: Step,
    validate: Step,
    /// For an attempt at a workload: whether the plugin might refuse or change its Pods in a way
    /// that matters. Where none does, no Pod is built.
    may_refuse_pods: fn(&Attempt) -> bool,
}

impl Plugin {
    /// One that is always on, and does nothing.
    const fn named(name: &'static str) -> Self {
        let on_by_default = Releases::since(18);
        Self {
            name,
            on_by_default,
            mutate: |_, _| {},
            explain: |_, _| {},
            validate: |_, _| {},
            may_refuse_pods: |_| false,
        }
    }
}

impl Attempt<'_> {
    pub(super) fn mutate(&self, check: &mut Check) {
        let watcher = self.server.watcher.filter(|_| !self.is_foreseen());
        let show = |plugin| {
            watcher.inspect(|watcher| watcher(plugin, self.write.object, self.server.cluster));
        };
        show(None);
        self.run(|plugin| plugin.mutate, &show, check);
        if self.mutations.has_run.get() {
            self.mutations.is_second_round.set(true);
            self.run(|plugin| plugin.mutate, &show, check);
        }
    }

    pub(super) fn explain(&self, check: &mut Check) {
        if check.errors.iter().any(|error| error.plugin.is_none()) {
            self.plugins().for_each(|plugin| (plugin.explain)(self, check));
        }
    }

    pub(super) fn validate(&self, check: &mut Check) {
        self.run(|plugin| plugin.validate, &|_| {}, check);
        if self.mutations.is_doubtful.get() {
            let doubt = "; an unchecked mutating policy may mend this";
            check.advice.extend(check.errors.drain(..).map(|error| Finding {
                code: Code::UNCHECKED_RULE,
                message: error.message + doubt,
                reason: None,
                ..error
            }));
        }
    }

    pub(super) fn may_refuse_pods(&self) -> bool {
        self.plugins().any(|plugin| (plugin.may_refuse_pods)(self))
    }

    fn plugins(&self) -> impl Iterator<Item = &'static Plugin> {
        let cluster = self.server.cluster;
        self.server.plugins.iter().filter(|plugin| {
            let chosen = cluster.admission_plugins.get(plugin.name).copied();
            chosen.unwrap_or(plugin.on_by_default.contains(cluster.release))
        })
    }

    /// The first plugin that refuses ends the request.
    fn run(
        &self,
        step: fn(&Plugin) -> Step,
        then: &dyn Fn(Option<&'static str>),
        check: &mut Check,
    ) {
        for plugin in self.plugins() {
            if !check.has_errors() {
                check.by_plugin(plugin.name, &|check| step(plugin)(self, check));
                then(Some(plugin.name));
            }
        }
    }
}
