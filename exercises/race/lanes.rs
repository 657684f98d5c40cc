//! Drawing the track.

use super::heat::Lane;
use super::racers::{Mode, Racer};
use crate::base::text::{Tag, Text};

const TRACK: usize = 24;

/// The lanes when the leader has gone `progress` of the way, from 0 to 1. At 1, and before a
/// race, each lane ends with its figures.
pub fn draw(mode: Mode, pick: Racer, lanes: &[Lane], progress: f64) -> Text {
    let mut text = Text::default();
    for ((racer, lane), share) in mode.racers().into_iter().zip(lanes).zip(shares(lanes)) {
        let run = (progress * share * TRACK as f64) as usize;
        let name = match racer == pick {
            true => Tag::Strong.of(format!("> {:<10}", racer.name)),
            false => format!("  {:<10}", racer.name).into(),
        };
        let track =
            Tag::Faint.of("·".repeat(run)) + Tag::Blue.of(racer.avatar) + " ".repeat(TRACK - run);
        let is_moving = progress < 1.0 && lane.cost().is_some();
        text.line(
            name + "|"
                + track
                + "| "
                + if is_moving { Text::default() } else { figures(lane, mode) },
        );
    }
    text
}

/// How far along each lane's racer is when the leader finishes, from 0 to 1.
pub fn shares(lanes: &[Lane]) -> Vec<f64> {
    let typical = |lane: &Lane| lane.cost().map(|(_, typical)| typical.max(1.0));
    let lowest = lanes.iter().filter_map(typical).fold(f64::MAX, f64::min);
    lanes.iter().map(|lane| typical(lane).map_or(0.0, |cost| lowest / cost)).collect()
}

pub fn figures(lane: &Lane, mode: Mode) -> Text {
    let unit = if mode == Mode::Sorting { "comparisons" } else { "operations" };
    match lane {
        Lane::Waiting => Text::default(),
        Lane::Running => Tag::Faint.of("warming up…"),
        Lane::DidNotFinish => Tag::Caution.of("did not finish"),
        Lane::Unwritten => Tag::Caution.of("not written yet"),
        Lane::Disqualified(why) => Tag::Bad.of(format!("disqualified: {why}")),
        Lane::Finished { operations, nanoseconds } => {
            let time = nanoseconds
                .get(nanoseconds.len() / 2)
                .map(|time| format!("{:>8} ", duration(*time)));
            let count = operations.map_or("very many".into(), with_commas);
            format!("{}{count:>11} {unit}", time.unwrap_or_default()).into()
        }
    }
}

fn duration(nanoseconds: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (size, unit) =
        units.into_iter().find(|(size, _)| nanoseconds >= 0.9995 * size).unwrap_or((1.0, "ns"));
    let amount = nanoseconds / size;
    format!("{amount:.*} {unit}", usize::from(amount < 100.0))
}

fn with_commas(number: u64) -> String {
    match number {
        0..1_000 => number.to_string(),
        _ => format!("{},{:03}", with_commas(number / 1_000), number % 1_000),
    }
}
