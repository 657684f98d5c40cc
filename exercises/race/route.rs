//! `POST /sort?algorithm=NAME`: a JSON array of integers, sorted by the reference.

use std::collections::HashMap;
use std::num::NonZeroU32;

use serde_json::json;

use super::racers::SORTS;
use super::sorting::Sorting;
use crate::base::error::{Error, Result};
use crate::marking::module::Route;
use crate::marking::runner::{Case, Conversation, reference};
use crate::model::exercise::Limits;

/// A body of 64 KiB holds at most 32,767 numbers, which even bubble sort finishes in time.
pub const SORT: Route = Route { path: "/sort", largest_body: 64 << 10, answer };
const CALL_MS: NonZeroU32 = NonZeroU32::new(20_000).unwrap();

fn answer(query: &HashMap<String, String>, body: &[u8]) -> Result<String> {
    let name = query.get("algorithm").ok_or(Error::input(
        "No sorting algorithm was named. Add ?algorithm= and bubble, insertion, selection or merge.",
    ))?;
    let racer = SORTS.into_iter().find(|racer| racer.name.eq_ignore_ascii_case(name));
    let racer = racer.ok_or_else(|| Error::input(format!("Invalid sorting algorithm: {name}")))?;
    let items = serde_json::from_str(&crate::base::files::decode(body)).map_err(|cause| {
        Error::input(format!(
            "The body must be a JSON array of 64-bit integers, such as [3, 1, 2]: {cause}."
        ))
    })?;
    let exercise = super::FILES.open(&[super::FILES])?;
    let (program, limits) =
        (reference::to_play(&exercise)?, Limits { call_ms: CALL_MS, ..exercise.manifest.limits });
    let sorted = Sorting { racer, items }.run(&mut Conversation::new(&program, limits));
    let sorted = sorted.map_err(|halt| Error::Machine(halt.summary(racer.method)))?;
    Ok(json!(sorted).to_string())
}
