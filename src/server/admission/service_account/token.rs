//! The volume through which a Pod's containers reach the API server.

use api::core_v1::{PodSpec, Volume};

use crate::server::rules::core::pod::parts;
use crate::server::rules::prelude::*;

const PREFIX: &str = "kube-api-access-";
/// The server makes up the last five characters.
const NAME: &str = "kube-api-access-xxxxx";
const PATH: &str = "/var/run/secrets/kubernetes.io/serviceaccount";
const LIFE_SECONDS: i64 = 3607;

/// In each container that has nothing at the token's path.
pub(super) fn mount(spec: At<PodSpec>, check: &Check) {
    // Before that, the token came from a Secret with a random name.
    if !check.enabled(Gate::BoundServiceAccountTokenVolume) {
        return;
    }
    let mut names = spec.volumes().iter().map(|volume| volume.name().get());
    let own = names.find(|name| name.starts_with(PREFIX));
    // Validation refuses such a name. It must not be copied for each container first.
    if own.is_some_and(|name| name.len() > 63) {
        return;
    }
    let mut is_used = false;
    for mounts in parts::own_containers(spec).map(|container| container.volume_mounts()) {
        if !mounts.iter().any(|mount| mount.mount_path() == PATH) {
            let mount = mounts.push();
            mount.name().set(own.unwrap_or(NAME));
            mount.read_only().set(true);
            mount.mount_path().set(PATH);
            is_used = true;
        }
    }
    if is_used && own.is_none() {
        fill(spec.volumes().push());
    }
}

fn fill(volume: At<Volume>) {
    volume.name().set(NAME);
    volume.projected().default_mode().set(0o644);
    let sources = volume.projected().sources();

    let token = sources.push().service_account_token();
    token.expiration_seconds().set(LIFE_SECONDS);
    token.path().set("token");

    let authority = sources.push().config_map();
    authority.name().set("kube-root-ca.crt");
    let certificate = authority.items().push();
    certificate.key().set("ca.crt");
    certificate.path().set("ca.crt");

    let namespace = sources.push().downward_api().items().push();
    namespace.path().set("namespace");
    namespace.field_ref().api_version().set("v1");
    namespace.field_ref().field_path().set("metadata.namespace");
}
