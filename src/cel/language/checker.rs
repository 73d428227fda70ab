//! Works out the type of an expression, and stops at the first mistake that the server would find.

use cel::IdedExpr;
use cel::common::ast::{
    CallExpr, ComprehensionExpr, EntryExpr, Expr, IdedEntryExpr, LiteralValue, StructExpr,
    operators,
};

use super::dialect::{Dialect, Library};
use super::types::{Type, escape, is_keyword, unescape, visible_field};
use super::{Checked, Types, constants, signatures, tree};
use crate::model::cluster::Releases;
use crate::model::wording::{did_you_mean, listed, quoted};

const TYPE_NAMES: &str =
    "bool bytes double int uint string list map null_type type optional_type net.IP net.CIDR";

/// What an expression can refer to.
pub(crate) struct Environment<'s> {
    pub names: Vec<(&'static str, Type<'s>)>,
    /// The fields of a policy's `variables`.
    pub variables: &'s [(String, Type<'static>)],
    pub dialect: Dialect,
}

type Typed<'s> = Result<Type<'s>, String>;

pub(super) fn check<'s>(
    tree: IdedExpr,
    environment: &Environment<'s>,
) -> Result<Checked<'s>, String> {
    let mut checker = Checker {
        environment,
        locals: Vec::new(),
        uses_old_self: false,
        has_unknown_part: false,
        types: Types::new(),
        may_mix: false,
    };
    let result = checker.type_of(&tree)?;
    let Checker { uses_old_self, has_unknown_part, types, .. } = checker;
    Ok(Checked { tree, result, uses_old_self, has_unknown_part, types })
}

struct Checker<'a, 's> {
    environment: &'a Environment<'s>,
    locals: Vec<(&'a str, Type<'s>)>,
    uses_old_self: bool,
    has_unknown_part: bool,
    types: Types<'s>,
    /// Only the arguments of `format` may be a list of mixed types.
    may_mix: bool,
}

impl<'a, 's> Checker<'a, 's> {
    fn type_of(&mut self, node: &'a IdedExpr) -> Typed<'s> {
        let found = self.infer(node)?;
        self.types.insert(node.id, found.clone());
        Ok(found)
    }

    fn infer(&mut self, node: &'a IdedExpr) -> Typed<'s> {
        if let Some(found) = tree::dotted_name(node).and_then(|name| self.look_up(&name)) {
            return Ok(found);
        }
        match &node.expr {
            Expr::Literal(value) => Ok(literal(value)),
            Expr::Ident(name) => Err(self.undeclared(name)),
            Expr::Select(select) => {
                let found = self.select(&select.operand, &select.field, false)?;
                Ok(if select.test { Type::Bool } else { found })
            }
            Expr::Call(call) => self.call(call),
            Expr::List(list) => {
                let items = list.elements.iter().enumerate();
                let items = items.map(|(index, item)| {
                    (item, list.optional_indices.binary_search(&index).is_ok())
                });
                Ok(Type::list(self.common_type(items.collect())?))
            }
            Expr::Map(map) => self.map(&map.entries),
            Expr::Struct(fields) => self.construct(fields),
            Expr::Comprehension(fold) => self.fold(fold),
            Expr::Unspecified => Err("is not valid CEL".into()),
        }
    }

    fn look_up(&mut self, name: &str) -> Option<Type<'s>> {
        if let Some((_, local)) = self.locals.iter().rfind(|(known, _)| *known == name) {
            return Some(local.clone());
        }
        self.uses_old_self |= name == "oldSelf";
        let declared = self.environment.names.iter().find(|(known, _)| *known == name);
        let is_type = || {
            TYPE_NAMES.split(' ').any(|known| known == name) || name.starts_with("google.protobuf.")
        };
        declared.map(|(_, own)| own.clone()).or_else(|| is_type().then_some(Type::Meta))
    }

    fn undeclared(&self, name: &str) -> String {
        let known = || {
            self.environment
                .names
                .iter()
                .map(|(known, _)| *known)
                .filter(|known| !known.contains('.'))
        };
        let mut hint =
            did_you_mean(name, known().chain(self.locals.iter().map(|(local, _)| *local)));
        if hint.is_empty() {
            hint = format!("; it can use {}", listed(known(), "and"));
        }
        format!("refers to {}, which is not declared{hint}", quoted(name))
    }

    fn select(&mut self, operand: &'a IdedExpr, field: &str, optional: bool) -> Typed<'s> {
        let (holder, optional) = match self.type_of(operand)? {
            Type::Optional(inner) => ((*inner).clone(), true),
            holder => (holder, optional),
        };
        let found = self.field(&holder, field)?;
        self.has_unknown_part |=
            matches!((&holder, &found), (Type::Named("Variables"), Type::Open));
        Ok(if optional { Type::optional(found) } else { found })
    }

    fn field(&self, holder: &Type<'s>, name: &str) -> Typed<'s> {
        let dialect = self.environment.dialect;
        let known: Vec<(&str, Type)> = match holder {
            Type::Open => return Ok(Type::Open),
            Type::Dyn | Type::Any | Type::Named("Object" | "Object.…") => return Ok(Type::Dyn),
            Type::Map(_, value) => return Ok((**value).clone()),
            Type::Object(_) if is_keyword(name) && !dialect.keywords_name_fields => {
                return Err(format!("selects {name}, which this release wants written __{name}__"));
            }
            Type::Object(_) if name.contains("__") && escape(&unescape(name)) != name => {
                let wanted = escape(&unescape(name));
                return Err(format!(
                    "selects {}, which must be written {}",
                    quoted(name),
                    quoted(&wanted)
                ));
            }
            Type::Object(schema) => {
                return match visible_field(schema, &unescape(name)).map(Type::of_schema) {
                    Some(Some(found)) => Ok(found),
                    Some(None) => Err(format!(
                        "selects {}, which has no type, so rules cannot see it",
                        quoted(name)
                    )),
                    None => Err(no_such_field(name, schema.property_names())),
                };
            }
            Type::Named("Device")
                if name == "attributes" && dialect.has(Library::ListAttributes) =>
            {
                return Ok(Type::map(Type::String, Type::map(Type::String, Type::Open)));
            }
            Type::Named("Variables") => {
                let defined = self.environment.variables.iter();
                let found = defined.clone().rfind(|(known, _)| known == name);
                return found.map(|(_, own)| own.clone()).ok_or_else(|| {
                    let hint = did_you_mean(name, defined.map(|(known, _)| known.as_str()));
                    format!(
                        "refers to the variable {}, which is not defined before it{hint}",
                        quoted(name)
                    )
                });
            }
            Type::Named(owner) => signatures::fields(owner)
                .filter(|(known, _)| dialect.shares_devices || *known != "allowMultipleAllocations")
                .collect(),
            _ => {
                return Err(format!("selects {} from {holder}, which has no fields", quoted(name)));
            }
        };
        let found = known.iter().find(|(known, _)| *known == name).map(|(_, own)| own.clone());
        found.ok_or_else(|| no_such_field(name, known.iter().map(|(known, _)| *known)))
    }

    fn call(&mut self, call: &'a CallExpr) -> Typed<'s> {
        let function = call.func_name.trim_start_matches('.');
        if let (operators::OPT_SELECT, [operand, field]) = (function, &call.args[..]) {
            if !self.environment.dialect.has(Library::OptionalsAndQuantities) {
                return Err(Dialect::explain_absence(".?", Library::OptionalsAndQuantities));
            }
            return self.select(operand, tree::literal_text(field).unwrap_or_default(), true);
        }
        let prefix = call.target.as_deref().and_then(tree::dotted_name);
        let qualified = prefix.map(|prefix| format!("{prefix}.{function}"));
        let (name, target) = match (
            qualified.filter(|name| signatures::overloads(name).next().is_some()),
            &call.target,
        ) {
            (Some(name), _) => (name, None),
            (None, Some(target)) => (format!(".{function}"), Some(&**target)),
            (None, None) => (function.into(), None),
        };
        let outside = self.may_mix;
        self.may_mix |= function == "format";
        let arguments = target.into_iter().chain(&call.args).map(|argument| self.type_of(argument));
        let arguments = arguments.collect::<Result<Vec<_>, _>>()?;
        self.may_mix = outside;
        let result = self.resolve(&name, &arguments)?;
        constants::check(&name, call, &self.types, self.environment.dialect.release)
            .map(|()| result)
    }

    fn resolve(&self, name: &str, arguments: &[Type<'s>]) -> Typed<'s> {
        let shown = name.trim_matches(['.', '_', '@']).replace('_', " ");
        let (mut result, mut absent) = (None::<Type>, None);
        for (library, signature) in signatures::overloads(name) {
            for found in signatures::results(signature, arguments) {
                match &result {
                    _ if !self.environment.dialect.has(library) => absent = Some(library),
                    Some(earlier) if earlier.has_open_part() || !earlier.is_exactly(&found) => {
                        result = Some(Type::Dyn)
                    }
                    _ => result = Some(found),
                }
            }
        }
        result.ok_or_else(|| match absent {
            Some(library) => Dialect::explain_absence(&shown, library),
            None if signatures::overloads(name).next().is_some() => {
                format!(
                    "applies {} to {}, which it does not take",
                    quoted(&shown),
                    if arguments.is_empty() {
                        "nothing".into()
                    } else {
                        listed(arguments.iter().take(6), "and")
                    }
                )
            }
            None => unknown_function(name),
        })
    }

    /// The one type of the items of a literal. An optional item counts as what it holds.
    fn common_type(&mut self, items: Vec<(&'a IdedExpr, bool)>) -> Typed<'s> {
        const DYN_MIXES_WITH_ALL: Releases = Releases::before(29);
        let is_lenient = DYN_MIXES_WITH_ALL.contains(self.environment.dialect.release);
        let mut common = Type::Open;
        for (item, optional) in items {
            let own = self.entry_type(item, optional)?;
            let fits = common.is_exactly(&own) || is_lenient && common.join(&own).is_some();
            if !self.may_mix && !fits {
                return Err(format!(
                    "mixes {common} and {own} in one list or map; wrap each in dyn(…)"
                ));
            }
            common = common.join(&own).unwrap_or(Type::Dyn);
        }
        Ok(common)
    }

    fn entry_type(&mut self, value: &'a IdedExpr, optional: bool) -> Typed<'s> {
        match self.type_of(value)? {
            Type::Optional(inner) if optional => Ok((*inner).clone()),
            own if optional && !own.is_dynamic() => {
                Err(format!("marks {own} with \"?\", which is for optional values"))
            }
            own => Ok(own),
        }
    }

    fn map(&mut self, entries: &'a [IdedEntryExpr]) -> Typed<'s> {
        let pairs = entries.iter().filter_map(|entry| match &entry.expr {
            EntryExpr::MapEntry(entry) => {
                Some(((&entry.key, false), (&entry.value, entry.optional)))
            }
            EntryExpr::StructField(_) => None,
        });
        let (keys, values) = pairs.unzip();
        Ok(Type::map(self.common_type(keys)?, self.common_type(values)?))
    }

    fn construct(&mut self, literal: &'a StructExpr) -> Typed<'s> {
        let has_patches = self.environment.dialect.has(Library::Patches);
        let built = match literal.type_name.trim_start_matches('.') {
            "JSONPatch" if has_patches => Type::Named("JSONPatch"),
            "Object" if has_patches => Type::Named("Object"),
            name if has_patches && name.starts_with("Object.") => Type::Named("Object.…"),
            name if name.starts_with("google.protobuf.") => Type::Open,
            name => return Err(format!("builds {}, which is not a type here", quoted(name))),
        };
        self.has_unknown_part |= matches!(built, Type::Open);
        for entry in &literal.entries {
            let EntryExpr::StructField(entry) = &entry.expr else { continue };
            let (wanted, given) =
                (self.field(&built, &entry.field)?, self.entry_type(&entry.value, entry.optional)?);
            wanted.join(&given).ok_or_else(|| {
                format!("gives {given} for {}, which must be {wanted}", entry.field)
            })?;
        }
        Ok(built)
    }

    fn fold(&mut self, fold: &'a ComprehensionExpr) -> Typed<'s> {
        if fold.iter_var == "__result__" {
            return Err("names a variable __result__, which CEL keeps for itself".into());
        }
        let item = match self.type_of(&fold.iter_range)? {
            Type::List(item) | Type::Map(item, _) => (*item).clone(),
            Type::Open => Type::Open,
            Type::Dyn => Type::Dyn,
            Type::Any => return Err("loops over an attribute; wrap it in dyn(…)".into()),
            other => return Err(format!("loops over {other}, which is not a list or a map")),
        };
        let start = self.type_of(&fold.accu_init)?;
        let outer = self.locals.len();
        self.locals.extend([(fold.accu_var.as_str(), start.clone()), (&fold.iter_var, item)]);
        let step = self.type_of(&fold.loop_step)?;
        self.locals.truncate(outer);
        // Only a list that starts empty learns its type from the steps.
        let learnt =
            if matches!((&start, &step), (Type::List(_), Type::List(_))) { step } else { start };
        self.locals.push((&fold.accu_var, learnt));
        let result = self.type_of(&fold.result);
        self.locals.truncate(outer);
        result
    }
}

fn literal(value: &LiteralValue) -> Type<'static> {
    match value {
        LiteralValue::Boolean(_) => Type::Bool,
        LiteralValue::Bytes(_) => Type::Bytes,
        LiteralValue::Double(_) => Type::Double,
        LiteralValue::Int(_) => Type::Int,
        LiteralValue::Null => Type::Null,
        LiteralValue::String(_) => Type::String,
        LiteralValue::UInt(_) => Type::Uint,
    }
}

fn no_such_field<'n>(name: &str, known: impl Iterator<Item = &'n str>) -> String {
    format!("selects the field {}, which does not exist{}", quoted(name), did_you_mean(name, known))
}

fn unknown_function(name: &str) -> String {
    let bare = name.trim_start_matches('.');
    let known = || signatures::function_names().map(|known| known.trim_start_matches('.'));
    match (known().any(|known| known == bare), name.starts_with('.')) {
        (true, true) => format!("calls {bare} on a value; write {bare}(value)"),
        (true, false) => format!("calls {bare} on nothing; write value.{bare}(…)"),
        _ => format!(
            "calls {}, which is not a function{}",
            quoted(bare),
            did_you_mean(bare, known())
        ),
    }
}
