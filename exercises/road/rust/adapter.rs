//! Maps the grader's calls to the student's code. It judges nothing.

use super::api::{Character, Constructor, Named, Prize, StorePrize, Student, UpdateValues};
use super::grader_driver::{self, Call};

pub fn serve() {
    grader_driver::serve(&mut |call| match call.name() {
        "get_name" => {
            let prize =
                Prize::new(&call.text("name"), &call.text("type"), call.number("value") as i32);
            call.reply("name", &Named::get_name(&prize));
        }
        "store_prize" => store_prize(call),
        "new_character" => report(call, &<Character as Constructor>::new(&call.text("name"))),
        _ => update_values(call),
    });
}

/// `others` names the prizes that are in the array already.
fn store_prize(call: &mut Call) {
    let mut all_prizes: [Option<Prize>; 10] = Default::default();
    for (slot, name) in all_prizes.iter_mut().zip(call.texts("others")) {
        *slot = Some(Prize::new(&name, "other", 0));
    }
    <Student as StorePrize>::store_prize(&mut all_prizes);
    for (index, prize) in all_prizes.iter().enumerate() {
        if let Some(prize) = prize {
            call.reply_row("prizes", &[&index, &prize.name, &prize.prize_type, &prize.value]);
        }
    }
}

/// The character is built here, so that this needs no constructor of the student's.
fn update_values(call: &mut Call) {
    let mut character = Character {
        name: call.text("name"),
        money: call.number("money") as i32,
        experience: call.number("experience") as i32,
        road_position: call.number("position") as usize,
    };
    report(call, &character);
    for (prize_type, value) in call.texts("types").iter().zip(call.numbers("values")) {
        UpdateValues::update_values(&mut character, prize_type, value as i32);
        report(call, &character);
    }
}

fn report(call: &mut Call, character: &Character) {
    let Character { name, money, experience, road_position } = character;
    call.reply_row("characters", &[name, money, experience, road_position]);
}
