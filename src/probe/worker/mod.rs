//! The child process: the only code that loads drivers.
//!
//! Cheap and safe calls come first, for all platforms, and whatever needs a context after them.

mod api;
mod channel;
mod context;
mod decode;
mod drivers;
mod libraries;
mod queries;
mod self_test;

use std::process::ExitCode;

use self::api::{Api, Handle};
use self::channel::Channel;
use super::protocol::{Job, Message, Place, Step, WORKER_ARGUMENT};
use super::registrations;
use crate::model::{Device, Driver, Loader, Platform, Stage};

/// Whether this process was started as a worker.
pub fn is_requested() -> bool {
    std::env::args_os()
        .nth(1)
        .is_some_and(|argument| argument == WORKER_ARGUMENT)
}

pub fn main() -> ExitCode {
    let Ok((mut channel, job)) = Channel::open() else {
        return ExitCode::from(2);
    };
    match Api::load() {
        Ok(api) => probe(api, &job, &mut channel),
        Err(error) => {
            channel.send(&Message::Loader(Loader {
                error: Some(error),
                ..Loader::default()
            }));
            channel.send(&Message::Started);
        }
    }
    channel.end(job.extent.exit);
    ExitCode::SUCCESS
}

/// A platform, with what it has answered so far.
struct Found {
    handle: Handle,
    platform: Platform,
    devices: Vec<(Handle, Device)>,
}

fn probe(api: Api, job: &Job, channel: &mut Channel) {
    let (loader, registered) = registrations::survey(libraries::loader_path());
    let registered: Vec<Driver> = job.alone.clone().map_or(registered, |driver| vec![driver]);
    channel.send(&Message::Loader(loader.clone()));
    channel.send(&Message::Registered(registered.clone()));
    if let Some(driver) = &job.alone {
        drivers::rehearse(driver, channel);
    }

    let listed = channel.attempt(Step::new(Place::Loader, Stage::ListPlatforms), || {
        api.platforms()
    });
    let handles = listed.unwrap_or_default();
    let mut roster = drivers::Roster::new(registered, &handles, channel);
    channel.send(&Message::Loader(libraries::name_loader(loader)));
    channel.send(&Message::Started);

    let mut in_order: Vec<_> = handles.iter().copied().enumerate().collect();
    in_order.sort_by_key(|(index, _)| channel.has_setbacks_on(*index));
    let found: Vec<_> = in_order
        .into_iter()
        .map(|(index, handle)| describe(api, index, handle, channel))
        .collect();
    roster.explain_the_rest(channel);

    if job.extent.deep || job.extent.self_test {
        for Found {
            handle: platform_handle,
            platform,
            devices,
        } in &found
        {
            for (handle, device) in devices {
                let place = Place::Device(platform.index, device.index);
                if !job.finished.contains(&place) {
                    let target = context::Target {
                        api,
                        place,
                        platform: *platform_handle,
                        handle: *handle,
                        device,
                    };
                    context::examine(&target, job.extent, channel);
                    channel.send(&Message::Finished(place));
                }
            }
        }
    }
    if job.extent.unadvertised {
        found
            .iter()
            .for_each(|found| try_unadvertised(api, found, channel));
    }
}

fn describe(api: Api, index: usize, handle: Handle, channel: &mut Channel) -> Found {
    let place = Place::Platform(index);
    let mut platform = Platform {
        index,
        ..Platform::default()
    };
    queries::Asker::new(place, api.platform_info(handle), &[])
        .ask_advertised(&mut platform, channel);

    let listed = channel.attempt(Step::new(place, Stage::ListDevices), || api.devices(handle));
    if let Some(handles) = &listed {
        channel.send(&Message::Devices(handles.len()));
    }
    let handles = listed.unwrap_or_default();
    let devices = handles.iter().enumerate().map(|(position, &handle)| {
        let mut device = Device {
            index: position,
            ..Device::default()
        };
        let asker = queries::Asker::new(
            Place::Device(index, position),
            api.device_info(handle),
            &handles,
        );
        asker.ask_advertised(&mut device, channel);
        (handle, device)
    });
    Found {
        handle,
        devices: devices.collect(),
        platform,
    }
}

fn try_unadvertised(api: Api, found: &Found, channel: &mut Channel) {
    let index = found.platform.index;
    let asker = queries::Asker::new(Place::Platform(index), api.platform_info(found.handle), &[]);
    asker.ask_unadvertised(&found.platform, channel);
    for (handle, device) in &found.devices {
        let asker = queries::Asker::new(
            Place::Device(index, device.index),
            api.device_info(*handle),
            &[],
        );
        asker.ask_unadvertised(device, channel);
    }
}
