//! Things sit on the ground as it is drawn, and generated rocks are sound.

mod drawn;
mod rocks;
