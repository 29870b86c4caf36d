//! The worker process, which is the only one that loads drivers.
//!
//! It does one [`Job`]: it starts up as an application would, works through each driver's
//! platforms, and reports every call to the supervisor before making it. It decides nothing about
//! faults, since it does not survive them. A worker of another kind only reads [`sensors`].

mod build;
mod channel;
mod context;
mod decode;
mod drivers;
mod ffi;
mod images;
mod measure;
mod platforms;
mod queries;
mod sensors;
mod start_up;

use std::io::{self, Write};
use std::process::ExitCode;
use std::thread;
use std::time::Instant;

use self::channel::Channel;
use self::start_up::Roster;
use super::os;
use super::protocol::{Errand, Job, JobEnding, JobTarget, Message, WORKER_ARGUMENT};
use super::step::{Owner, Place, Step};
use crate::snapshot::Stage;

/// Compilers recurse deeply, and expect at least the stack of a main thread.
const STACK_SIZE: usize = 16 << 20;

/// Whether this process was started as a worker.
pub fn is_requested() -> bool {
    std::env::args_os()
        .nth(1)
        .is_some_and(|argument| argument == WORKER_ARGUMENT)
}

pub fn main() -> ExitCode {
    let started_at = Instant::now();
    os::prepare_worker();
    let (channel, errand, requests) = match Channel::open() {
        Ok(opened) => opened,
        Err(error) => {
            let _ = writeln!(io::stderr(), "the worker cannot take its job: {error}");
            return ExitCode::from(2);
        }
    };
    report_panics(channel.clone());
    match errand {
        Errand::Probe(job) => do_job(&job, started_at, &channel),
        Errand::ReadSensors(sources) => {
            sensors::serve(&sources, &requests, &channel);
            ExitCode::SUCCESS
        }
    }
}

fn do_job(job: &Job, started_at: Instant, channel: &Channel) -> ExitCode {
    let roster = start_up::start_up(&job.target, channel);
    let owners = match job.target.only_owner() {
        Some(owner) => vec![owner],
        None => roster.owners(),
    };
    channel.send_now(&Message::Started(owners.clone()));

    let probe = |owner| probe_owner(owner, &roster, job, channel);
    if matches!(job.target, JobTarget::SideBySide) {
        side_by_side(&owners, probe);
    } else {
        owners.into_iter().for_each(probe);
    }
    end(job.ending, started_at, channel)
}

/// Makes a panic known as our own failure, which would otherwise look like a driver's exit.
fn report_panics(channel: Channel) {
    std::panic::set_hook(Box::new(move |panic| {
        let reason = format!("has a bug: it {}", panic.to_string().replace('\n', " "));
        channel.send_now(&Message::OwnFailure(reason));
        os::end_family();
    }));
}

/// Gives each owner a thread, so that no driver waits for another.
fn side_by_side(owners: &[Owner], probe: impl Fn(Owner) + Sync) {
    let Some((&first, others)) = owners.split_first() else {
        return;
    };
    let probe = &probe;
    thread::scope(|scope| {
        let mut for_this_thread = vec![first];
        for &owner in others {
            let builder = thread::Builder::new().stack_size(STACK_SIZE);
            if builder.spawn_scoped(scope, move || probe(owner)).is_err() {
                for_this_thread.push(owner);
            }
        }
        for_this_thread.into_iter().for_each(probe);
    });
}

fn probe_owner(owner: Owner, roster: &Roster, job: &Job, channel: &Channel) {
    roster.explain_if_it_has_no_platform(owner, channel);
    platforms::probe(owner, &roster.platforms_of(owner), job, channel);
    channel.send_now(&Message::OwnerFinished(owner));
}

fn end(ending: JobEnding, started_at: Instant, channel: &Channel) -> ExitCode {
    if let Some(age) = ending.idle_until {
        channel.send_now(&Message::Begin(Step::new(Place::Loader, Stage::Idle)));
        thread::sleep(age.saturating_sub(started_at.elapsed()));
    }
    if !ending.unload {
        // Unloading can be slow or fatal, and tells nothing about the devices.
        os::exit_without_unloading();
    }
    channel.send_now(&Message::Begin(Step::new(Place::Loader, Stage::Exit)));
    ExitCode::SUCCESS
}
