//! Lists that select requests, in which `*` stands for everything.

use crate::server::rules::prelude::*;

impl Check<'_> {
    /// Required if the list is empty, and Invalid if it has more than `*`. Returns whether the list
    /// is without `*`.
    pub fn some_or_wildcard(&mut self, list: At<List<Str>>) -> bool {
        self.required_because(list, "needs at least one value; \"*\" stands for all");
        self.wildcard_alone(list)
    }

    /// `some_or_wildcard` for a list that may be empty.
    pub fn wildcard_alone(&mut self, list: At<List<Str>>) -> bool {
        let has_wildcard = list.contains("*");
        if has_wildcard && list.len() > 1 {
            self.invalid(
                Code::FIELD_CONFLICT,
                list,
                "has \"*\", which stands for all; remove it or the other values",
            );
        }
        !has_wildcard
    }
}
