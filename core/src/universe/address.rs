//! The name of a star, planet or moon: `gSEED:STAR[:PLANET[:MOON]]`.
//!
//! It holds all that its subject is made from, so that it opens with no galaxy or catalogue at hand.

use super::catalogue::Listing;
use super::cells::{Cell, TIER_COUNT};
use super::random::Random;
use crate::{Error, Result};
use std::fmt;
use std::str::FromStr;

/// Which planet of the home star is the earthlike one, and which of its neighbour's has seas.
pub(super) const HOME_PLANET: u8 = 3;
pub(super) const NEIGHBOUR_PLANET: u8 = 2;

const LISTED: char = 'x';

/// Sorts a star before its planets, and a planet before its moons.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address {
    seed: u64,
    pub(super) key: StarKey,
    /// These count outwards from 1, and 0 is none.
    planet: u8,
    moon: u8,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum StarKey {
    Home,
    Neighbour,
    Generated(Cell, u32),
    Listed(Listing),
}

impl Address {
    /// No address is longer, in bytes.
    pub const MAX_LENGTH: usize = 79;

    pub(super) fn of_star(seed: u64, key: StarKey) -> Self {
        Self { seed, key, planet: 0, moon: 0 }
    }

    /// A star like the Sun.
    pub fn home(seed: u64) -> Self {
        Self::of_star(seed, StarKey::Home)
    }

    /// An earthlike planet, whatever the seed.
    pub fn home_planet(seed: u64) -> Self {
        Self::home(seed).child(HOME_PLANET)
    }

    /// A moonlike moon, whatever the seed.
    pub fn home_moon(seed: u64) -> Self {
        Self::home_planet(seed).child(1)
    }

    /// A planet with seas, under 5 light years from home, whatever the seed.
    pub fn neighbour_planet(seed: u64) -> Self {
        Self::of_star(seed, StarKey::Neighbour).child(NEIGHBOUR_PLANET)
    }

    pub fn seed(self) -> u64 {
        self.seed
    }

    pub fn star(self) -> Self {
        Self::of_star(self.seed, self.key)
    }

    /// What it orbits.
    pub fn parent(self) -> Option<Self> {
        match (self.planet, self.moon) {
            (0, _) => None,
            (_, 0) => Some(self.star()),
            _ => Some(Self { moon: 0, ..self }),
        }
    }

    pub(super) fn child(self, number: u8) -> Self {
        if self.planet == 0 { Self { planet: number, ..self } } else { Self { moon: number, ..self } }
    }

    /// Whether a WORLD string sets out to be an address, sound or not. No Windows path does.
    pub fn is_meant_by(text: &str) -> bool {
        let Some((galaxy, _)) = text.trim().split_once(':') else { return false };
        galaxy.len() > 1 && galaxy.starts_with(['g', 'G']) && !text.contains(['/', '\\'])
    }

    pub(super) fn random(self) -> Random {
        let galaxy = Random::new(self.seed);
        let star = match self.key {
            StarKey::Home => galaxy.branch(-1),
            StarKey::Neighbour => galaxy.branch(-2),
            StarKey::Generated(cell, index) => cell.random(self.seed).branch(index.into()),
            StarKey::Listed(listing) => listing.numbers().into_iter().fold(galaxy.branch(-3), Random::branch),
        };
        star.branch(self.planet.into()).branch(self.moon.into())
    }

    /// The error for an address that is well formed, and is not what was wanted.
    pub(super) fn refusal(self, expected: impl ToString) -> Error {
        Error::invalid("the address", format!("\"{self}\""), expected)
    }

    fn parse(text: &str) -> Result<Self, &'static str> {
        const FORM: &str = "gSEED:STAR:PLANET or gSEED:STAR:PLANET:MOON, such as g42:home:3";
        let parts: Vec<&str> = text.splitn(5, ':').collect();
        let ([galaxy, star, bodies @ ..], true) = (&parts[..], parts.len() <= 4) else { return Err(FORM) };
        let seed = galaxy.strip_prefix('g').ok_or(FORM)?.parse().or(Err("begun by g and a whole number from 0"))?;
        let key = StarKey::parse(star).ok_or("of a star that is home, near, or as `facett systems` lists it")?;
        let address = bodies.iter().try_fold(Self::of_star(seed, key), |parent, number| match number.parse() {
            Ok(number @ 1..) => Ok(parent.child(number)),
            _ => Err("of a planet or moon that is numbered from 1, such as g42:home:3:1"),
        })?;
        // One spelling each lets hosts compare addresses as text.
        if address.to_string() == text { Ok(address) } else { Err("written with no plus signs or leading zeros") }
    }
}

impl StarKey {
    fn parse(text: &str) -> Option<Self> {
        let numbers = |radix| -> Option<Vec<i64>> {
            text.get(1..)?.splitn(6, '.').map(|digits| i64::from_str_radix(digits, radix).ok()).collect()
        };
        match (text, text.chars().next()?) {
            ("home", _) => Some(Self::Home),
            ("near", _) => Some(Self::Neighbour),
            (_, LISTED) => Listing::from_numbers(numbers(36)?.try_into().ok()?).map(Self::Listed),
            (_, letter) => {
                let tier = u8::try_from(letter).ok()?.checked_sub(b'a').filter(|&tier| tier < TIER_COUNT)?;
                let [x, y, z, index] = numbers(10)?.try_into().ok()?;
                let [x, y, z] = [x, y, z].map(|count| i16::try_from(count).ok());
                Some(Self::Generated(Cell { tier, at: [x?, y?, z?] }, index.try_into().ok()?))
            }
        }
    }
}

impl FromStr for Address {
    type Err = Error;

    /// In any letter case.
    fn from_str(text: &str) -> Result<Self> {
        Self::parse(&text.trim().to_ascii_lowercase()).map_err(|expected| {
            let shown: String = text.chars().take(2 * Self::MAX_LENGTH).collect();
            Error::invalid("the address", format!("\"{shown}\""), expected)
        })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "g{}:", self.seed)?;
        match self.key {
            StarKey::Home => formatter.write_str("home"),
            StarKey::Neighbour => formatter.write_str("near"),
            StarKey::Generated(Cell { tier, at: [x, y, z] }, index) => {
                write!(formatter, "{}{x}.{y}.{z}.{index}", char::from(b'a' + tier))
            }
            StarKey::Listed(listing) => write!(formatter, "{LISTED}{}", listing.numbers().map(base_36).join(".")),
        }?;
        [self.planet, self.moon].iter().filter(|&&number| number > 0).try_for_each(|n| write!(formatter, ":{n}"))
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

fn base_36(number: i64) -> String {
    let shifted = std::iter::successors(Some(number.unsigned_abs()), |&rest| (rest >= 36).then_some(rest / 36));
    let digits: Vec<char> = shifted.filter_map(|rest| char::from_digit((rest % 36) as u32, 36)).collect();
    (number < 0).then_some('-').into_iter().chain(digits.into_iter().rev()).collect()
}
