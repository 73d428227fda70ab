//! The server's estimate of what an expression costs for the largest values that a schema allows.
//! It refuses rules and device selectors that cost too much. A size that it cannot tell is endless.
//!
//! It follows the newest releases. Older ones know fewer sizes, and so refuse a few more rules.

mod functions;
mod sizes;

use cel::IdedExpr;
use cel::common::ast::{CallExpr, ComprehensionExpr, Expr, LiteralValue, operators};
pub(crate) use sizes::{device, most_in_a_request};

use super::types::{Type, unescape, visible_field};
use super::{Checked, Types, parse, tree};
use crate::cel::schema::Schema;
use crate::model::cluster::{Release, Releases};

const QUANTITIES_ARE_CHEAP: Releases = Releases::before(30);
const PRESENCE_IS_FREE: Releases = Releases::before(28);
const PRESENCE_HAS_A_FEE: Releases = Releases::between(28, 28);
const ENDLESS: u64 = u64::MAX;
const NEW_LIST: u64 = 10;
const NEW_MAP: u64 = 30;
/// Only an endless size comes to this much.
const UNBOUNDED: u64 = 1 << 57;

/// Completes "the expression …". `way_out` is for a cost that has a bound.
pub(crate) fn explain(cost: u64, limit: u64, way_out: &str) -> String {
    if cost < UNBOUNDED {
        return format!("could cost {cost}, and the limit is {limit}; {way_out}");
    }
    "has no bound on its cost, as the server cannot tell the size of values such as string(…), \
     orValue(…) and map.key; write '%s'.format([…]), has(…) and map['key'] instead"
        .into()
}

/// For one value of `schema`. `checked` is what `source` compiled to.
pub(crate) fn estimate(source: &str, checked: &Checked, schema: &Schema, release: Release) -> u64 {
    let mut estimator =
        Estimator { root: schema, types: &checked.types, locals: Vec::new(), release };
    // Our macros expand otherwise than the server's, so this reads them as they were written.
    parse::parse(source).map_or(0, |tree| estimator.estimate(&tree).cost)
}

/// Where in the resource a value comes from.
#[derive(Clone, Copy, Default)]
enum Origin<'s> {
    #[default]
    Computed,
    Field(&'s Schema),
    /// A part of a field that the server finds no schema for, such as `self.labels.app`.
    Lost,
}

#[derive(Clone, Copy)]
struct Estimate<'s> {
    cost: u64,
    /// The most bytes, items or entries, if the server can tell.
    known_size: Option<u64>,
    /// The size of the largest item, in a list or a map that the expression built.
    item_size: Option<u64>,
    origin: Origin<'s>,
    /// Whether `known_size` holds even where the origin has a size of its own.
    size_is_settled: bool,
    own: &'s Type<'s>,
}

impl Estimate<'_> {
    const NOTHING: Self = Self {
        cost: 0,
        known_size: None,
        item_size: None,
        origin: Origin::Computed,
        size_is_settled: false,
        own: &Type::Dyn,
    };

    fn costing(cost: u64) -> Self {
        Self { cost, ..Self::NOTHING }
    }

    fn sized(size: u64, cost: u64) -> Self {
        Self { known_size: Some(size), ..Self::costing(cost) }
    }

    fn size(self) -> u64 {
        self.known_size.unwrap_or(ENDLESS)
    }
}

fn total(costs: impl IntoIterator<Item = u64>) -> u64 {
    costs.into_iter().fold(0, u64::saturating_add)
}

struct Estimator<'s> {
    root: &'s Schema,
    types: &'s Types<'s>,
    locals: Vec<(String, Estimate<'s>)>,
    release: Release,
}

impl<'s> Estimator<'s> {
    fn estimate(&mut self, node: &IdedExpr) -> Estimate<'s> {
        let own = self.types.get(&node.id).unwrap_or(&Type::Dyn);
        let found = match &node.expr {
            Expr::Literal(LiteralValue::String(text)) => {
                Estimate::sized(text.chars().count() as u64, 0)
            }
            Expr::Literal(LiteralValue::Bytes(bytes)) => Estimate::sized(bytes.len() as u64, 0),
            Expr::Ident(name) => match self.locals.iter().rfind(|(known, _)| known == name) {
                Some((_, local)) => Estimate { cost: 1, ..*local },
                None => self.global(),
            },
            Expr::Select(select) if select.test && PRESENCE_IS_FREE.contains(self.release) => {
                Estimate::NOTHING
            }
            Expr::Select(select) if select.test => {
                let fee = u64::from(PRESENCE_HAS_A_FEE.contains(self.release));
                Estimate::costing(self.estimate(&select.operand).cost.saturating_add(fee))
            }
            // The name of a type, such as `net.IP`.
            Expr::Select(select) if !self.types.contains_key(&select.operand.id) => self.global(),
            Expr::Select(select) => {
                let holder = self.estimate(&select.operand);
                let fee = u64::from(matches!(holder.own, Type::Map(..) | Type::Object(_)));
                let origin = self.within(holder, |own| {
                    let attribute = own.values().filter(|_| self.is_selector());
                    visible_field(own, &unescape(&select.field)).or(attribute)
                });
                Estimate { origin, ..Estimate::costing(holder.cost.saturating_add(fee)) }
            }
            Expr::Call(call) => self.call(call),
            Expr::Comprehension(fold) => self.fold(fold),
            Expr::List(list) => self.literal(node, list.elements.len(), NEW_LIST),
            Expr::Map(map) => self.literal(node, map.entries.len(), NEW_MAP),
            _ => Estimate::sized(1, 0),
        };
        let known_size = match found.origin {
            Origin::Field(schema) if !found.size_is_settled => {
                Some(sizes::largest_in(schema, self.release))
            }
            _ => found.known_size.or(own.is_scalar().then_some(1)),
        };
        Estimate { known_size, own, size_is_settled: false, ..found }
    }

    fn is_selector(&self) -> bool {
        std::ptr::eq(self.root, sizes::device())
    }

    /// The server takes every such name for `self`.
    fn global(&self) -> Estimate<'s> {
        Estimate { origin: Origin::Field(self.root), ..Estimate::costing(1) }
    }

    /// In a rule, the server takes a part of a computed value for `self`.
    fn within(
        &self,
        holder: Estimate<'s>,
        part: impl FnOnce(&'s Schema) -> Option<&'s Schema>,
    ) -> Origin<'s> {
        match holder.origin {
            Origin::Computed if self.is_selector() => Origin::Lost,
            Origin::Computed => Origin::Field(self.root),
            Origin::Field(schema) => part(schema).map_or(Origin::Lost, Origin::Field),
            Origin::Lost => Origin::Lost,
        }
    }

    /// An item of a list, or a value of a map.
    fn item(&self, holder: Estimate<'s>) -> Estimate<'s> {
        let origin = self.within(holder, |own| own.items.as_deref().or(own.values()));
        Estimate { origin, known_size: holder.item_size, ..Estimate::NOTHING }
    }

    fn literal(&mut self, node: &IdedExpr, count: usize, fee: u64) -> Estimate<'s> {
        let parts: Vec<_> = tree::children(node).into_iter().map(|of| self.estimate(of)).collect();
        let values = parts.rchunks(parts.len() / count.max(1) + usize::from(count == 0));
        let item_size = values.filter_map(<[_]>::last).map(|value| value.size()).max().or(Some(0));
        let cost = total(parts.iter().map(|part| part.cost).chain([fee]));
        Estimate { item_size, ..Estimate::sized(count as u64, cost) }
    }

    /// Estimates `parts` with these variables.
    fn scoped(&mut self, names: Vec<(&str, Estimate<'s>)>, parts: &[&IdedExpr]) -> Estimate<'s> {
        let outer = self.locals.len();
        self.locals.extend(names.into_iter().map(|(name, value)| (name.into(), value)));
        let found = parts.iter().fold(Estimate::NOTHING, |before, part| {
            let own = self.estimate(part);
            Estimate { cost: before.cost.saturating_add(own.cost), ..own }
        });
        self.locals.truncate(outer);
        found
    }

    fn fold(&mut self, fold: &ComprehensionExpr) -> Estimate<'s> {
        let (range, start) = (self.estimate(&fold.iter_range), self.estimate(&fold.accu_init));
        let each =
            if matches!(range.own, Type::List(_)) { self.item(range) } else { self.key(range) };
        let names = vec![(&*fold.accu_var, start), (&fold.iter_var, each)];
        let step = self.scoped(names, &[&fold.loop_cond, &fold.loop_step]);
        let result = self.scoped(vec![(&fold.accu_var, start)], &[&fold.result]);
        let once = total([start.cost, result.cost]);
        looped(range, step, once, matches!(fold.accu_init.expr, Expr::List(_)))
    }

    /// The keys of a resource's maps count as empty.
    fn key(&self, range: Estimate<'s>) -> Estimate<'s> {
        let origin = self.within(range, |_| Some(Schema::blank()));
        Estimate { origin, ..Estimate::NOTHING }
    }

    fn call(&mut self, call: &CallExpr) -> Estimate<'s> {
        if let ("bind", [variable, value, result]) = (call.func_name.as_str(), &call.args[..]) {
            let (name, value) =
                (tree::dotted_name(variable).unwrap_or_default(), self.estimate(value));
            let result = self.scoped(vec![(&name, value)], &[result]);
            return Estimate { cost: value.cost.saturating_add(result.cost), ..result };
        }
        // The target of `sets.contains` and its kin is no value, so it has no type.
        let (target, name) = match call.target.as_deref() {
            Some(target) if self.types.contains_key(&target.id) => {
                (Some(self.estimate(target)), format!(".{}", call.func_name))
            }
            Some(prefix) => {
                let prefix = tree::dotted_name(prefix).unwrap_or_default();
                (None, format!("{prefix}.{}", call.func_name))
            }
            None => (None, call.func_name.clone()),
        };
        if let Some(found) = target.and_then(|target| self.expand(&name, target, &call.args)) {
            return found;
        }
        let operands: Vec<Estimate> =
            target.into_iter().chain(call.args.iter().map(|part| self.estimate(part))).collect();
        let own = match (name.as_str(), &operands[..]) {
            (operators::CONDITIONAL, [test, one, other]) => {
                let cost = test.cost.saturating_add(one.cost.max(other.cost));
                let item_size = one.item_size.zip(other.item_size).map(|(a, b)| a.max(b));
                return Estimate {
                    item_size,
                    ..Estimate::sized(one.size().max(other.size()), cost)
                };
            }
            (operators::INDEX, [holder, _]) if !matches!(holder.own, Type::Optional(_)) => {
                Estimate {
                    cost: 1,
                    size_is_settled: holder.item_size.is_some(),
                    ..self.item(*holder)
                }
            }
            ("quantity" | "isQuantity", _) if QUANTITIES_ARE_CHEAP.contains(self.release) => {
                Estimate::costing(1)
            }
            _ => functions::estimate(&name, &operands, &call.args),
        };
        Estimate { cost: total(operands.iter().map(|part| part.cost).chain([own.cost])), ..own }
    }

    /// A macro that the parser has left as a call.
    fn expand(
        &mut self,
        name: &str,
        target: Estimate<'s>,
        args: &[IdedExpr],
    ) -> Option<Estimate<'s>> {
        let variable = |index: usize| tree::dotted_name(args.get(index)?);
        // What the expansion adds to each step, and once.
        let (each, once) = match name {
            ".all" => (3, 1),
            ".exists" => (4, 1),
            ".exists_one" | ".existsOne" => (2, 2),
            ".transformList" => (NEW_LIST + 2, NEW_LIST + 1),
            ".transformMap" => (3, NEW_MAP + 1),
            ".transformMapEntry" => (2, NEW_MAP + 1),
            // The target is evaluated twice.
            ".optMap" | ".optFlatMap" => {
                let body = self.scoped(vec![(&variable(0)?, Estimate::NOTHING)], &[args.get(1)?]);
                let calls = NEW_LIST + 2 + u64::from(name == ".optMap");
                return Some(Estimate::costing(total([
                    target.cost,
                    target.cost,
                    body.cost,
                    calls,
                ])));
            }
            ".sortBy" => {
                let key = self.scoped(vec![(&variable(0)?, self.item(target))], &[args.get(1)?]);
                let step = Estimate::costing(key.cost.saturating_add(NEW_LIST + 2));
                let keys = looped(target, step, 2 * NEW_LIST + 3, true);
                let sorted = functions::estimate(".sort", &[keys], &[]);
                return Some(Estimate { cost: keys.cost.saturating_add(sorted.cost), ..sorted });
            }
            _ => return None,
        };
        let (key, value) = (variable(0)?, variable(1)?);
        let body: Vec<&IdedExpr> = args.iter().skip(2).collect();
        let body = self.scoped(vec![(&key, self.key(target)), (&value, self.item(target))], &body);
        let step = Estimate {
            item_size: body.known_size.filter(|_| name == ".transformList"),
            ..Estimate::costing(body.cost.saturating_add(each))
        };
        Some(looped(target, step, once, name.starts_with(".transform")))
    }
}

/// A loop that `collects` gives as many items as its range has.
fn looped<'s>(range: Estimate, step: Estimate, once: u64, collects: bool) -> Estimate<'s> {
    let cost = total([range.cost, range.size().saturating_mul(step.cost), once]);
    let size = if collects { range.size() } else { 1 };
    Estimate { item_size: step.item_size, ..Estimate::sized(size, cost) }
}
