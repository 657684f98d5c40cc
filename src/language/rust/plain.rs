//! Plain data to and from a student's own types, for generated adapters. It is part of the library
//! that students' code links with, and not of the grader.

use std::any::{Any, type_name};
use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::fmt::Debug;
use std::hash::Hash;
use std::panic::{self, AssertUnwindSafe};

use num_bigint::{BigInt, BigUint};
pub use serde_json::Value as Json;
use serde_json::json;

pub use super::driver::Call;
pub use super::whole_program::{printed, run};

pub trait Argument {
    fn from_grader(value: &Json) -> Self;
}

pub trait Returned {
    fn to_grader(&self) -> Json;
}

/// What a constructor gives: the object, or a `Result` of it.
pub trait Made<T> {
    fn or_error(self) -> Result<T, Json>;
}

#[derive(Default)]
pub struct Object {
    /// The object that was made last, and the one before it.
    held: [Option<Box<dyn Any>>; 2],
    is_on_earlier: bool,
}

thread_local! {
    /// The argument that the call has changed, if it was watched.
    static CHANGED: Cell<Option<Json>> = const { Cell::new(None) };
}

pub type Answerer = fn(&mut Call, &mut Object);

/// Has the driver answer the calls of declared checks with these functions.
pub fn declare(functions: &'static [(&str, Answerer)]) {
    let mut object = Object::default();
    super::DECLARED.set(Some(Box::new(move |call| {
        if let Some((_, answer)) = functions.iter().find(|(name, _)| call.input["name"] == *name) {
            if call.input["kind"] == "constructor" {
                object.held = [None, object.held[0].take()];
            }
            object.is_on_earlier = call.input["is_on_earlier"] == true;
            answer(call, &mut object);
        }
    })));
}

pub fn argument<T: Argument>(call: &Call, index: usize) -> T {
    T::from_grader(&call.input["arguments"][index])
}

pub fn field<T: Argument>(record: &Json, index: usize) -> T {
    T::from_grader(&record["record"][1][index][1])
}

pub fn record(name: &str, fields: &[(&str, &dyn Returned)]) -> Json {
    let fields: Json = fields.iter().map(|(name, to)| json!([name, to.to_grader()])).collect();
    json!({"record": [name, fields]})
}

/// The result of a function that changes `argument` in place, unless it has `returned` an error.
pub fn changed(returned: Json, argument: &dyn Returned) -> Json {
    if returned.get("error").is_some() { returned } else { argument.to_grader() }
}

/// Like [`changed`], for a function whose returned value counts too.
pub fn returned_and_changed(returned: Json, argument: &dyn Returned) -> Json {
    if returned.get("error").is_some() { returned } else { json!({"tuple": [returned, argument.to_grader()]}) }
}

/// Notes whether the argument at `index` is still as it was `before`, and passes on the `result`.
pub fn watched(result: Json, index: usize, before: Json, argument: &dyn Returned) -> Json {
    let after = argument.to_grader();
    if after != before {
        CHANGED.set(Some(json!([[index, after]])));
    }
    result
}

/// Compiles only for a function that returns a `Result`.
pub fn fallible<T, E>(returned: Result<T, E>) -> Result<T, E> {
    returned
}

pub fn answer(call: &mut Call, work: impl FnOnce() -> Json) {
    let mut work = Some(work);
    answer_with(call, &mut || work.take().map_or(Json::Null, |work| work()));
}

fn answer_with(call: &mut Call, work: &mut dyn FnMut() -> Json) {
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    let result = result.unwrap_or_else(|cause| json!({"error": ["panic"], "message": expected_panic(call, cause)}));
    call.reply("result", &result);
    if let Some(changed) = CHANGED.take() {
        call.reply("changed", &changed);
    }
}

/// The message of a panic that the call expects. Any other goes on, and a `todo!` always does.
pub(super) fn expected_panic(call: &Call, cause: Box<dyn Any + Send>) -> String {
    let message = cause.downcast_ref::<&str>().copied();
    let message = message.or(cause.downcast_ref::<String>().map(String::as_str)).unwrap_or_default();
    if call.input["catches"] != true || message.starts_with("not yet impl") {
        panic::resume_unwind(cause);
    }
    message.to_owned()
}

impl Object {
    pub fn hold<T: Any>(&mut self, made: impl Made<T>) -> Json {
        made.or_error().map(|made| self.held[0] = Some(Box::new(made))).err().unwrap_or_default()
    }

    pub fn get<T: Any>(&mut self) -> &mut T {
        self.held[usize::from(self.is_on_earlier)].as_mut().and_then(|held| held.downcast_mut()).expect("the object was not made")
    }
}

impl<T> Made<T> for T {
    fn or_error(self) -> Result<T, Json> {
        Ok(self)
    }
}

impl<T, E: Debug> Made<T> for Result<T, E> {
    fn or_error(self) -> Result<T, Json> {
        self.map_err(|cause| error(&cause))
    }
}

/// An enum's variant is its narrowest kind. A message is no kind, since its words are free.
fn error(cause: &dyn Debug) -> Json {
    let shown = format!("{cause:?}");
    let variant = shown.split(|c: char| !c.is_alphanumeric() && c != '_').next();
    let variant = variant.filter(|name| name.starts_with(char::is_uppercase));
    let message = serde_json::from_str::<String>(&shown).unwrap_or(shown.clone());
    json!({"error": variant.into_iter().chain(["Err"]).collect::<Vec<_>>(), "message": message})
}

/// What is inside a value's tag, if it has one.
fn inner(value: &Json) -> &Json {
    value.as_object().and_then(|tagged| tagged.values().next()).unwrap_or(value)
}

fn items(value: &Json) -> &[Json] {
    inner(value).as_array().unwrap_or_else(|| misfit(value, "a list"))
}

fn digits(value: &Json) -> String {
    match inner(value) {
        Json::String(digits) if value.is_object() => digits.clone(),
        other => other.to_string(),
    }
}

fn misfit(value: &Json, wanted: &str) -> ! {
    panic!("it is handed {}, which does not fit in {wanted}", digits(value))
}

fn tagged(tag: &str, content: Json) -> Json {
    json!({tag: content})
}

macro_rules! numbers {
    ($tag:literal: $($kind:ty),*) => {$(
        impl Argument for $kind {
            fn from_grader(value: &Json) -> Self {
                digits(value).parse().unwrap_or_else(|_| misfit(value, type_name::<Self>()))
            }
        }

        impl Returned for $kind {
            fn to_grader(&self) -> Json {
                let digits = self.to_string();
                let whole = digits.parse::<i64>().ok().filter(|_| $tag == "int");
                whole.map_or_else(|| tagged($tag, digits.into()), Json::from)
            }
        }
    )*};
}
numbers!("int": i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize, BigInt, BigUint);
numbers!("float": f32, f64);

macro_rules! simple {
    ($($kind:ty),*) => {$(
        impl Argument for $kind {
            fn from_grader(value: &Json) -> Self {
                serde_json::from_value(value.clone()).unwrap_or_else(|_| misfit(value, stringify!($kind)))
            }
        }

        impl Returned for $kind {
            fn to_grader(&self) -> Json {
                json!(self)
            }
        }
    )*};
}
simple!(bool, char, String, ());

macro_rules! collections {
    ($($kind:ident [$($bound:tt)*] $wrap:expr),*) => {$(
        impl<T: Argument $($bound)*> Argument for $kind<T> {
            fn from_grader(value: &Json) -> Self {
                items(value).iter().map(T::from_grader).collect()
            }
        }

        impl<T: Returned> Returned for $kind<T> {
            fn to_grader(&self) -> Json {
                $wrap(self.iter().map(T::to_grader).collect())
            }
        }
    )*};
}
collections!(
    Vec [] Json::Array,
    VecDeque [] Json::Array,
    HashSet [+ Eq + Hash] |items| tagged("set", items),
    BTreeSet [+ Ord] |items| tagged("set", items)
);

macro_rules! maps {
    ($($kind:ident [$($bound:tt)*]),*) => {$(
        impl<K: Argument $($bound)*, V: Argument> Argument for $kind<K, V> {
            fn from_grader(value: &Json) -> Self {
                items(value).iter().map(<(K, V)>::from_grader).collect()
            }
        }

        impl<K: Returned, V: Returned> Returned for $kind<K, V> {
            fn to_grader(&self) -> Json {
                let entry = |(key, to): (&K, &V)| Json::Array(vec![key.to_grader(), to.to_grader()]);
                tagged("map", self.iter().map(entry).collect())
            }
        }
    )*};
}
maps!(HashMap [+ Eq + Hash], BTreeMap [+ Ord]);

macro_rules! tuples {
    ($(($($part:ident $index:tt),*))*) => {$(
        impl<$($part: Argument),*> Argument for ($($part,)*) {
            fn from_grader(value: &Json) -> Self {
                ($($part::from_grader(&inner(value)[$index]),)*)
            }
        }

        impl<$($part: Returned),*> Returned for ($($part,)*) {
            fn to_grader(&self) -> Json {
                tagged("tuple", Json::Array(vec![$(self.$index.to_grader()),*]))
            }
        }
    )*};
}
tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

// What is lent is leaked. A process has few enough calls for that not to matter.

impl<T: Argument> Argument for &T {
    fn from_grader(value: &Json) -> Self {
        Box::leak(Box::new(T::from_grader(value)))
    }
}

impl<T: Argument> Argument for &mut T {
    fn from_grader(value: &Json) -> Self {
        Box::leak(Box::new(T::from_grader(value)))
    }
}

impl<T: Argument> Argument for &[T] {
    fn from_grader(value: &Json) -> Self {
        Vec::from_grader(value).leak()
    }
}

impl<T: Argument> Argument for &mut [T] {
    fn from_grader(value: &Json) -> Self {
        Vec::from_grader(value).leak()
    }
}

impl Argument for &str {
    fn from_grader(value: &Json) -> Self {
        String::from_grader(value).leak()
    }
}

impl<T: Argument, const N: usize> Argument for [T; N] {
    fn from_grader(value: &Json) -> Self {
        Vec::from_grader(value).try_into().unwrap_or_else(|_| misfit(value, type_name::<Self>()))
    }
}

impl<T: Argument> Argument for Option<T> {
    fn from_grader(value: &Json) -> Self {
        (!value.is_null()).then(|| T::from_grader(value))
    }
}

impl Returned for str {
    fn to_grader(&self) -> Json {
        self.into()
    }
}

impl<T: Returned> Returned for [T] {
    fn to_grader(&self) -> Json {
        self.iter().map(T::to_grader).collect()
    }
}

impl<T: Returned, const N: usize> Returned for [T; N] {
    fn to_grader(&self) -> Json {
        self[..].to_grader()
    }
}

macro_rules! pointers {
    ($($kind:ty),*) => {$(
        impl<T: Returned + ?Sized> Returned for $kind {
            fn to_grader(&self) -> Json {
                T::to_grader(self)
            }
        }
    )*};
}
pointers!(&T, &mut T, Box<T>, std::rc::Rc<T>, std::sync::Arc<T>);

impl<T: Returned + ToOwned + ?Sized> Returned for std::borrow::Cow<'_, T> {
    fn to_grader(&self) -> Json {
        T::to_grader(self)
    }
}

impl<T: Returned> Returned for Option<T> {
    fn to_grader(&self) -> Json {
        self.as_ref().map_or(Json::Null, T::to_grader)
    }
}

impl<T: Returned, E: Debug> Returned for Result<T, E> {
    fn to_grader(&self) -> Json {
        self.as_ref().map_or_else(|cause| error(cause), T::to_grader)
    }
}
