//! The road in a browser.

use maud::{Markup, html};

use super::character::Character;
use super::spaces::{Road, SPACES};
use crate::marking::play::button;

pub fn draw(road: &Road, character: &Character) -> Markup {
    let position = (character.position as usize).min(SPACES);
    let walker = html! { span.walker role="img" aria-label={ (character.name) " is here" } { (character.name.chars().next().unwrap_or('?')) } };
    html! {
        div.figures {
            p { b { (character.name) } span.faint { "at position " (character.position) } }
            p { b #money { (character.money) } span.faint { "$ money" } }
            p { b #experience { (character.experience) } span.faint { "★ experience" } }
        }
        ol.road start="0" {
            @for space in 0..SPACES {
                @let prize = road.prize_at(space);
                li.walked[space < position] data-prize=[prize.map(|prize| &prize.kind)] {
                    small { (space) }
                    @if let Some(prize) = prize {
                        b { (if prize.kind == "money" { "$" } else { "★" }) (prize.value) }
                        span { (prize.name) }
                    }
                    @if space == position { (walker) }
                }
            }
            li.end { "The end of the road" @if position == SPACES { (walker) } }
        }
        p.buttons {
            @if position < SPACES {
                (button("Roll", "roll", true)) (button("Walk to the end", "play", false))
            }
            (button("Walk again", "new", position == SPACES))
        }
    }
}
