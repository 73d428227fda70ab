//! AppArmor is not turned off.

use super::{Control, Inspection};
use crate::server::rules::prelude::*;

pub(super) const BASELINE: Control =
    Control { code: Code::POD_SECURITY_APP_ARMOR, since: 0, inspect };

const OF_A_CONTAINER: &str = "container.apparmor.security.beta.kubernetes.io/";

fn inspect(pod: &mut Inspection) {
    for kind in
        pod.all_contexts().filter_map(|context| context.app_armor_profile().type_().if_set())
    {
        let is_confined = matches!(kind.get(), "RuntimeDefault" | "Localhost");
        pod.demand(is_confined, kind, "allows only RuntimeDefault or Localhost");
    }
    let annotations = pod.pod.metadata().annotations().iter();
    for profile in annotations.filter(|it| it.entry_key().starts_with(OF_A_CONTAINER)) {
        let name = profile.get();
        let is_confined = matches!(name, "" | "runtime/default") || name.starts_with("localhost/");
        pod.demand(is_confined, profile, "allows only runtime/default or localhost/NAME");
    }
}
