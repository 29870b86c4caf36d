//! Builds the user's program on one device, and asks each kernel how it fits. No kernel is run.

use std::ffi::CString;
use std::time::Instant;

use super::channel::Channel;
use super::decode::decode;
use super::ffi::{BuildFailure, BuiltProgram, DeviceContext, DeviceHandle, KernelHandle};
use crate::catalog::{KernelQuery, Version};
use crate::probe::protocol::StepResult;
use crate::probe::step::{Place, Purpose, Step};
use crate::snapshot::{
    Build, BuildRequest, BuildStatus, BuiltKernel, Device, ErrorCode, Failure, ProgramCode, Stage,
    Value, build_log,
};

const KEPT_LOG_BYTES: usize = 64 << 10;
/// NVIDIA's compiler warns of this for every kernel, and no source can change it.
const NOISE: &str = "is a kernel, so overriding noinline attribute";

pub fn build(
    place: Place,
    handle: DeviceHandle,
    device: &Device,
    request: &BuildRequest,
    channel: &Channel,
) {
    let step = |stage| Step::new(place, stage).with_purpose(Purpose::UserBuild);
    let Some(context) =
        channel.attempt(step(Stage::CreateContext), || DeviceContext::create(handle))
    else {
        return;
    };
    let step = step(Stage::BuildKernel);
    if let Some(build) = channel.attempt(step, || compile_and_describe(&context, device, request)) {
        channel.send_result(step, StepResult::Build(build));
    }
}

fn compile_and_describe(
    context: &DeviceContext,
    device: &Device,
    request: &BuildRequest,
) -> Result<Build, Failure> {
    if let Some(folder) = &request.folder {
        // If this fails, the folder is still the first that the options name.
        let _ = std::env::set_current_dir(folder);
    }
    let started_at = Instant::now();
    let compiled = compile(context, device, request);
    let time = Some(started_at.elapsed());
    match compiled {
        Ok(program) => Ok(Build {
            status: BuildStatus::Ok,
            detail: String::new(),
            time,
            log: bounded(program.log()),
            kernels: program.kernels()?.iter().map(describe).collect(),
            faulty_line: None,
        }),
        Err(BuildFailure { failure, log }) => {
            let mut build = Build::from_failure(&failure, &bounded(log));
            build.time = time;
            match failure.code {
                Some(ErrorCode::COMPILER_NOT_AVAILABLE) => build.status = BuildStatus::Unsupported,
                Some(ErrorCode::INVALID_BUILD_OPTIONS) => {
                    build.detail += ": the compiler refuses one of the options"
                }
                _ => {}
            }
            Ok(build)
        }
    }
}

fn compile(
    context: &DeviceContext,
    device: &Device,
    request: &BuildRequest,
) -> Result<BuiltProgram, BuildFailure> {
    let options = CString::new(request.options.as_str());
    let options = options.map_err(|_| Failure::error(ErrorCode::INVALID_BUILD_OPTIONS))?;
    let has_core_function = device
        .version()
        .is_some_and(|version| version >= Version::new(2, 1, 0));
    match &request.code {
        ProgramCode::OpenClC(source) => context.build_source(source, &options),
        ProgramCode::SpirV(module) if has_core_function => context.build_spirv(module, &options),
        ProgramCode::SpirV(module) => context.build_spirv_by_extension(module, &options),
    }
}

fn describe(kernel: &KernelHandle) -> BuiltKernel {
    let info = kernel.work_group_info();
    let ask = |query: KernelQuery| {
        let bytes = info.fetch(query.row().number).ok()?;
        decode(query.row().kind, &bytes).ok()
    };
    let number = |query| match ask(query) {
        Some(Value::Number(number)) => Some(number),
        _ => None,
    };
    let required_work_group = match ask(KernelQuery::CompileWorkGroupSize) {
        Some(Value::Numbers(sizes)) => Some(sizes),
        _ => None,
    };
    BuiltKernel {
        name: kernel.name(),
        largest_work_group: number(KernelQuery::WorkGroupSize),
        required_work_group,
        preferred_multiple: number(KernelQuery::PreferredWorkGroupSizeMultiple),
        local_memory: number(KernelQuery::LocalMemSize),
        private_memory: number(KernelQuery::PrivateMemSize),
    }
}

fn bounded(log: String) -> String {
    let lines: Vec<_> = log.lines().filter(|line| !line.contains(NOISE)).collect();
    build_log::shortened(lines.join("\n").trim_matches('\n'), KEPT_LOG_BYTES)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nvidias_line_for_every_kernel_is_left_out() {
        let noise = "(): Warning: Function k is a kernel, so overriding noinline attribute. The \
                     function may be inlined when called.\n";
        assert_eq!(bounded(format!("{noise}\n\n")), "");
        assert_eq!(
            bounded(format!("{noise}k.cl:1:1: warning: a\n")),
            "k.cl:1:1: warning: a"
        );
    }
}
