//! The CEL expressions of built-in kinds: admission policies, match conditions, device selectors.

use crate::rules::prelude::*;

/// What an expression must evaluate to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    Bool,
    Text,
    TextOrNull,
    /// An `Object{…}`.
    ApplyConfiguration,
    /// A list of `JSONPatch{…}`.
    JsonPatch,
}

/// Whether the old object has the same expression. If not, it may use only what the release
/// before this one knows, so that the server can be rolled back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Age {
    New,
    Stored,
}

/// The names that an expression may use.
#[derive(Clone, Default)]
pub(crate) struct Scope {
    device: bool,
    params: bool,
    authorizer: bool,
    variables: Option<Vec<String>>,
}

impl Scope {
    /// `object`, `oldObject`, `request`, `namespaceObject` and `authorizer`.
    pub fn admission() -> Self {
        Self { authorizer: true, ..Self::default() }
    }

    /// `device`.
    pub fn device() -> Self {
        Self { device: true, ..Self::default() }
    }

    pub fn with_params(self, params: bool) -> Self {
        Self { params, ..self }
    }

    /// Adds `variables`, whose fields are those that `define` has been given.
    pub fn with_variables(self) -> Self {
        Self { variables: Some(Vec::new()), ..self }
    }

    /// A `messageExpression` may not use the authorizer.
    pub fn without_authorizer(&self) -> Self {
        Self { authorizer: false, ..self.clone() }
    }

    /// Invalid at `expression`, unless it compiles to the `wanted` type. The caller reports one
    /// that is missing or too long.
    pub fn check(&self, expression: At<Str>, _wanted: Wanted, _age: Age, check: &mut Check) {
        check.advise(expression, "was left unchecked: this build cannot read CEL");
    }

    /// Checks the expression of a policy's variable, and makes it `variables.NAME` for later ones.
    pub fn define(&mut self, name: &str, expression: At<Str>, age: Age, check: &mut Check) {
        self.check(expression, Wanted::Bool, age, check);
        self.variables.get_or_insert_default().push(name.into());
    }
}
