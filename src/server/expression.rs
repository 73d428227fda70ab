//! The CEL expressions of built-in kinds: admission policies, match conditions, device selectors.

use crate::cel::Age;
#[cfg(feature = "crds")]
use crate::cel::language::dialect::{Dialect, Library};
#[cfg(feature = "crds")]
use crate::cel::language::types::Type;
#[cfg(feature = "crds")]
use crate::cel::language::{self, Environment, Problem, cost};
use crate::server::rules::prelude::*;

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

/// The names that an expression may use.
#[derive(Clone, Default)]
#[cfg_attr(not(feature = "crds"), expect(dead_code, reason = "that build compiles nothing"))]
pub(crate) struct Scope {
    device: bool,
    params: bool,
    authorizer: bool,
    has_variables: bool,
    #[cfg(feature = "crds")]
    variables: Vec<(String, Type<'static>)>,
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
        Self { has_variables: true, ..self }
    }

    /// A `messageExpression` may not use the authorizer.
    pub fn without_authorizer(&self) -> Self {
        Self { authorizer: false, ..self.clone() }
    }
}

#[cfg(feature = "crds")]
impl Scope {
    /// Invalid at `expression`, unless it compiles to the `wanted` type. The caller reports one
    /// that is missing or too long.
    pub fn check(&self, expression: At<Str>, wanted: Wanted, age: Age, check: &mut Check) {
        let types = match wanted {
            Wanted::Bool if self.device && has_list_attributes(age, check) => {
                vec![Type::Bool, Type::Any, Type::Dyn]
            }
            Wanted::Bool if self.device => vec![Type::Bool, Type::Any],
            Wanted::Bool => vec![Type::Bool],
            Wanted::Text => vec![Type::String],
            Wanted::TextOrNull => vec![Type::String, Type::Null],
            Wanted::ApplyConfiguration => vec![Type::Named("Object")],
            Wanted::JsonPatch => vec![Type::list(Type::Named("JSONPatch"))],
        };
        let mut environment = self.environment(age, check);
        let patches = matches!(wanted, Wanted::ApplyConfiguration | Wanted::JsonPatch);
        environment.dialect = environment.dialect.with(Library::Patches, patches);
        match language::check(expression.get(), &types, &environment) {
            Ok(checked) if self.device && age == Age::New => {
                weigh_selector(expression, &checked, check)
            }
            Ok(_) => {}
            Err(problem) => report(expression, &problem, check),
        }
    }

    /// Checks the expression of a policy's variable, and makes it `variables.NAME` for later ones.
    pub fn define(&mut self, name: &str, expression: At<Str>, age: Age, check: &mut Check) {
        const VARIABLES_ARE_UNTYPED: Releases = Releases::before(29);
        let own = match language::check(expression.get(), &[], &self.environment(age, check)) {
            Ok(_) if check.release_in(VARIABLES_ARE_UNTYPED) => Type::Dyn,
            Ok(checked) => checked.result.as_variable(),
            Err(problem) => {
                report(expression, &problem, check);
                if matches!(problem, Problem::TooComplex) { Type::Open } else { Type::Dyn }
            }
        };
        self.has_variables = true;
        self.variables.push((name.into(), own));
    }

    fn environment(&self, age: Age, check: &Check) -> Environment<'_> {
        const HAS_AUTHORIZER: Releases = Releases::since(27);
        const HAS_NAMESPACE: Releases = Releases::since(28);
        let admission = !self.device;
        let authorizer = self.authorizer && check.release_in(HAS_AUTHORIZER);
        let names = [
            (self.device, "device", Type::Named("Device")),
            (admission, "object", Type::Dyn),
            (admission, "oldObject", Type::Dyn),
            (admission, "request", Type::Named("Request")),
            (
                admission && check.release_in(HAS_NAMESPACE),
                "namespaceObject",
                Type::Named("Namespace"),
            ),
            (self.params, "params", Type::Dyn),
            (authorizer, "authorizer", Type::Named("Authorizer")),
            (authorizer, "authorizer.requestResource", Type::Named("ResourceCheck")),
            (self.has_variables, "variables", Type::Named("Variables")),
        ];
        Environment {
            names: names
                .into_iter()
                .filter_map(|(declared, name, own)| declared.then_some((name, own)))
                .collect(),
            variables: &self.variables,
            dialect: Dialect::of(age, check)
                .with(Library::Bindings, self.device)
                .with(Library::Semver, self.device)
                .with(Library::ListAttributes, self.device && has_list_attributes(age, check)),
        }
    }
}

#[cfg(feature = "crds")]
fn weigh_selector(expression: At<Str>, checked: &language::Checked, check: &mut Check) {
    const LIMIT: u64 = 1_000_000;
    const IS_LIMITED: Releases = Releases::since(32);
    let cost = cost::estimate(expression.get(), checked, cost::device(), check.cluster.release);
    if cost > LIMIT && check.release_in(IS_LIMITED) {
        check.forbidden(
            Code::CEL_TOO_COSTLY,
            expression,
            cost::explain(cost, LIMIT, "nest fewer loops"),
        );
    }
}

/// An attribute may then be a list, and so has the type `dyn`.
#[cfg(feature = "crds")]
fn has_list_attributes(age: Age, check: &Check) -> bool {
    age == Age::Stored || check.enabled(Gate::DRAListTypeAttributes)
}

#[cfg(feature = "crds")]
pub(crate) fn report(expression: At<Str>, problem: &Problem, check: &mut Check) {
    const BLAMES_ITSELF: Releases = Releases::since(28);
    match problem {
        Problem::Wrong(message) => drop(check.invalid(Code::CEL_INVALID, expression, message)),
        Problem::Unbuildable(message) => {
            let reason = if check.release_in(BLAMES_ITSELF) {
                Reason::InternalError
            } else {
                Reason::Invalid
            };
            check.refuse(Code::CEL_INVALID, expression, reason, message);
        }
        Problem::TooComplex => {
            check.leave_unchecked(expression, format_args!("was left unchecked: it {problem}"))
        }
    }
}

#[cfg(not(feature = "crds"))]
impl Scope {
    pub fn check(&self, expression: At<Str>, _wanted: Wanted, _age: Age, check: &mut Check) {
        leave_unchecked(*expression, check);
    }

    pub fn define(&mut self, _name: &str, expression: At<Str>, _age: Age, check: &mut Check) {
        leave_unchecked(*expression, check);
    }
}

#[cfg(not(feature = "crds"))]
pub(crate) fn leave_unchecked(expression: Cursor, check: &mut Check) {
    check.leave_unchecked(expression, "was left unchecked: only kubeverdict-crds.wasm reads CEL");
}
