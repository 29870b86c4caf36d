//! The work that needs a context: listing image formats, and building and running our own kernel.

use super::channel::Channel;
use super::ffi::{BuildFailure, DeviceContext, DeviceHandle, SELF_TEST_ITEMS, SelfTestKernel};
use super::{images, queries};
use crate::catalog::QueryId;
use crate::probe::protocol::{ContextTask, StepResult};
use crate::probe::step::{Place, Step};
use crate::snapshot::{Device, Failure, FailureKind, SelfTest, Stage};

/// The argument of the self-test's kernel.
const SEED: u32 = 0x5eed_0001;

pub fn use_context(
    place: Place,
    handle: DeviceHandle,
    device: &Device,
    task: ContextTask,
    channel: &Channel,
) {
    let step = Step::new(place, Stage::CreateContext);
    let Some(context) = channel.attempt(step, || DeviceContext::create(handle)) else {
        return;
    };

    if task.list_image_formats {
        let step = Step::new(place, Stage::ListImageFormats);
        if let Some(formats) = channel.attempt(step, || images::list_formats(device, &context)) {
            channel.send_result(step, StepResult::ImageFormats(formats));
        }
    }

    let has_no_compiler = device.meets_condition(QueryId::OF_KERNEL) == Some(false);
    if has_no_compiler {
        return;
    }
    let Some(kernel) = build_kernel(place, &context, task, channel) else {
        return;
    };
    if device.advertises(QueryId::OF_KERNEL) != Some(false) {
        let step = Step::query(place, QueryId::OF_KERNEL);
        queries::ask(step, QueryId::OF_KERNEL, &kernel.work_group_info(), channel);
    }

    if task.run_kernel {
        let step = Step::new(place, Stage::RunKernel);
        if let Some(results) = channel.attempt(step, || kernel.run(SEED)) {
            channel.send_result(step, StepResult::SelfTest(verify(results)));
        }
    }
}

fn build_kernel<'a>(
    place: Place,
    context: &'a DeviceContext,
    task: ContextTask,
    channel: &Channel,
) -> Option<SelfTestKernel<'a>> {
    let step = Step::new(place, Stage::BuildKernel);
    // A failed build is reported below, together with its log.
    match channel.attempt(step, || Ok(SelfTestKernel::build(context)))? {
        Ok(kernel) => Some(kernel),
        Err(BuildFailure { failure, log }) => {
            channel.send_result(step, StepResult::Failed(failure.clone()));
            if task.run_kernel {
                let result = SelfTest {
                    stage: Stage::BuildKernel,
                    failure: Some(failure),
                    log,
                };
                channel.send_result(step, StepResult::SelfTest(result));
            }
            None
        }
    }
}

fn verify(results: [u32; SELF_TEST_ITEMS]) -> SelfTest {
    SelfTest {
        stage: Stage::VerifyResult,
        failure: first_wrong_result(results),
        log: String::new(),
    }
}

fn first_wrong_result(results: [u32; SELF_TEST_ITEMS]) -> Option<Failure> {
    for (item, result) in (0..).zip(results) {
        let expected = item * item + SEED;
        if result != expected {
            let detail = format!("work-item {item} gave {result:#x}, not {expected:#x}");
            return Some(Failure::new(FailureKind::BadReply, detail));
        }
    }
    None
}
