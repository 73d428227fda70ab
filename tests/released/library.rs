//! Every public item of the library. A break shows as an error in compiling this file.

use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::net::IpAddr;
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};

use kubeverdict::rehearse::eviction::{self, Answer, Eviction, Review, Status};
use kubeverdict::rehearse::kubelet::{self, Endpoint, Preferences};
use kubeverdict::rehearse::mirroring::{self, Change, Mirror, Slice, Verb};
use kubeverdict::rehearse::node_ranges::{Assignment, ClusterCidr, NodeRanges};
use kubeverdict::rehearse::scheduling::{self, Fit, Placement, Refusal};
use kubeverdict::rehearse::services::{Allocation, Allocator};
use kubeverdict::rehearse::{Action, Failure, Inventory, Plan, Rehearsal, Step, Stored};
use kubeverdict::{
    Error, Finding, IpFamily, Object, Reason, Report, Request, Settings, admit,
    validate_service_ip_family,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Each function coerces to a pointer of its signature.
macro_rules! functions {
    ($($function:expr => $signature:ty;)+) => {
        $(#[allow(clippy::type_complexity)] const _: $signature = $function;)+
    };
}

functions! {
    admit => fn(&Settings, Request) -> Report;
    validate_service_ip_family => fn(&Object, Option<&Object>, &[IpFamily], &Settings) -> Vec<Finding>;
    Settings::from_json => fn(&str) -> Result<Settings, Error>;
    Object::from_json => fn(&str) -> Result<Object, Error>;
    Object::from_manifest => fn(&str) -> Result<Vec<Object>, Error>;
    Object::api_version => fn(&Object) -> &str;
    Object::kind => fn(&Object) -> &str;
    Object::name => fn(&Object) -> &str;
    Object::namespace => fn(&Object) -> &str;
    Request::create => fn(Object) -> Request;
    Request::update => fn(Object, Object) -> Request;
    Request::on_subresource => fn(Request, &str) -> Request;
    Request::from_json => fn(&str) -> Result<Request, Error>;
    Finding::span => fn(&Finding) -> Option<Range<usize>>;

    Stored::new => fn(&Settings, Object) -> Result<Stored, Error>;
    Rehearsal::new => fn(&Settings, Plan) -> Rehearsal;
    Rehearsal::observe => fn(&mut Rehearsal, Object) -> Result<(), Error>;
    Rehearsal::play => fn(Rehearsal) -> Vec<Step>;
    Inventory::new => fn(&Settings) -> Inventory;
    Inventory::observe => fn(&mut Inventory, &Stored);
    Inventory::delete_node => fn(&mut Inventory, &str) -> usize;
    eviction::drain => fn(&mut Inventory, &str) -> Option<Vec<Eviction>>;
    eviction::review => fn(&Inventory, &str, &str) -> Option<Review>;
    Answer::blocks => fn(&Answer) -> bool;
    kubelet::endpoint => fn(&Stored, &Preferences) -> Result<Endpoint, Failure>;
    mirroring::plan => fn(Option<&Stored>, Option<&Stored>, Vec<Slice>) -> Mirror;
    |mirror, send| mirror.write::<u8>(send)
        => fn(&mut Mirror, &mut dyn FnMut(&Change) -> Result<(), u8>) -> Result<(), u8>;
    Slice::read => fn(&Stored) -> Option<Slice>;
    Slice::name => fn(&Slice) -> &str;
    ClusterCidr::new => fn(&str, Option<u8>, Option<u8>) -> Result<ClusterCidr, Error>;
    NodeRanges::new => fn(&Settings, Option<&ClusterCidr>) -> NodeRanges;
    NodeRanges::observe => fn(&mut NodeRanges, &Stored);
    NodeRanges::assign => fn(&mut NodeRanges, &mut Stored) -> Result<Assignment, Failure>;
    NodeRanges::delete_node => fn(&mut NodeRanges, &str) -> Vec<String>;
    NodeRanges::delete_range => fn(&mut NodeRanges, &str) -> Vec<String>;
    scheduling::place => fn(&mut Inventory, &Stored, Option<&Stored>) -> Option<Placement>;
    Allocator::new => fn(&Settings) -> Allocator;
    Allocator::observe => fn(&mut Allocator, &Stored);
    Allocator::allocate => fn(&mut Allocator, &mut Stored) -> Result<Allocation, Failure>;
    Allocator::release => fn(&mut Allocator, &str, &str);
}

/// Each field can be written, with a value of its type.
macro_rules! fields {
    ($($owner:ty { $($field:ident: $type:ty),+ $(,)? })+) => {
        $($(const _: fn(&mut $owner, $type) = |owner, value| owner.$field = value;)+)+
    };
}

fields! {
    Report {
        allowed: bool, checked: bool, errors: Vec<Finding>, warnings: Vec<Finding>,
        dropped: Vec<Finding>, advice: Vec<Finding>, omitted: usize, approximate: bool,
    }
    Finding {
        field: String, reason: Option<Reason>, gate: Option<&'static str>, message: String,
        targets: Vec<String>,
    }
    Plan {
        deletions: Vec<String>, manifests: Vec<Object>, drain: Option<String>,
        namespace: Option<String>, cluster_cidr: Option<ClusterCidr>, kubelet: Preferences,
    }
    Step {
        action: Action, kind: String, namespace: String, name: String, ok: bool,
        errors: Vec<String>, events: Vec<String>, advice: Vec<String>,
        allocation: Option<Allocation>, placement: Option<Placement>, eviction: Option<Answer>,
        budget: Option<Status>, pod_cidrs: Vec<String>, kubelet: Option<Endpoint>,
        mirror: Option<Mirror>,
    }
    Status { expected_pods: i64, current_healthy: i64, desired_healthy: i64, disruptions_allowed: i64 }
    Eviction {
        namespace: String, name: String, answer: Answer,
        replacement: Option<Result<String, Refusal>>, is_lost: bool,
    }
    Answer { code: Option<u16>, budgets: Vec<String>, message: String }
    Review { status: Status, is_worked_out: bool, never_allows: Option<String>, overlap: Option<String> }
    Preferences { address_types: Vec<String>, port: u16 }
    Endpoint { address: String, address_type: String, port: i64 }
    Mirror { skipped: Option<String>, unchanged: Vec<Slice>, changes: Vec<Change>, warnings: Vec<String> }
    Change { verb: Verb, slice: Slice, done: bool }
    Assignment { pod_cidrs: Vec<String>, range: Option<String> }
    Placement {
        wanted: u64, kept: u64, removed: u64, nodes: BTreeMap<String, u64>, preempted: Vec<String>,
        refusal: Option<Refusal>, advice: Vec<String>,
    }
    Refusal { fit: Fit, reasons: Vec<scheduling::Reason>, preemption: Option<String> }
    scheduling::Reason { fit: Fit, filter: &'static str, nodes: usize, message: String }
    Allocation {
        cluster_ips: Vec<String>, node_ports: Vec<Option<u16>>, health_check_node_port: Option<u16>,
        advice: Vec<String>,
    }
}

/// Each type in the brackets has the bounds before them.
macro_rules! traits {
    ($(($($bounds:tt)+) for [$($type:ty),+ $(,)?];)+) => {$(
        const _: () = {
            const fn has<T: $($bounds)+>() {}
            $(has::<$type>();)+
        };
    )+};
}

traits! {
    (Debug) for [Stored];
    (Clone + Debug) for [Object, Request, Eviction, Review, ClusterCidr];
    (Clone + Debug + Default) for [
        Settings, Plan, Preferences, Step, Status, Mirror, Slice, Assignment, Placement, Allocation,
    ];
    (Default) for [Inventory, Action];
    (Clone + Debug + Serialize) for [
        Report, Finding, Reason, Step, Action, Status, Answer, Endpoint, Mirror, Change, Verb, Slice,
        Placement, Fit, Refusal, scheduling::Reason, Allocation,
    ];
    (DeserializeOwned) for [Slice];
    (PartialEq) for [Report, Finding];
    (Eq) for [Status, Endpoint, Assignment];
    (Copy + Debug + Eq) for [IpFamily, Action];
    (Copy + Ord) for [Reason, Verb, Fit];
    (Display) for [Finding, Reason, Action, Endpoint, Verb, Refusal];
    (std::error::Error + Clone + Eq) for [Error, Failure];
    (From<IpAddr>) for [IpFamily];
    (Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static) for [
        Settings, Error, Report, Finding, Reason, IpFamily, Step, Action, Failure, Inventory, Status,
        Eviction, Answer, Review, Preferences, Endpoint, Mirror, Change, Verb, Slice, ClusterCidr,
        NodeRanges, Assignment, Placement, Fit, Refusal, scheduling::Reason, Allocator, Allocation,
    ];
    (Send + Unpin + UnwindSafe + 'static) for [Object, Request, Stored, Plan, Rehearsal];
}

const _: [fn(String) -> Error; 2] = [Error::Settings, Error::Input];

// Users may match this one without a wildcard.
const _: fn(IpFamily) = |family| match family {
    IpFamily::IPv4 | IpFamily::IPv6 => {}
};

/// The variants as JSON spells them, in the order of their discriminants.
macro_rules! spelt {
    ($type:ident: $($variant:ident),+) => {{
        let variants = [$($type::$variant),+];
        assert!(variants.map(|variant| variant as usize).into_iter().eq(0..variants.len()));
        variants.map(|it| serde_json::to_value(it).unwrap().as_str().unwrap().to_owned()).join(" ")
    }};
}

#[test]
fn variants_keep_their_order_and_their_spelling() {
    assert_eq!(
        spelt!(Reason: Invalid, Required, Forbidden, Duplicate, NotFound, NotSupported, TooLong,
            TooMany, TypeInvalid, InternalError, BadRequest, NotServed),
        "FieldValueInvalid FieldValueRequired FieldValueForbidden FieldValueDuplicate \
         FieldValueNotFound FieldValueNotSupported FieldValueTooLong FieldValueTooMany \
         FieldValueTypeInvalid InternalError BadRequest NotFound"
    );
    assert_eq!(
        spelt!(Action: Create, Update, Delete, Cordon, Evict, Mirror, Review),
        "create update delete cordon evict mirror review"
    );
    assert_eq!(spelt!(Verb: Create, Update, Delete), "create update delete");
    assert_eq!(
        spelt!(Fit: Unschedulable, Unresolvable, Refused, Unknown),
        "unschedulable unresolvable refused unknown"
    );
}

#[test]
fn a_finding_prints_as_its_field_reason_and_message() {
    let object = r#"{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "Shop"}}"#;
    let report = admit(&Settings::default(), Request::create(Object::from_json(object).unwrap()));
    let error = &report.errors[0];
    assert_eq!(error.to_string(), format!("metadata.name: Invalid value: {}", error.message));
}
