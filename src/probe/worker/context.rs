//! What needs a context: image formats, and a built kernel.
//!
//! Nothing is released. The process ends soon, a release can be slow, and `opencl3` panics when one fails.

use std::collections::BTreeMap;
use std::mem::ManuallyDrop;
use std::ptr::null_mut;

use opencl3::context::Context;
use opencl3::error_codes::ClError;
use opencl3::kernel::Kernel;
use opencl3::memory::cl_image_format;
use opencl3::program::{CL_PROGRAM_BUILD_LOG, Program};

use super::api::{self, Api, Handle, InfoCall};
use super::channel::Channel;
use super::queries::Asker;
use super::{decode, self_test};
use crate::catalog::constants::{CHANNEL_ORDERS, CHANNEL_TYPES, IMAGE_ACCESS, IMAGE_TYPES};
use crate::catalog::{Constant, QueryId, Version, query};
use crate::model::{Device, ErrorCode, Failure, ImageFormats, SelfTest, Stage, Subject};
use crate::probe::protocol::{Extent, Message, Place, Step};

const CL_CONTEXT_PLATFORM: isize = 0x1084;

pub struct Target<'a> {
    pub api: Api,
    pub place: Place,
    pub platform: Handle,
    pub handle: Handle,
    pub device: &'a Device,
}

pub fn failure(error: ClError) -> Failure {
    Failure::error(ErrorCode(error.0))
}

pub fn examine(target: &Target, extent: Extent, channel: &mut Channel) {
    let step = |stage| Step::new(target.place, stage);
    let properties = [CL_CONTEXT_PLATFORM, target.platform as isize, 0];
    let create =
        || Context::from_devices(&[target.handle], &properties, None, null_mut()).map_err(failure);
    let Some(context) = channel
        .attempt(step(Stage::CreateContext), create)
        .map(ManuallyDrop::new)
    else {
        return;
    };

    if extent.deep
        && let Some(formats) = channel.attempt(step(Stage::ListImageFormats), || {
            image_formats(target, &context)
        })
    {
        channel.send(&Message::ImageFormats(formats));
    }

    if target.device.meets_condition(QueryId::OF_KERNEL) == Some(false) {
        return;
    }
    let mut refusal = None;
    let built = channel.attempt(step(Stage::BuildKernel), || {
        build(target, &context).map_err(|(failure, log)| refusal.insert((failure, log)).0.clone())
    });
    if let Some((failure, log)) = refusal.filter(|_| extent.self_test) {
        channel.send(&Message::SelfTest(SelfTest {
            stage: Stage::BuildKernel,
            failure: Some(failure),
            log,
        }));
    }
    let Some(kernel) = built else { return };

    if target.device.advertises(QueryId::OF_KERNEL) != Some(false) {
        let info: InfoCall = Box::new(|query, size, buffer, reply| {
            api::status(target.api.0.clGetKernelWorkGroupInfo(
                kernel.get(),
                target.handle,
                query,
                size,
                buffer,
                reply,
            ))
        });
        Asker::new(target.place, info, &[]).ask(QueryId::OF_KERNEL, channel);
    }
    if extent.self_test
        && let Some(result) =
            channel.attempt(step(Stage::RunKernel), || self_test::run(&context, &kernel))
    {
        channel.send(&Message::SelfTest(result));
    }
}

/// Fails with the build log.
fn build(target: &Target, context: &Context) -> Result<ManuallyDrop<Kernel>, (Failure, String)> {
    let without_log = |error| (failure(error), String::new());
    let program = ManuallyDrop::new(
        Program::create_from_source(context, self_test::SOURCE).map_err(without_log)?,
    );
    // `Program::build` goes on to ask what an OpenCL 1.1 driver does not know.
    if let Err(code) =
        cl3::program::build_program(program.get(), &[target.handle], c"", None, null_mut())
    {
        let info: InfoCall = Box::new(|query, size, buffer, reply| {
            api::status(target.api.0.clGetProgramBuildInfo(
                program.get(),
                target.handle,
                query,
                size,
                buffer,
                reply,
            ))
        });
        let log = api::fetch(&info, CL_PROGRAM_BUILD_LOG).unwrap_or_default();
        return Err((Failure::error(ErrorCode(code)), decode::text(&log)));
    }
    Kernel::create(&program, self_test::KERNEL_NAME)
        .map(ManuallyDrop::new)
        .map_err(without_log)
}

fn image_formats(target: &Target, context: &Context) -> Result<Vec<ImageFormats>, Failure> {
    let mut all = Vec::new();
    if target.device.number(query!("CL_DEVICE_IMAGE_SUPPORT")) == Some(0) {
        return Ok(all);
    }
    let version = target.device.version();
    let is_known =
        |constant: &&Constant| version.is_none_or(|version| version >= first_version(constant));
    let mut refusal = None;
    for image_type in IMAGE_TYPES.constants.iter().filter(is_known) {
        for access in IMAGE_ACCESS.constants.iter().filter(is_known) {
            let blank = cl_image_format {
                image_channel_order: 0,
                image_channel_data_type: 0,
            };
            let listed = api::list(blank, |room, list, count| {
                let (flags, kind) = (access.value, image_type.value as u32);
                api::status(target.api.0.clGetSupportedImageFormats(
                    context.get(),
                    flags,
                    kind,
                    room,
                    list,
                    count,
                ))
            });
            match listed {
                Ok(formats) => all.push(ImageFormats {
                    image_type: image_type.name.to_owned(),
                    access: access.name.to_owned(),
                    formats: by_channel_order(formats),
                }),
                // Drivers refuse the combinations that they lack.
                Err(failure) => refusal = Some(failure),
            }
        }
    }
    refusal.filter(|_| all.is_empty()).map_or(Ok(all), Err)
}

/// The version that brought an image type or a kind of access.
fn first_version(constant: &Constant) -> Version {
    match constant.name {
        "CL_MEM_KERNEL_READ_AND_WRITE" => Version::new(2, 0, 0),
        name if name.contains("IMAGE1D") || name.ends_with("_ARRAY") => Version::new(1, 2, 0),
        _ => Version::new(1, 0, 0),
    }
}

fn by_channel_order(formats: Vec<cl_image_format>) -> BTreeMap<String, Vec<String>> {
    let mut pairs: Vec<_> = formats
        .iter()
        .map(|it| (it.image_channel_order, it.image_channel_data_type))
        .collect();
    pairs.sort_unstable();
    pairs.dedup();
    let mut orders = BTreeMap::<_, Vec<_>>::new();
    for (order, data_type) in pairs {
        orders
            .entry(CHANNEL_ORDERS.name_of(order.into()))
            .or_default()
            .push(CHANNEL_TYPES.name_of(data_type.into()));
    }
    orders
}
