//! Binding, which assigns a Pod to a node and is not stored.

use api::core_v1::Binding;

use crate::server::rules::prelude::*;

impl Kind for Binding {
    fn prepare(binding: At<Self>, _: Option<At<Self>>, _: &mut Check) {
        // The server looks at no metadata but that which finds the Pod.
        for field in binding.metadata().children() {
            if !matches!(field.entry_key(), "name" | "namespace") {
                field.clear();
            }
        }
    }

    fn validate(binding: At<Self>, _: Option<At<Self>>, check: &mut Check) {
        check.optional_one_of(binding.target().kind(), &["Node"]);
        check.required_because(binding.target().name(), "must name the node");
    }
}
