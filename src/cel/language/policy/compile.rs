//! Makes programs of a policy's expressions.

use std::collections::BTreeMap;
use std::mem::take;

use cel::IdedExpr;
use cel::common::ast::{EntryExpr, Expr, IdedEntryExpr, MapEntryExpr, MapExpr};

use super::output::TYPE_KEY;
use crate::cel::language::dialect::{Dialect, Library};
use crate::cel::language::program::Program;
use crate::cel::language::types::Type;
use crate::cel::language::{Environment, Problem, Types, check, tree};
use crate::model::cluster::Release;

/// An expression that uses `variables` as a whole needs each of them.
const MOST_VARIABLES_AS_A_WHOLE: usize = 100;

/// CEL's own functions, whose cost every release counts.
const STANDARD: &str = "bool bytes contains double duration endsWith int matches size startsWith string timestamp type uint";

/// What an expression must evaluate to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Gives {
    Bool,
    TextOrNull,
    ApplyConfiguration,
    JsonPatch,
}

pub(crate) struct Expression {
    pub source: String,
    /// The error completes "the expression …".
    pub(super) program: Result<Program, &'static str>,
    pub(super) traits: Traits,
}

#[derive(Default)]
pub(super) struct Traits {
    /// The variables that it names, each with its index.
    pub needs: BTreeMap<String, usize>,
    /// It may have an optional whose type is `dyn`. Selecting from that takes an error for absence.
    pub hides_errors: bool,
    /// It has a loop that goes on past the item that decides.
    pub reads_on: bool,
    pub calls_library: bool,
    needs_all: bool,
    gives_optional: bool,
}

pub(crate) struct Variables(pub(super) Vec<Expression>);

pub(crate) struct Compiler {
    types: Vec<(String, Type<'static>)>,
    variables: Vec<Expression>,
    has_params: bool,
    release: Release,
}

impl Compiler {
    pub fn new(has_params: bool, release: Release) -> Self {
        Self { types: Vec::new(), variables: Vec::new(), has_params, release }
    }

    /// Makes it `variables.NAME` for all that is compiled later.
    pub fn define(&mut self, name: &str, source: &str) {
        let (expression, own) = self.typed(source, &[], false);
        self.types.push((name.into(), own));
        self.variables.push(expression);
    }

    pub fn compile(&self, source: &str, gives: Gives) -> Expression {
        let (wanted, has_patches) = match gives {
            Gives::Bool => (vec![Type::Bool], false),
            Gives::TextOrNull => (vec![Type::String, Type::Null], false),
            Gives::ApplyConfiguration => (vec![Type::Named("Object")], true),
            Gives::JsonPatch => (vec![Type::list(Type::Named("JSONPatch"))], true),
        };
        self.typed(source, &wanted, has_patches).0
    }

    pub fn finish(self) -> Variables {
        Variables(self.variables)
    }

    fn typed(
        &self,
        source: &str,
        wanted: &[Type],
        has_patches: bool,
    ) -> (Expression, Type<'static>) {
        let mut names = vec![
            ("object", Type::Dyn),
            ("oldObject", Type::Dyn),
            ("request", Type::Named("Request")),
            ("namespaceObject", Type::Named("Namespace")),
            ("authorizer", Type::Named("Authorizer")),
            ("authorizer.requestResource", Type::Named("ResourceCheck")),
            ("variables", Type::Named("Variables")),
        ];
        names.extend(self.has_params.then_some(("params", Type::Dyn)));
        let mut dialect = Dialect::stored().with(Library::Patches, has_patches);
        dialect.release = self.release;
        let environment = Environment { names, variables: &self.types, dialect };
        let (mut traits, mut own) = (Traits::default(), Type::Open);
        let program = check(source, wanted, &environment).and_then(|mut checked| {
            own = checked.result.as_variable();
            self.survey(&mut checked.tree, &checked.types, &mut traits);
            if traits.needs_all && self.types.len() > MOST_VARIABLES_AS_A_WHOLE {
                return Err(Problem::TooComplex);
            } else if traits.needs_all {
                traits.needs = self.types.iter().map(|(name, _)| name.clone()).zip(0..).collect();
            }
            let mut named = traits.needs.values().filter_map(|index| self.variables.get(*index));
            traits.hides_errors |= named.any(|variable| variable.traits.gives_optional);
            traits.gives_optional = has_optional(&checked.result) || traits.hides_errors;
            Program::of_policy(checked)
        });
        let program = program.map_err(|problem| match problem {
            Problem::TooComplex => "is longer or nests deeper than kubeverdict reads",
            Problem::Wrong(_) | Problem::Unbuildable(_) => "does not compile",
        });
        (Expression { source: source.trim().into(), program, traits }, own)
    }

    /// Also turns each `Object{…}` into a map.
    fn survey(&self, node: &mut IdedExpr, types: &Types, traits: &mut Traits) {
        let is_variables = |node: &IdedExpr| matches!(&node.expr, Expr::Ident(name) if name.trim_start_matches('.') == "variables");
        traits.needs_all |= is_variables(node);
        match &mut node.expr {
            Expr::Select(select) if is_variables(&select.operand) => {
                let index = self.types.iter().rposition(|(name, _)| *name == select.field);
                return traits.needs.extend(index.map(|index| (select.field.clone(), index)));
            }
            Expr::Call(call) if call.func_name == "dyn" => {
                traits.hides_errors |=
                    call.args.iter().any(|it| has_optional(tree::type_of(it, types)));
            }
            Expr::Call(call) if call.func_name.starts_with(char::is_alphabetic) => {
                traits.calls_library |= !STANDARD.split(' ').any(|name| name == call.func_name);
            }
            Expr::Comprehension(fold) => {
                let is_binding = matches!(&fold.iter_range.expr, Expr::List(_));
                traits.reads_on |= !is_binding && matches!(fold.loop_cond.expr, Expr::Literal(_));
            }
            Expr::Struct(literal) if !literal.type_name.contains("google.protobuf.") => {
                let name = tree::text(literal.type_name.trim_start_matches('.'));
                let fields = take(&mut literal.entries).into_iter().map(|own| match own.expr {
                    EntryExpr::StructField(field) => {
                        entry(&field.field, field.value, field.optional)
                    }
                    EntryExpr::MapEntry(_) => own,
                });
                let entries = fields.chain([entry(TYPE_KEY, name, false)]).collect();
                node.expr = Expr::Map(MapExpr { entries });
            }
            _ => {}
        }
        tree::children_mut(node).into_iter().for_each(|child| self.survey(child, types, traits));
    }
}

fn entry(key: &str, value: IdedExpr, optional: bool) -> IdedEntryExpr {
    let expr = EntryExpr::MapEntry(MapEntryExpr { key: tree::text(key), value, optional });
    IdedEntryExpr { id: 0, expr }
}

fn has_optional(own: &Type) -> bool {
    matches!(own, Type::Optional(_)) || own.parts().into_iter().any(has_optional)
}
