//! Running the listing of a written question, as the whole program of an exercise of its own.

use super::wire::{self, CallOptions};
use crate::base::files::Files;
use crate::base::notation::{Interface, Outcome, Step, Value};
use crate::base::protocol::Halt;
use crate::language::{self, CacheFolder, Job, Profile};
use crate::marking::runner::Conversation;
use crate::marking::written::{ListingRunner, Printed};
use crate::model::exercise::{Exercise, Listing};

pub struct Listings;

impl ListingRunner for Listings {
    fn run(&self, exercise: &Exercise, listing: &Listing, code: &str) -> Result<Printed, Halt> {
        let language =
            language::by_id(listing.language.get_ref()).expect("it was found on loading");
        let stem = if language.descriptor().has_file_per_class { "Main" } else { "main" };
        let name = format!("{stem}{}", language.ending());
        let own = whole_program(
            exercise,
            Files::from_iter([(format!("{}/stub/{name}", language.id()), code)]),
        );
        let unbuilt = |error| Halt::in_building("the listing", error);
        let cache = CacheFolder::throwaway().map_err(unbuilt)?;
        let job = Job { profile: Profile::Strict, cache: &cache };
        let program =
            language::build_as(language, &own, &Files::from_iter([(name, code)]).into(), job)
                .map_err(unbuilt)?;
        if let Some(error) = program.diagnostics.first() {
            return Err(Halt::NotBuilt { error: error.headline() });
        }

        let mut conversation = Conversation::new(&program, own.manifest.limits);
        let main = own.interface.program().expect("it has been declared");
        let nothing = [String::new()];
        let inputs = if listing.inputs.is_empty() { &nothing[..] } else { &listing.inputs };
        let mut outputs = Vec::new();
        for seed in 1..=listing.trials.map_or(1, |own| own.get().into()) {
            for input in inputs {
                let step = Step::new(main.clone(), vec![Value::Text(input.clone())]);
                let answer = wire::call(
                    &mut conversation,
                    &step,
                    CallOptions { seed, ..CallOptions::default() },
                )?;
                let Outcome::Value(output) = answer.outcome else { return Err(Halt::Garbled) };
                outputs.push(output.bare());
            }
        }
        Ok(Printed { outputs, doubt: conversation.take_doubt().map(|doubt| doubt.why) })
    }
}

/// An exercise with the limits and the libraries of `exercise`, whose starter is `files`.
fn whole_program(exercise: &Exercise, files: Files) -> Exercise {
    let mut interface = Interface::default();
    interface.declare("main").expect("that is a signature");
    let mut manifest = exercise.manifest.clone();
    (manifest.module, manifest.must_compile) = (None, false);
    manifest.parts.clear();
    manifest.signs.clear();
    manifest.bindings.values_mut().for_each(|binding| binding.names.clear());
    let mut own = Exercise { manifest, files, interface, bundled: exercise.bundled, path: None };
    super::bind(&mut own);
    own
}
