//! Functions that decide where a call goes, and then get out of its way.
//!
//! `dlopen` and `dlsym` search on behalf of whoever called them, which they tell by their return
//! address. A wrapper that calls them would change their results. One that jumps to them does not.

/// The first arguments of a call.
pub type Registers = [usize; 3];

/// Exports the function `$name`. It calls `$choose`, an `extern "C" fn(&Registers, usize) -> usize`,
/// with its arguments and its return address. Then it jumps to the address that this returns, with
/// the arguments and the stack as they were. No argument may be a floating-point number.
macro_rules! redirect {
    ($name:ident => $choose:expr) => {
        // SAFETY: the code saves each register that can hold an argument, keeps the stack aligned
        // for the call, and restores both.
        #[unsafe(naked)]
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name() {
            #[cfg(target_arch = "x86_64")]
            core::arch::naked_asm!(
                "endbr64",
                "push rax; push r9; push r8; push rcx; push rdx; push rsi; push rdi",
                "mov rdi, rsp",
                "mov rsi, [rsp + 56]",
                "call {choose}",
                "mov r11, rax",
                "pop rdi; pop rsi; pop rdx; pop rcx; pop r8; pop r9; pop rax",
                "jmp r11",
                choose = sym $choose,
            );
            #[cfg(target_arch = "aarch64")]
            core::arch::naked_asm!(
                "stp x29, x30, [sp, #-80]!",
                "stp x0, x1, [sp, #16]; stp x2, x3, [sp, #32]",
                "stp x4, x5, [sp, #48]; stp x6, x7, [sp, #64]",
                "add x0, sp, #16",
                "mov x1, x30",
                "bl {choose}",
                "mov x16, x0",
                "ldp x0, x1, [sp, #16]; ldp x2, x3, [sp, #32]",
                "ldp x4, x5, [sp, #48]; ldp x6, x7, [sp, #64]",
                "ldp x29, x30, [sp], #80",
                "br x16",
                choose = sym $choose,
            );
        }
    };
}

pub(crate) use redirect;
