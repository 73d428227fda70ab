//! The least that the server can estimate a rule to cost. It refuses a definition whose rules
//! could cost too much for the largest values that the schema allows. Where its estimate differs
//! between releases or rests on a size that it cannot know, ours counts nothing.

use cel::IdedExpr;
use cel::common::ast::{CallExpr, ComprehensionExpr, Expr, LiteralValue, operators};

use super::types::{Type, unescape, visible_field};
use super::{parse, tree};
use crate::custom::schema::{Schema, Shape};

const LARGEST_REQUEST: u64 = 3 << 20;

/// For one value of `schema`.
pub(in crate::custom) fn least_estimate(source: &str, schema: &Schema) -> u64 {
    let mut estimator =
        Estimator { names: vec![("self".into(), Some(schema)), ("oldSelf".into(), Some(schema))] };
    parse::parse(source).map_or(0, |tree| estimator.estimate(&tree).cost)
}

/// How many values of `schema` fit in one request.
pub(in crate::custom) fn most_in_a_request(schema: &Schema) -> u64 {
    LARGEST_REQUEST / (shortest_json(schema) + 1)
}

fn shortest_json(schema: &Schema) -> u64 {
    match (Type::of_schema(schema), schema.format.as_str()) {
        (Some(Type::Object(_)), _) => {
            let required = schema.properties.iter().filter(|(name, own)| {
                own.default.is_none()
                    && Type::of_schema(own).is_some()
                    && schema.required.contains(name)
            });
            2 + required.map(|(name, own)| name.len() as u64 + 4 + shortest_json(own)).sum::<u64>()
        }
        (Some(Type::Named(_)), "date") => 12,
        (Some(Type::Named(_)), "date-time") => 21,
        (Some(Type::Named(_)), _) => 3,
        (Some(Type::Bool), _) => 4,
        (Some(Type::Int | Type::Double | Type::Dyn), _) => 1,
        _ => 2,
    }
}

/// The most items, entries or bytes that a value can have.
fn largest(schema: &Schema) -> u64 {
    let bound = |most: Option<i64>| most.map(|most| most.max(0) as u64);
    let room = LARGEST_REQUEST - 2;
    let longest_choice =
        schema.choices.iter().map(|choice| choice.as_str().map_or(0, str::len) as u64).max();
    match (Type::of_schema(schema), schema.items.as_deref(), schema.values()) {
        (Some(Type::List(_)), Some(items), _) => {
            bound(schema.item_count.most).unwrap_or(room / (shortest_json(items) + 1))
        }
        (Some(Type::Map(..)), _, Some(values)) => {
            bound(schema.field_count.most).unwrap_or(room / (shortest_json(values) + 6))
        }
        (Some(Type::String | Type::Dyn), ..) => bound(schema.length.most)
            .map(|most| most.saturating_mul(4))
            .or(longest_choice)
            .unwrap_or(room),
        (Some(Type::Bytes), ..) => bound(schema.length.most).unwrap_or(room),
        _ => 0,
    }
}

#[derive(Clone, Copy, Default)]
struct Estimate<'s> {
    cost: u64,
    size: u64,
    shape: Option<Shape>,
    schema: Option<&'s Schema>,
}

impl<'s> Estimate<'s> {
    fn of(schema: Option<&'s Schema>, cost: u64) -> Self {
        Self {
            cost,
            size: schema.map_or(0, largest),
            shape: schema.and_then(|own| own.shape),
            schema,
        }
    }

    fn sized(shape: Shape, size: u64, cost: u64) -> Self {
        Self { cost, size, shape: Some(shape), schema: None }
    }
}

struct Estimator<'s> {
    names: Vec<(String, Option<&'s Schema>)>,
}

impl<'s> Estimator<'s> {
    fn estimate(&mut self, node: &IdedExpr) -> Estimate<'s> {
        match &node.expr {
            Expr::Literal(LiteralValue::String(text)) => {
                Estimate::sized(Shape::String, text.chars().count() as u64, 0)
            }
            Expr::Literal(LiteralValue::Int(_)) => Estimate::sized(Shape::Integer, 1, 0),
            Expr::Ident(name) => Estimate::of(
                self.names.iter().rfind(|(known, _)| known == name).and_then(|(_, own)| *own),
                1,
            ),
            Expr::Select(select) => {
                let holder = self.estimate(&select.operand);
                let schema = holder.schema.filter(|_| !select.test);
                let field =
                    schema.and_then(|holder| visible_field(holder, &unescape(&select.field)));
                Estimate::of(field, holder.cost.saturating_add(u64::from(schema.is_some())))
            }
            Expr::Call(call) => self.call(call),
            Expr::Comprehension(fold) => self.fold(fold),
            Expr::List(list) => {
                let cost = self.sum(node).saturating_add(10);
                Estimate::sized(Shape::Array, list.elements.len() as u64, cost)
            }
            _ => Estimate::of(None, self.sum(node)),
        }
    }

    fn sum(&mut self, node: &IdedExpr) -> u64 {
        tree::children(node)
            .into_iter()
            .map(|child| self.estimate(child).cost)
            .fold(0, u64::saturating_add)
    }

    fn fold(&mut self, fold: &ComprehensionExpr) -> Estimate<'s> {
        let (range, start) = (self.estimate(&fold.iter_range), self.estimate(&fold.accu_init));
        self.names
            .push((fold.iter_var.clone(), range.schema.and_then(|list| list.items.as_deref())));
        let step =
            self.estimate(&fold.loop_cond).cost.saturating_add(self.estimate(&fold.loop_step).cost);
        self.names.pop();
        let once =
            range.cost.saturating_add(start.cost).saturating_add(self.estimate(&fold.result).cost);
        let cost = range.size.saturating_mul(step).saturating_add(once);
        match start.shape {
            Some(Shape::Array) => Estimate::sized(Shape::Array, range.size, cost),
            _ => Estimate::of(None, cost),
        }
    }

    fn call(&mut self, call: &CallExpr) -> Estimate<'s> {
        // The target of `sets.contains` and its kin is no value.
        let is_value = |target: &&IdedExpr| !matches!(&target.expr, Expr::Ident(name) if !self.names.iter().any(|(known, _)| known == name));
        let target = call.target.as_deref().filter(is_value);
        let operands: Vec<Estimate> =
            target.into_iter().chain(&call.args).map(|operand| self.estimate(operand)).collect();
        let [first, second, third] =
            [0, 1, 2].map(|index| operands.get(index).copied().unwrap_or_default());
        if call.func_name == operators::CONDITIONAL {
            return Estimate::of(None, first.cost.saturating_add(second.cost.max(third.cost)));
        }
        let name =
            if call.target.is_some() == target.is_some() { call.func_name.as_str() } else { "" };
        let own = own_estimate(name, target.is_some(), first, second);
        Estimate {
            cost: operands.iter().map(|operand| operand.cost).fold(own.cost, u64::saturating_add),
            ..own
        }
    }
}

/// What a function adds to the cost of its operands, and the size of its result.
fn own_estimate<'s>(
    name: &str,
    is_member: bool,
    first: Estimate<'s>,
    second: Estimate,
) -> Estimate<'s> {
    let scan = |size: u64| size.div_ceil(10);
    let has = |shape| first.shape == Some(shape) || second.shape == Some(shape);
    let scalar = |shape, cost| Estimate::sized(shape, 1, cost);
    let cost = match name {
        "size" => return scalar(Shape::Integer, 1),
        "_+_" if has(Shape::String) => {
            let size = first.size.saturating_add(second.size);
            return Estimate::sized(Shape::String, size, scan(size));
        }
        "_[_]" => {
            return Estimate::of(
                first.schema.and_then(|own| own.items.as_deref().or(own.values())),
                1,
            );
        }
        "lowerAscii" | "upperAscii" | "substring" | "trim" => {
            return Estimate::sized(Shape::String, first.size, scan(first.size));
        }
        "split" if second.size > 0 => first.size.div_ceil(5),
        "replace" => first.size.div_ceil(5),
        "_+_" | "_-_" | "_*_" | "_/_" | "_%_" | "_<_" | "_<=_" | "_>_" | "_>=_"
            if has(Shape::Integer) || has(Shape::Array) =>
        {
            1
        }
        "_==_" | "_!=_" | "_<_" | "_<=_" | "_>_" | "_>=_" => scan(first.size.min(second.size)),
        "!_" | "@not_strictly_false" | "type" => 1,
        "@in" if second.shape == Some(Shape::Array) => second.size,
        "startsWith" | "endsWith" => scan(second.size),
        "contains" => scan(first.size).saturating_mul(scan(second.size)),
        "matches" | "find" | "findAll" if is_member => {
            scan(first.size.saturating_add(1)).saturating_mul(second.size.div_ceil(4))
        }
        "url" | "ip" | "isIP" | "cidr" | "isCIDR" => scan(first.size),
        "isSorted" | "sum" | "min" | "max" => first.size,
        _ => 0,
    };
    Estimate::of(None, cost)
}
