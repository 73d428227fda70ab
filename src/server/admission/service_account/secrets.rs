//! An account that lets its Pods use only the Secrets that it lists.

use std::collections::BTreeSet;

use api::core_v1::{Container, PodSpec};

use super::LIMITS_SECRETS;
use crate::diagnostic::Related;
use crate::server::rules::core::pod::parts;
use crate::server::rules::prelude::*;

pub(super) struct Limits {
    pub mountable: BTreeSet<String>,
    pub pullable: BTreeSet<String>,
    pub account: Related,
}

impl Limits {
    /// The server does not look into projected volumes, nor at a driver's Secret.
    pub fn hold_for_pod(&self, spec: At<PodSpec>, check: &mut Check) {
        for source in spec.volumes().iter().filter_map(|volume| volume.secret().if_set()) {
            self.require(source.secret_name(), &self.mountable, "secrets", check);
        }
        for container in parts::own_containers(spec) {
            self.hold_for_container(container, check);
        }
        for secret in spec.image_pull_secrets() {
            self.require(secret.name(), &self.pullable, "imagePullSecrets", check);
        }
    }

    pub fn hold_for_container(&self, container: At<Container>, check: &mut Check) {
        const COVERS_ENV_FROM: Releases = Releases::since(27);
        for key in container.env().iter().filter_map(|it| it.value_from().secret_key_ref().if_set())
        {
            self.require(key.name(), &self.mountable, "secrets", check);
        }
        if check.release_in(COVERS_ENV_FROM) {
            for whole in container.env_from().iter().filter_map(|it| it.secret_ref().if_set()) {
                self.require(whole.name(), &self.mountable, "secrets", check);
            }
        }
    }

    fn require(&self, name: At<Str>, allowed: &BTreeSet<String>, list: &str, check: &mut Check) {
        if !allowed.contains(name.get()) {
            let (secret, account) = (quoted(name.get()), quoted(&self.account.name));
            let message = format_args!(
                "the ServiceAccount {account} has {LIMITS_SECRETS}, and does not list {secret}; add it to the account's {list}"
            );
            check
                .forbidden(Code::ACCOUNT_SECRET_UNLISTED, name, message)
                .related(self.account.clone());
        }
    }
}
