//! The causes that need a GPU, on made-up machines. Each starts from a healthy twin that must stay quiet.

mod advice;
mod boards;
mod containers;
mod hardware;
mod nvidia_packages;
mod releases;
mod rig;
mod searches;
mod seen;
mod server;
mod twins;
