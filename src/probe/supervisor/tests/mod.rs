//! The supervisor is played against made-up drivers, in made-up time.

mod drivers;
mod examples;
mod properties;
mod simulation;
mod worker;
