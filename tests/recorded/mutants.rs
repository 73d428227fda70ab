//! Recorded cases with seeded random changes. `MUTANTS=100000` in the environment tries more.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};

use super::recorded;

const SEED: u64 = 1;
/// Parsing every case would take longer than the tests do.
const ONE_CASE_IN: usize = 16;

/// Payloads, the same ones in each run.
pub fn mutants(count: usize) -> Vec<Value> {
    let count = std::env::var("MUTANTS").map_or(count, |text| text.parse().unwrap());
    let lines =
        recorded::sets().into_iter().flat_map(|set| recorded::lines(&set).step_by(ONE_CASE_IN));
    let cases: Vec<Value> =
        lines.map(|line| recorded::payload(&serde_json::from_str(&line).unwrap())).collect();
    let mut mutator = Mutator::new(&cases);
    (0..count).map(|_| mutator.mutant(&cases)).collect()
}

struct Mutator<'c> {
    rng: Rng,
    /// What stands under a key in any case. A graft from here mostly has the right type.
    donors: BTreeMap<&'c str, Vec<&'c Value>>,
    odd: Vec<Value>,
}

impl<'c> Mutator<'c> {
    fn new(cases: &'c [Value]) -> Self {
        let odd = json!([
            null, true, false, 0, -1, 1, 1.5, 65536, i32::MAX, i32::MIN, i64::MAX, i64::MIN, u64::MAX,
            "", " ", "-", "/", "*", "%", "0", "é", "a\nb", "yes", "~", "1e3", "8Ei", "-1e99", "100%",
            "::", "0.0.0.0/0", "$(", "x".repeat(300), "é".repeat(200), [], [null], [{}], {}, {"": ""},
        ]);
        let odd = odd.as_array().unwrap().clone();
        let mut mutator = Self { rng: Rng::with_seed(SEED), donors: BTreeMap::new(), odd };
        cases.iter().for_each(|case| mutator.learn("", &case["request"]["object"]));
        mutator
    }

    fn learn(&mut self, key: &'c str, value: &'c Value) {
        match value {
            Value::Array(items) => return items.iter().for_each(|item| self.learn(key, item)),
            Value::Object(map) => map.iter().for_each(|(key, value)| self.learn(key, value)),
            _ => {}
        }
        self.donors.entry(key).or_default().push(value);
    }

    fn mutant(&mut self, cases: &[Value]) -> Value {
        let mut payload = self.rng.choice(cases).unwrap().clone();
        let settings = &mut payload["settings"];
        match self.rng.u8(..8) {
            0 => settings["objectSource"] = "Cluster".into(),
            1 => settings["fieldValidation"] = "Warn".into(),
            2 | 3 if settings["featureGates"].is_null() && settings["runtimeConfig"].is_null() => {
                settings["kubernetesVersion"] = format!("1.{}", self.rng.u8(18..=37)).into();
                settings["featureGates"] = json!({"AllAlpha": self.rng.bool()});
            }
            _ => {}
        }
        for _ in 0..self.rng.u8(1..=3) {
            let request = &mut payload["request"];
            let is_old = request["oldObject"].is_object() && self.rng.u8(..4) == 0;
            let object = &mut request[if is_old { "oldObject" } else { "object" }];
            let mut place = self.rng.usize(1..size(object).max(2));
            self.change_at(&mut place, "", object);
        }
        payload
    }

    /// Changes the value that is `place` values further on.
    fn change_at(&mut self, place: &mut usize, key: &str, value: &mut Value) {
        *place = place.wrapping_sub(1);
        match value {
            _ if *place == usize::MAX => self.change(key, value),
            Value::Array(items) => items.iter_mut().for_each(|it| self.change_at(place, key, it)),
            Value::Object(map) => {
                map.iter_mut().for_each(|(key, it)| self.change_at(place, key, it))
            }
            _ => {}
        }
    }

    fn change(&mut self, key: &str, value: &mut Value) {
        let rng = &mut self.rng;
        let donor = self.donors.get(key).and_then(|values| rng.choice(values));
        let donor = donor.map_or(Value::Null, |&donor| donor.clone());
        let is_alike = |odd: &&Value| std::mem::discriminant(*odd) == std::mem::discriminant(value);
        let alike: Vec<&Value> = self.odd.iter().filter(is_alike).collect();
        match (rng.u8(..10), value, donor) {
            (0, value, _) => *value = rng.choice(&self.odd).unwrap().clone(),
            (1..=3, value, _) => *value = rng.choice(alike).unwrap().clone(),
            (4 | 5, Value::Array(items), _) => items.extend(items.clone()),
            (4 | 5, Value::Object(map), _) => map.retain(|_, _| rng.u8(..3) > 0),
            (_, Value::Array(items), donor) => items.push(donor),
            (_, Value::Object(map), Value::Object(donor)) => map.extend(donor),
            (_, value, donor) => *value = donor,
        }
    }
}

fn size(value: &Value) -> usize {
    1 + match value {
        Value::Array(items) => items.iter().map(size).sum(),
        Value::Object(map) => map.values().map(size).sum(),
        _ => 0,
    }
}
