//! No container asks for the user 0.

use super::{Control, Inspection};
use crate::server::rules::prelude::*;

pub(super) const RESTRICTED: Control =
    Control { code: Code::POD_SECURITY_ROOT_USER, since: 23, inspect };

fn inspect(pod: &mut Inspection) {
    if !pod.spares_own_users(Releases::between(29, 34)) {
        for user in pod.all_contexts().map(|context| context.run_as_user()) {
            pod.demand(user.opt() != Some(0), user, "forbids the user 0, which is root");
        }
    }
}
