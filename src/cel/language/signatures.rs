//! The signatures of CEL's functions in Kubernetes, and the fields of its built-in variables.
//!
//! A signature is its parameters, `>`, and its result; `|` parts overloads. `list`, `optional` and
//! `map` come before their parts. `A` and `B` stand for any type, `N` for a number, and `C` for
//! what can be ordered. A name that starts with a dot is called on its first parameter.

use std::str::SplitAsciiWhitespace;

use super::dialect::Library::{
    self, Base, CheckErrors, Formats, ListAttributes, Lists, MixedComparisons, Networks,
    OptionalLists, OptionalsAndQuantities, Patches, Selectors, Semver, SemverNormalizing,
    SetsAndFormatting, TwoVariables,
};
use super::types::Type;

const ARITHMETIC: &str = "int int > int | uint uint > uint | double double > double";
const SIZE: &str = "string > int | bytes > int | list A > int | map A B > int";
const CALENDAR: &str = "timestamp > int | timestamp string > int";

/// Names, parted by spaces, that share their signatures.
const FUNCTIONS: &[(Library, &str, &str)] = &[
    (Base, "_?_:_", "bool A A > A"),
    (Base, "_&&_ _||_", "bool bool > bool"),
    (Base, "!_ @not_strictly_false", "bool > bool"),
    (Base, "_==_ _!=_", "A A > bool"),
    (Base, "_<_ _<=_ _>_ _>=_", "C C > bool"),
    (
        MixedComparisons,
        "_<_ _<=_ _>_ _>=_",
        "int uint > bool | int double > bool | uint int > bool | uint double > bool | double int > bool | double uint > bool",
    ),
    (Base, "_+_ _-_ _*_ _/_", ARITHMETIC),
    (
        Base,
        "_+_",
        "string string > string | bytes bytes > bytes | list A list A > list A | duration timestamp > timestamp",
    ),
    (Base, "_+_ _-_", "duration duration > duration | timestamp duration > timestamp"),
    (Base, "_-_", "timestamp timestamp > duration"),
    (Base, "_%_", "int int > int | uint uint > uint"),
    (Base, "-_", "int > int | double > double"),
    (Base, "_[_]", "list A int > A | map A B A > B"),
    (OptionalsAndQuantities, "_[?_]", "list A int > optional A | map A B A > optional B"),
    (Base, "_[_] _[?_]", "optional list A int > optional A | optional map A B A > optional B"),
    (Base, "@in", "A list A > bool | A map A B > bool"),
    (Base, "size .size", SIZE),
    (Base, "type", "A > type"),
    (Base, "dyn", "A > dyn"),
    (Base, "bool", "bool > bool | string > bool"),
    (Base, "bytes", "bytes > bytes | string > bytes"),
    (Base, "double", "N > double | string > double"),
    (Base, "int", "N > int | string > int | duration > int | timestamp > int"),
    (Base, "uint", "N > uint | string > uint"),
    (Base, "string", "C > string | IP > string | CIDR > string"),
    (Base, "duration", "duration > duration | int > duration | string > duration"),
    (Base, "timestamp", "timestamp > timestamp | int > timestamp | string > timestamp"),
    (Base, ".contains .startsWith .endsWith matches .matches", "string string > bool"),
    (
        Base,
        ".getFullYear .getMonth .getDayOfYear .getDayOfMonth .getDate .getDayOfWeek .getHours .getMinutes .getSeconds .getMilliseconds",
        CALENDAR,
    ),
    (Base, ".getHours .getMinutes .getSeconds .getMilliseconds", "duration > int"),
    (OptionalsAndQuantities, "optional.of optional.ofNonZeroValue", "A > optional A"),
    (OptionalsAndQuantities, "optional.none", "> optional A"),
    (OptionalsAndQuantities, ".value", "optional A > A"),
    (OptionalsAndQuantities, ".hasValue", "optional A > bool"),
    (OptionalsAndQuantities, ".or", "optional A optional A > optional A"),
    (OptionalsAndQuantities, ".orValue", "optional A A > A"),
    (OptionalLists, ".first .last", "list A > optional A"),
    (OptionalLists, "optional.unwrap .unwrapOpt", "list optional A > list A"),
    (Base, ".charAt .substring", "string int > string"),
    (Base, ".substring", "string int int > string"),
    (
        Base,
        ".indexOf .lastIndexOf",
        "string string > int | string string int > int | list A A > int",
    ),
    (Base, ".lowerAscii .upperAscii .trim", "string > string"),
    (Base, ".replace", "string string string > string | string string string int > string"),
    (Base, ".split .findAll", "string string > list string | string string int > list string"),
    (Base, ".find", "string string > string"),
    (Base, ".join", "list string > string | list string string > string"),
    (SetsAndFormatting, ".format", "string list dyn > string"),
    (SetsAndFormatting, "strings.quote", "string > string"),
    (SetsAndFormatting, "sets.contains sets.equivalent sets.intersects", "list A list A > bool"),
    (Base, ".isSorted", "list C > bool"),
    (Base, ".min .max", "list C > C"),
    (Base, ".sum", "list N > N | list duration > duration"),
    (Lists, ".slice", "list A int int > list A"),
    (Lists, ".flatten", "list list A > list A | list dyn int > list dyn"),
    (Lists, ".sort", "list C > list C"),
    (Lists, ".@sortByAssociatedKeys", "list A list C > list A"),
    (Lists, ".distinct .reverse", "list A > list A"),
    (Lists, "lists.range", "int > list int"),
    (TwoVariables, "@keys", "list A > list int | map A B > list A"),
    (TwoVariables, "@merge", "list map A B > map A B"),
    (Base, "isURL", "string > bool"),
    (OptionalsAndQuantities, "isQuantity", "string > bool"),
    (Base, "url", "string > URL"),
    (Base, ".getScheme .getHost .getHostname .getPort .getEscapedPath", "URL > string"),
    (Base, ".getQuery", "URL > map string list string"),
    (OptionalsAndQuantities, "quantity", "string > Quantity"),
    (OptionalsAndQuantities, "sign .asInteger", "Quantity > int"),
    (OptionalsAndQuantities, ".isInteger", "Quantity > bool"),
    (OptionalsAndQuantities, ".asApproximateFloat", "Quantity > double"),
    (OptionalsAndQuantities, ".add .sub", "Quantity Quantity > Quantity | Quantity int > Quantity"),
    (Base, ".isGreaterThan .isLessThan", "Quantity Quantity > bool | Semver Semver > bool"),
    (Base, ".compareTo", "Quantity Quantity > int | Semver Semver > int"),
    (Networks, "isIP isCIDR ip.isCanonical", "string > bool"),
    (Networks, "ip", "string > IP"),
    (Networks, ".family", "IP > int"),
    (
        Networks,
        ".isUnspecified .isLoopback .isLinkLocalMulticast .isLinkLocalUnicast .isGlobalUnicast",
        "IP > bool",
    ),
    (Networks, "cidr", "string > CIDR"),
    (Networks, ".containsIP", "CIDR string > bool | CIDR IP > bool"),
    (Networks, ".containsCIDR", "CIDR string > bool | CIDR CIDR > bool"),
    (Networks, ".ip", "CIDR > IP"),
    (Networks, ".masked", "CIDR > CIDR"),
    (Networks, ".prefixLength", "CIDR > int"),
    (Formats, "format.named", "string > optional Format"),
    (
        Formats,
        "format.dns1123Label format.dns1123Subdomain format.dns1035Label format.qualifiedName format.dns1123LabelPrefix format.dns1123SubdomainPrefix format.dns1035LabelPrefix format.labelValue format.uri format.uuid format.byte format.date format.datetime",
        "> Format",
    ),
    (Formats, ".validate", "Format string > optional list string"),
    (Semver, "semver", "string > Semver"),
    (Semver, "isSemver", "string > bool"),
    (Semver, ".major .minor .patch", "Semver > int"),
    (SemverNormalizing, "semver", "string bool > Semver"),
    (SemverNormalizing, "isSemver", "string bool > bool"),
    (Base, ".path", "Authorizer string > PathCheck"),
    (Base, ".group", "Authorizer string > GroupCheck"),
    (Base, ".serviceAccount", "Authorizer string string > Authorizer"),
    (Base, ".resource", "GroupCheck string > ResourceCheck"),
    (Base, ".subresource .namespace .name", "ResourceCheck string > ResourceCheck"),
    (Selectors, ".fieldSelector .labelSelector", "ResourceCheck string > ResourceCheck"),
    (Base, ".check", "PathCheck string > Decision | ResourceCheck string > Decision"),
    (Base, ".allowed", "Decision > bool"),
    (Base, ".reason", "Decision > string"),
    (CheckErrors, ".errored", "Decision > bool"),
    (CheckErrors, ".error", "Decision > string"),
    (Patches, "jsonpatch.escapeKey", "string > string"),
    (ListAttributes, ".includes", "dyn dyn > bool"),
];

/// The owner, names that share a type, and that type.
const FIELDS: &[(&str, &str, &str)] = &[
    ("Request", "kind requestKind", "GroupVersionKind"),
    ("Request", "resource requestResource", "GroupVersionResource"),
    ("Request", "subResource requestSubResource name namespace operation", "string"),
    ("Request", "userInfo", "UserInfo"),
    ("Request", "dryRun", "bool"),
    ("Request", "options", "dyn"),
    ("GroupVersionKind", "group version kind", "string"),
    ("GroupVersionResource", "group version resource", "string"),
    ("UserInfo", "username uid", "string"),
    ("UserInfo", "groups", "list string"),
    ("UserInfo", "extra", "map string list string"),
    ("Namespace", "metadata", "NamespaceMetadata"),
    ("Namespace", "spec", "NamespaceSpec"),
    ("Namespace", "status", "NamespaceStatus"),
    ("NamespaceMetadata", "name generateName namespace UID resourceVersion", "string"),
    ("NamespaceMetadata", "labels annotations", "map string string"),
    ("NamespaceMetadata", "creationTimestamp deletionTimestamp", "timestamp"),
    ("NamespaceMetadata", "deletionGracePeriodSeconds generation", "int"),
    ("NamespaceMetadata", "finalizers", "list string"),
    ("NamespaceSpec", "finalizers", "list string"),
    ("NamespaceStatus", "conditions", "list NamespaceCondition"),
    ("NamespaceStatus", "phase", "string"),
    ("NamespaceCondition", "status type message reason", "string"),
    ("NamespaceCondition", "lastTransitionTime", "timestamp"),
    ("Device", "driver", "string"),
    ("Device", "attributes", "map string map string any"),
    ("Device", "capacity", "map string map string Quantity"),
    ("Device", "allowMultipleAllocations", "bool"),
    ("JSONPatch", "op path from", "string"),
    ("JSONPatch", "value", "dyn"),
];

pub(super) fn function_names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().flat_map(|(_, names, _)| names.split(' '))
}

pub(super) fn overloads(name: &str) -> impl Iterator<Item = (Library, &'static str)> {
    let rows = FUNCTIONS.iter().filter(move |(_, names, _)| {
        names.contains(name) && names.split(' ').any(|known| known == name)
    });
    rows.flat_map(|(library, _, signatures)| {
        signatures.split('|').map(|signature| (*library, signature))
    })
}

pub(super) fn fields<'s>(owner: &str) -> impl Iterator<Item = (&'static str, Type<'s>)> {
    FIELDS.iter().filter(move |(name, ..)| *name == owner).flat_map(|(_, names, spelling)| {
        let own = Bindings::default().read(&mut spelling.split_ascii_whitespace());
        names.split(' ').map(move |name| (name, own.clone()))
    })
}

/// The result for each way in which `arguments` fit the signature.
pub(super) fn results<'s>(signature: &'static str, arguments: &[Type<'s>]) -> Vec<Type<'s>> {
    const ORDERED: [&str; 8] =
        ["int", "uint", "double", "bool", "string", "bytes", "duration", "timestamp"];
    let has = |letter| signature.split(' ').any(|word| word == letter);
    let count = if has("C") {
        ORDERED.len()
    } else if has("N") {
        3
    } else {
        1
    };
    let attempt = |choice| {
        let mut bindings = Bindings { choice, ..Bindings::default() };
        let (parameters, result) = signature.split_once('>')?;
        let mut words = parameters.split_ascii_whitespace();
        for argument in arguments {
            bindings.fit(&mut words, argument)?;
        }
        words.next().is_none().then(|| bindings.read(&mut result.split_ascii_whitespace()))
    };
    ORDERED.into_iter().take(count).filter_map(attempt).collect()
}

type Words = SplitAsciiWhitespace<'static>;

/// What the letters of a signature stand for in one call.
#[derive(Default)]
struct Bindings<'s> {
    a: Option<Type<'s>>,
    b: Option<Type<'s>>,
    choice: &'static str,
}

impl<'s> Bindings<'s> {
    /// Takes one parameter from `words`. None if `given` does not fit it.
    fn fit(&mut self, words: &mut Words, given: &Type<'s>) -> Option<()> {
        let first = words.clone().next()?;
        if let Some(slot) = match first {
            "A" => Some(&mut self.a),
            "B" => Some(&mut self.b),
            _ => None,
        } {
            words.next();
            *slot = Some(slot.as_ref().unwrap_or(&Type::Open).join(given)?);
            return Some(());
        }
        let wanted = self.read(&mut words.clone());
        if wanted.parts().is_empty() || !wanted.is_like(given) {
            // A dynamic argument leaves the letters within the parameter free.
            return self.read(words).join(given).map(drop);
        }
        words.next();
        given.parts().into_iter().try_for_each(|part| self.fit(words, part))
    }

    fn read(&self, words: &mut Words) -> Type<'s> {
        let word = words.next().unwrap_or_default();
        match if matches!(word, "C" | "N") { self.choice } else { word } {
            "A" => self.a.clone().unwrap_or(Type::Open),
            "B" => self.b.clone().unwrap_or(Type::Open),
            "list" => Type::list(self.read(words)),
            "optional" => Type::optional(self.read(words)),
            "map" => Type::map(self.read(words), self.read(words)),
            "any" => Type::Any,
            "bool" => Type::Bool,
            "bytes" => Type::Bytes,
            "double" => Type::Double,
            "dyn" => Type::Dyn,
            "int" => Type::Int,
            "string" => Type::String,
            "type" => Type::Meta,
            "uint" => Type::Uint,
            name => Type::Named(name),
        }
    }
}
